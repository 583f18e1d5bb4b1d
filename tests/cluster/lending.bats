#!/usr/bin/env bats
# Guarantees, and the lending of what is idle, as users meet them.

load common
load lending
load service

policy() {
    cat <<'END'
version: 1
lending: {partitions: [gpu]}
qos: {long: {max_time: 7d}, spare: {preemptible: true}}
defaults: {qos: [normal, long, spare]}
tenants:
  water:
    members: [alice, bob]
    guarantee: {gpus: 8}
    projects: {rain: {default: true}, snow: {}}
  fire:
    members: [charlie]
    guarantee: {gpus: 8}
    roles: {careful: {borrow: false}}
  earth:
    members: {donna: member, erin: {limits: {borrow: false}}}
END
}

setup_file() {
    start_cluster --conf Licenses=matlab:4
    policy | lend
    start_service
}

update_fails() {
    run as "$1" scontrol update job "$JOB" "${@:2}"
    ((status != 0)) || fail "expected refusal of: $*"
}

@test "one tenant fills the cluster, and only as many borrowers go as the other needs" {
    submit alice -p gpu --gres=gpu:1 --array=1-24
    await_gpus 8 gpu@water
    await_gpus 8 gpu@-borrow
    local guaranteed
    guaranteed=$(as root squeue -ht R -p gpu@water -o '%i %S' | sort)

    await_job "$(submit charlie -p gpu --gres=gpu:3)" RUNNING
    prints 3 gpus_in gpu@fire
    prints 5 gpus_in gpu@-borrow
    prints 3 requeued_jobs
    equal "$(as root squeue -ht R -p gpu@water -o '%i %S' | sort)" "$guaranteed"
    equal "$(as root squeue -hr -u alice | wc -l)" 24
}

@test "me, explain, jobs, overview, metrics and usage show the figures, under the site's names" {
    local own borrowing waiting
    own=$(submit alice -p gpu --gres=gpu:8)
    await_job "$own" RUNNING
    borrowing=$(submit bob -p gpu --gres=gpu:5)
    await_job "$borrowing" RUNNING
    waiting=$(submit bob -p gpu --gres=gpu:1 --borrow=no)
    await_why "$waiting" \
        "the guarantee of tenant water has 8 GPUs with 8 in use, so there is no room for this job's 1, and it does not borrow"

    as root stenant overview --json | jq -e '[.shares[] | [.tenant, .guaranteed, .used, .lent, .borrowed]] ==
        [["water", 8, 8, 0, 5], ["fire", 8, 0, 5, 0], [null, 0, 0, 0, 0]]'
    as charlie stenant overview --json | jq -e '[.shares[].tenant] == ["fire", null]'
    as charlie stenant me --json | jq -e '.tenants[0].shares[0].lent == 5'
    run as alice stenant me
    says GUARANTEED BORROWED
    as root stenant jobs --json | jq -e "[.jobs[] | [.id, .partition, .share, .preemptible]] | sort ==
        [[$own, \"gpu\", \"water\", false], [$borrowing, \"gpu\", null, true], [$waiting, \"gpu\", \"water\", false]]"
    run as bob stenant jobs
    says 'RUNNING, borrowing'
    run as alice stenant explain -- -p gpu --gres=gpu:2 --wrap true
    says 'the guarantee of tenant water has 8; this job counts as 2 GPUs' \
        'only then can it be preempted' "Of its share's 8 gpus, 8 are used and 0 lent; 5 are borrowed"
    as alice stenant explain --json -- srun -p gpu --gres=gpu:2 true | jq -e '.components[0].preemptible == false'
    run as root curl -sS -H "Authorization: Bearer $(as root stenant login --token --json | jq -r .token)" \
        http://127.0.0.1:6825/metrics
    says 'tenancy_share_guaranteed{tenant="fire",resource="gpus"} 8' \
        'tenancy_share_used{tenant="water",resource="gpus"} 8' \
        'tenancy_share_lent{tenant="fire",resource="gpus"} 5' \
        'tenancy_share_borrowed{tenant="water",resource="gpus"} 5'
    run -0 as root stenant nodes --json
    never_says gpu@

    wait_until borrowed_hours_show
    run -0 as root stenant usage --by partition
    never_says gpu@
}

borrowed_hours_show() {
    as root stenant tick && as root stenant usage --csv | grep -F borrowed/gpus
}

@test "batch jobs that can be requeued borrow, and others only if they say so" {
    admitted alice -p gpu -G 1 --qos long
    routed "$JOB" gpu@-borrow gpu@water
    job_has "$JOB" QOS long
    admitted alice -p gpu -G 1 --borrow=no
    routed "$JOB" gpu@water
    admitted alice -p gpu -G 1 --no-requeue
    routed "$JOB" gpu@water
    admitted alice -p gpu -G 1 --no-requeue --borrow=yes
    routed "$JOB" gpu@-borrow gpu@water
    prints gpu@water as alice srun -p gpu -G 1 printenv SLURM_JOB_PARTITION
    prints gpu@-borrow as donna srun -p gpu -G 1 --borrow=yes printenv SLURM_JOB_PARTITION
    refused "--borrow takes yes or no, and not 'maybe'" alice -p gpu -G 1 --borrow=maybe
    admitted alice -p gpu
    routed "$JOB" gpu
}

@test "a job that could never run without borrowing is refused with the option to add" {
    refused 'counts as 10 GPUs, and the guarantee of tenant water has 8' alice -p gpu -G 10 --borrow=no
    says 'Add --borrow=yes'
    admitted alice -p gpu -G 10
    routed "$JOB" gpu@-borrow
    refused 'the common share has 0' erin -p gpu -G 1
    admitted erin -p gpu -G 1 --borrow=yes
    run as donna srun -p gpu -G 1 true
    says 'Add --borrow=yes'
    refused 'counts as 10 GPUs' alice -p gpu --gres=gpu:5 : -p gpu --gres=gpu:5
    says 'which a heterogeneous job cannot'
}

@test "a job under a preemptible QOS only borrows" {
    admitted alice -p gpu -G 1 --qos spare
    routed "$JOB" gpu@-borrow
    refused 'a job under a preemptible QOS borrows' alice -p gpu -G 1 --qos spare --borrow=no
}

@test "no option gets a job past its guarantee" {
    admitted alice -p cpu -G 1 --borrow=no
    routed "$JOB" cpu@water
    admitted alice -G 1 --borrow=no
    routed "$JOB" cpu@water
    admitted alice -p gpu@fire -G 2 --borrow=no -L matlab:1,tenancy-gpus:0
    routed "$JOB" gpu@water
    job_has "$JOB" Licenses matlab:1,tenancy-gpus:2
    admitted alice -p gpu -G 2 --borrow=no -L 'matlab;tenancy-gpus*7'
    job_has "$JOB" Licenses matlab,tenancy-gpus:2
    refused "with no '|'" alice -p gpu -G 2 --borrow=no -L 'matlab|octave'
    admitted alice -p gpu --exclusive -N 1
    job_has "$JOB" Licenses tenancy-gpus:8
    admitted alice -p gpu --exclusive=user -N 1
    job_has "$JOB" Licenses tenancy-gpus:8
    admitted alice -p gpu --gres=gpu:3 -N 1-2
    job_has "$JOB" Licenses tenancy-gpus:6
    admitted alice -p gpu --gres=gpu:3 -n 4
    job_has "$JOB" Licenses tenancy-gpus:3
    job_has "$JOB" NumNodes 1-1
}

@test "no update does" {
    admitted alice -p gpu --gres=gpu:2 --borrow=no
    update_fails alice TresPerNode=gres:gpu:4
    update_fails alice NumNodes=2
    as alice scontrol update job "$JOB" Partition=cpu
    routed "$JOB" cpu@water
    as alice scontrol update job "$JOB" Partition=gpu@fire
    routed "$JOB" gpu@water
    as alice scontrol update job "$JOB" Licenses=
    as alice scontrol update job "$JOB" Licenses='matlab:2;tenancy-gpus:1'
    job_has "$JOB" Licenses matlab:2,tenancy-gpus:2
    as alice scontrol update job "$JOB" Licenses=matlab,tenancy-gpus:1
    job_has "$JOB" Licenses matlab,tenancy-gpus:2
    as alice scontrol update job "$JOB" Account=snow TimeLimit=5
    as root scontrol update job "$JOB" Partition=cpu
    routed "$JOB" cpu@water
    as alice scontrol release "$JOB"
    await_job "$JOB" RUNNING
    update_fails alice Licenses=
    job_has "$JOB" Licenses matlab,tenancy-gpus:2

    admitted alice -p gpu
    update_fails alice TresPerNode=gres:gpu:1
}

@test "jobs says so where the free GPUs lie scattered" {
    await_job "$(submit alice -p gpu -w n1 --gres=gpu:4)" RUNNING
    await_job "$(submit alice -p gpu -w n2 --gres=gpu:4)" RUNNING
    await_why "$(submit charlie -p gpu --gres=gpu:8)" \
        'lie scattered: it needs 8 on one node, and each node has at most 4'
}

@test "a node that is down, and a job outside the shares, are told of" {
    as root scontrol update node=n2 state=drain reason=test
    await_job "$(submit root -p gpu -G 2)" RUNNING
    wait_until overview_says '8 of the 16 GPUs that are shared out are down or reserved (n2)' \
        '2 of the 16 GPUs that are shared out are held by jobs in no share'
    as root scontrol update node=n2 state=resume
}

overview_says() { output=$(as root stenant overview 2>&1) && says "$@"; }

@test "our partitions close and open with the site's" {
    as root scontrol update partition=gpu state=down
    wait_until prints down as root sinfo -hp gpu@water -o %a
    wait_until prints down as root sinfo -hp gpu@-borrow -o %a
    as root scontrol update partition=gpu state=up
    wait_until prints up as root sinfo -hp gpu@-borrow -o %a
}

@test "lending goes on while slurmdbd and the service are away" {
    stop_service
    cluster stop slurmdbd
    submit donna -p gpu --gres=gpu:4 --array=1-6
    await_gpus 16 gpu@-borrow
    await_job "$(submit charlie -p gpu --gres=gpu:4)" RUNNING
    prints 1 requeued_jobs
    cluster start slurmdbd
}

# Slurm 22.05 then gives slurmdbd all of the job's partitions.
@test "a run within a guarantee that is requeued before slurmdbd has heard of it is not borrowed time" {
    cluster stop slurmdbd
    JOB=$(submit charlie -p gpu --gres=gpu:8)
    await_gpus 8 gpu@fire
    sleep 2
    as root scontrol requeuehold "$JOB"
    await_job "$JOB" PENDING
    cluster start slurmdbd
    wait_until requeued_run_is_recorded
    as root stenant tick
    run -0 as root stenant usage --tenant fire --csv
    says gpus
    never_says borrowed
}

requeued_run_is_recorded() { as root sacct -aXDnP -j "$JOB" -o state | grep -x REQUEUED; }
