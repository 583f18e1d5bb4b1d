#!/usr/bin/env bats
# Full disks, and slurmdbd down. Each disk is a small tmpfs.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load faults/common
load books

PARTS=/etc/slurm/tenancy.d

setup_file() {
    start_cluster --conf 'PartitionName=dear Nodes=n[1-2] TRESBillingWeights=CPU=3600'
    cluster stop slurmctld
    as root sh -ec 'cd /var/spool; mv ctld old; mkdir ctld "$0"
        mount -t tmpfs -o size=64m state ctld; cp -a old/. ctld
        mount -t tmpfs -o size=1m,mode=755 parts "$0"' $PARTS
    put $PARTS/fire.yaml <<'END'
volume_templates:
  scratch: {type: scratch, source: /local/scratch, target: /mnt/tmp}
tenants:
  fire:
    members: [charlie]
    projects: {pilot: {allocation: grant, su: 1000}}
    volumes: {tmp: {template: scratch}}
END
    cluster start slurmctld
    storm first-policy | apply_policy
}

setup() { storm first-policy | install_policy; }

teardown() {
    as root rm -f /var/spool/ctld/filler $PARTS/filler
    faults_teardown && no_node_drained
}

fill() {
    run as root sh -c 'cat /dev/zero >"$0/filler"' "$1"
    says 'No space left'
}

# cap_is GPUS. Slurm itself takes no batch script while it cannot store one.
cap_is() {
    run as bob srun --test-only -G8 true
    says "allows $1"
}

@test "with StateSaveLocation full, edits take effect, no file is damaged, and the store catches up" {
    stored() { as root sh -c 'cd "$0" && cat policy && jq -e .version facts.json status.json' "$STORE"; }
    before=$(stored)
    pid=$(controller_pid)
    fill /var/spool/ctld
    storm first-policy | sed 's/gpus: 1/gpus: 6/' | put "$POLICY"
    wait_until cap_is 6
    as bob srun -G6 true
    as root scontrol create PartitionName=late Nodes=n1
    log_has slurmctld 'tenancy: cannot write /var/spool/ctld/tenancy/'
    prints_same "$before" stored

    as root rm /var/spool/ctld/filler
    await_policy
    wait_until as root grep -q 'gpus: 6' "$STORE/policy"
    wait_until as root grep -q '"late"' "$STORE/facts.json"
    prints_same "$pid" controller_pid
}

@test "with no room for the books, a change is refused whole, and can be made later" {
    trail=$(events)
    balance=$(left pilot)
    put $PARTS/air.yaml <<<'tenants: {air: {members: [frank]}}'
    fill /var/spool/ctld
    for change in apply 'credit pilot 5' 'member add fire donna'; do
        # shellcheck disable=SC2086 # several words
        run ! stenant $change --reason 'disk full'
        says 'books' 'full'
    done
    prints_same "$trail" events
    prints '' users_of air
    prints charlie users_of pilot
    prints_same "$balance" left pilot
    as root test ! -e $PARTS/stenant-overlay.yaml

    as root rm /var/spool/ctld/filler
    stenant apply --reason 'room again'
    stenant credit pilot 5 --reason 'room again'
    prints frank users_of air
    prints $((balance + 5 * 3600)) left pilot
}

@test "with no room for the overlay, a change is refused whole, and the earlier ones stay" {
    stenant member add fire erin --reason earlier
    before=$(as root cat $PARTS/stenant-overlay.yaml && events)
    fill $PARTS
    run ! stenant member add fire donna --reason 'disk full'
    says 'stenant-overlay.yaml: No space left on device'
    equal "$(as root cat $PARTS/stenant-overlay.yaml && events)" "$before"
    prints 'charlie erin' users_of pilot
    as root rm $PARTS/filler
    stenant member add fire donna --reason 'room again'
    prints 'charlie donna erin' users_of pilot
}

@test "a job that fills a node's scratch gives it back; with no room for a directory, jobs fail" {
    options=(charlie -w n1 -t 1 --volume=tmp)
    on_node n1 sh -ec 'mkdir -p /local/scratch; mount -t tmpfs -o size=1m,nr_inodes=20,mode=755 disk /local/scratch'
    batch FAILED "${options[@]}" 'cat /dev/zero >/mnt/tmp/file'
    says 'No space left'
    nothing_left

    # At first there is room for the outer of a job's two directories.
    on_node n1 sh -c 'cd /local/scratch; touch $(seq 20) 2>/dev/null; rm 1'
    fails 'cannot make a directory in /local/scratch: No space left' "${options[@]}"
    on_node n1 sh -c 'rm /local/scratch/[0-9]*'
    nothing_left
    batch COMPLETED "${options[@]}" 'echo room >/mnt/tmp/file'
}

@test "while slurmdbd is down, caps hold, across a restart too, and usage is charged afterwards" {
    stenant tick
    balance=$(left pilot)
    start_storm alice bob
    cluster stop slurmdbd
    job=$(submit charlie -p dear -t 1 --wrap 'sleep 2')
    weather 1
    await_job "$job" COMPLETED
    cluster restart slurmctld
    weather 1
    end_storm
    storm first-policy | install_policy
    refused 'could cost' charlie -p dear -t 1:00:00
    for change in tick 'apply --reason outage'; do
        # shellcheck disable=SC2086 # several words
        run ! stenant $change
        says slurmdbd
    done
    prints_same "$balance" left pilot

    cluster start slurmdbd
    wait_until prints COMPLETED as root sacct -nPXj "$job" -o state
    # On 22.05, the record of a job's start can come seconds after that of its end.
    charged() { stenant tick && (($(left pilot) <= balance - 2 * 3600)); }
    wait_until charged
}
