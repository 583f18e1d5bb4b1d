#!/usr/bin/env bats
# A seeded storm of three tenants in two departments. STORM_SEED and STORM_STEPS give others.

load common
load lending
load service

STILL=/home/still # no job ends while it exists

# policy WATER'S FIRE'S
policy() {
    cat <<END
version: 1
lending: {partitions: [gpu], notice: 1s}
tenants:
  science: {quota: {gpus: 12}, guarantee: {gpus: 10}}
  arts: {quota: {gpus: 10}, guarantee: {gpus: 6}}
  water:
    parent: science
    members: [alice, bob]
    quota: {gpus: 10}
    guarantee: {gpus: $1}
    limits: {per_user: {gpus: 7}}
    projects: {rain: {default: true}, snow: {}}
  fire: {parent: science, members: [charlie], quota: {gpus: 9}, guarantee: {gpus: $2}}
  paint: {parent: arts, members: [donna], guarantee: {gpus: 6}}
END
}

setup_file() {
    start_cluster
    policy 6 4 | lend
    start_service
}

pick() { PICKED=${*:RANDOM % $# + 1:1}; }

submit_one() {
    local user options=() id
    pick alice alice bob charlie charlie donna donna && user=$PICKED
    pick gpu gpu gpu cpu && options+=(-p "$PICKED")
    pick 1 1 2 2 3 4 7 && options+=(--gres="gpu:$PICKED")
    pick --borrow=no --requeue --requeue --requeue --no-requeue && options+=("$PICKED")
    pick rain snow && [[ $user != alice ]] || options+=(-A "$PICKED")
    pick 2 3 4 6 8
    if id=$(submit "$user" "${options[@]}" -J "$PICKED" -o /dev/null \
        --wrap "sleep $PICKED; while [ -e $STILL ]; do sleep 0.1; done" 2>&1); then
        OWNERS[id]=$user
    else
        [[ $id == *'Add --borrow=yes'* ]] || fail "$id"
    fi
}

# Whether Slurm or the plugin takes it does not matter.
update_one() {
    local id
    pick "${!OWNERS[@]}" && id=$PICKED
    pick TresPerNode=gres:gpu:8 TresPerNode=gres:gpu:1 Partition=cpu Partition=gpu@paint Licenses= \
        NumNodes=2 Account=snow Account=fire Licenses=tenancy-gpus:1
    as "${OWNERS[id]}" scontrol update job "$id" "$PICKED" >/dev/null 2>&1 || true
}

cancel_one() {
    pick "${!OWNERS[@]}"
    as root scancel -Q "$PICKED" || true
    CANCELLED[PICKED]=yes
}

# With no plugin too, Slurm 22.05 loses count of typed GPUs that are in use across a restart. Any
# update of a partition makes it count them anew.
recount() { as root scontrol update partition=gpu state=up; }

set_partitions() { as root scontrol update partition=cpu state="$1" && as root scontrol update partition=gpu state="$1"; }

moving_jobs() {
    as root squeue -ht CF,CG -o %i
    as root squeue -ht R -o %r | grep Prolog || true
}

# The pause is longer than a victim's notice.
is_still() {
    prints down as root sh -c 'sinfo -aho %a | sort -u' && sleep 3 && prints '' moving_jobs
}

# Jobs run and wait across it, but none is starting or ending. With no plugin too, Slurm can leave the
# first kind in its prolog for ever, and gives back the licences of the second twice.
restart() {
    put $STILL </dev/null
    set_partitions down
    wait_until is_still
    cluster restart slurmctld && await_policy
    set_partitions up
    as root rm $STILL
}

# A job that was preempted five times is held until a tick.
queue_is_empty() {
    ! as root squeue -ho %Q | grep -qx 0 || as root stenant tick
    recount && prints '' as root squeue -ho '%i %T %r %P'
}

# Prints each moment at which a limit was passed. Slurm counts whole seconds, so ends come first.
# It records a job that had ended as running until it was requeued; a job's name is its length.
passed_limits() {
    awk -F'|' '$5 ~ /^[0-9]+$/ && $6 > $5 && match($7, /gres\/gpu=[0-9]+/) {
            gpus = substr($7, RSTART + 9, RLENGTH - 9)
            if ($9 == "REQUEUED" && $6 > $5 + $8) $6 = $5 + $8
            print $5, gpus, $2, $3, $4; print $6, -gpus, $2, $3, $4
        }' | sort -k1,1n -k2,2n | awk '
        function hold(name, most) { if ((held[name] += $2) > most) print $1, name, held[name] }
        $4 == "rain" || $4 == "snow" { hold($3, 7); hold("water", 10); hold("science", 12) }
        $4 == "fire" { hold("fire", 9); hold("science", 12) }
        $4 == "paint" { hold("arts", 10) }
        $5 ~ /@water/ { hold("share of water", 6) }
        $5 ~ /@fire/ { hold("share of fire", 6) }
        $5 ~ /@paint/ { hold("share of paint", 6) }'
}

# Of a list of partitions, the first is the one that a run had.
all_runs() {
    as root env SLURM_TIME_FORMAT=%s sacct -aXDnP -S 2020-01-01 \
        -o jobid,user,account,partition,start,end,alloctres,jobname,state |
        awk -F'|' -v OFS='|' '{ sub(/,.*/, "", $4); print }'
}

preempted_within_share() { awk -F'|' '$9 ~ /PREEMPTED|REQUEUED/ && $4 !~ /^[a-z]+@-borrow$/'; }

all_recorded() { ! all_runs | grep -E '\|(RUNNING|PENDING)$'; }

teardown() {
    [[ ${BATS_TEST_COMPLETED:-} ]] || all_runs
    cluster_teardown
}

@test "no guaranteed job is preempted, no quota is passed, and no job is lost" {
    local step steps=${STORM_STEPS:-110} runs id
    OWNERS=() CANCELLED=()
    RANDOM=${STORM_SEED:-14}
    for ((step = 0; step < steps; step++)); do
        if ((step == steps / 3)); then
            restart
        elif ((step == steps * 2 / 3)); then
            policy 4 6 | apply_policy
        fi
        ((step % 10)) || recount
        pick submit submit submit submit submit submit update update update cancel
        ((${#OWNERS[@]})) || PICKED=submit
        "${PICKED}_one"
        sleep 0.15
    done
    wait_until -t 240 queue_is_empty
    wait_until all_recorded
    runs=$(all_runs)

    prints '' passed_limits <<<"$runs"
    prints '' preempted_within_share <<<"$runs"
    [[ $(preempted_within_share <<<"${runs//@-borrow/@fire}") ]]
    prints '' awk -F'|' '$5 ~ /^[0-9]+$/ && $6 > $5 && $4 !~ /@/' <<<"$runs"
    for id in "${!OWNERS[@]}"; do
        [[ ${CANCELLED[id]:-} ]] || grep -qE "^$id\|.*\|COMPLETED$" <<<"$runs" ||
            fail "job $id is lost:" "$(as root grep -w "JobId=$id" /var/log/slurm/slurmctld.log)"
    done
    (($(grep -cE 'PREEMPTED|REQUEUED' <<<"$runs") > 0))
    echo "# ${#OWNERS[@]} jobs, $(grep -cE 'PREEMPTED|REQUEUED' <<<"$runs") runs preempted" >&3
}
