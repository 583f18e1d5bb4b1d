#!/usr/bin/env bats
# Quotas and budgets under Slurm's QOS, and the policy's own entries for them.

load common
load books

# policy [QOS-ENTRY]
policy() {
    cat <<END
version: 1
qos:
  long: {max_time: 5d, per_job: {cpus: 16}}
  brief: {max_time: 10m}
  ${1:-}
tenants:
  science: {members: [frank], quota: {cpus: 24}}
  water:
    parent: science
    members: [alice, bob]
    quota: {gpus: 4, running_jobs: 20}
    limits: {max_time: 10h, per_job: {cpus: 8}}
    partitions: {cpu: {}, gpu: {limits: {max_time: 2d}}, capped: {}, quick: {}}
  fire:
    members: [charlie]
    limits: {per_user: {gpus: 2, running_jobs: 1}}
  earth:
    members: [donna]
    projects: {pilot: {allocation: grant, su: 10}}
END
}

setup_file() {
    start_cluster
    local qos name
    for qos in long brief 'wide GrpTRES=gres/gpu=16' 'double LimitFactor=2' 'half LimitFactor=0.5' \
        'many GrpJobs=100' 'cheap UsageFactor=0.25' 'dear UsageFactor=2 Flags=UsageFactorSafe' \
        'pool GrpTRESMins=billing=1000000' 'over Flags=OverPartQOS'; do
        name=${qos%% *}
        # shellcheck disable=SC2086 # a name and its settings
        as root sacctmgr -iQ add qos $qos >/dev/null
        as root sacctmgr -iQ modify account root set "qos+=$name" >/dev/null
    done
    policy | apply_policy
    cluster conf 'PartitionName=capped Nodes=n[1-2] QOS=wide' 'PartitionName=quick Nodes=n[1-2] QOS=brief'
    cluster restart slurmctld
    await_policy
    wait_until plugin_status .balances.as_of
}

teardown() {
    cluster_teardown
    policy | install_policy
}

running() { as root squeue -ht running -o %i | wc -l; }

@test "a QOS's max_time and per_job replace the tenant's, but not a partition's" {
    refused 'over the 10 hours allowed in tenant water' bob -t 2-0
    admitted bob --qos=long -t 5-0 -c 16
    admitted bob --qos=LONG -t 5-0
    refused 'over the 5 days allowed under QOS long' bob --qos=long -t 6-0
    refused 'QOS long allows 16 per job' bob --qos=long -c 17
    refused 'over the 2 days allowed in partition gpu' bob --qos=long -p gpu -t 3-0
    admitted bob --qos=brief
    job_has "$JOB" TimeLimit 00:10:00
    refused 'tenant water allows 8 per job' bob --qos=brief -c 9
}

@test "me shows the limits of each QOS, and the quotas above the tenant's" {
    run -0 as bob stenant me
    [[ $output =~ max_time\ +5\ days\ +QOS\ long && $output =~ cpus\ +science\ +all\ +24 ]]
}

@test "a partition's QOS comes before the job's, unless that has OverPartQOS" {
    refused 'over the 10 minutes allowed under QOS brief' bob -p quick --qos=long -t 11
    admitted bob -p quick --qos=long -t 10 -c 16
    policy 'over: {max_time: 1h}' | install_policy
    admitted bob -p quick --qos=over -t 60
}

@test "of partitions with different QOS, a job keeps those whose limits it meets" {
    admitted bob -p quick,cpu -t 30
    job_has "$JOB" Partition cpu
    run ! as bob scontrol update job "$JOB" Partition=quick,cpu
    admitted bob -p capped,cpu -G1 -t 5
    job_has "$JOB" Partition cpu
    admitted bob -p quick,cpu -t 5
    run -0 job_field "$JOB" Partition
    says quick cpu
    refused 'over the 10 hours' bob -p quick,cpu -t 11:00:00
}

@test "an update cannot keep one QOS's limits under another" {
    admitted bob --qos=long -t 5-0
    run ! as bob scontrol update "JobId=$JOB" QOS=normal
    job_has "$JOB" QOS long
    admitted bob -G 1
    for change in QOS=wide QOS=double Partition=capped; do
        run ! as bob scontrol update "JobId=$JOB" "$change"
    done
    job_has "$JOB" QOS normal
    job_has "$JOB" Partition cpu
    as bob scontrol update "JobId=$JOB" QOS=long
}

@test "no QOS takes a job past a quota or a per_user limit" {
    refused 'the quota of tenant water is 4 GPUs' bob -G 1 --qos=wide
    says 'QOS wide would let jobs pass that by its GrpTRES'
    refused 'QOS wide would let jobs pass that by its GrpTRES' bob -G 1 -p capped
    refused 'QOS double would let jobs pass that by its LimitFactor' bob -G 1 --qos=double
    refused 'QOS many would let jobs pass that by its GrpJobs' bob --qos=many
    refused 'allows 2 GPUs per user at one time, and QOS wide' charlie -G 1 --qos=wide
    run -1 stenant explain --user bob -- -G 1 --qos=wide
    says 'QOS wide would let jobs pass that by its GrpTRES'

    # What uses none of the resource, or has no quota on it, is not concerned.
    admitted bob --qos=wide -p capped
    admitted frank -G 6 --qos=wide
    array=$(submit bob -G 1 --array=1-12)
    wait_until prints 4 running
    wait_until prints AssocGrpGRES as root squeue -hj "$array" -t pending -o %r
}

@test "outside_quota lets a QOS past, as far as Slurm's settings take it" {
    policy 'wide: {outside_quota: true}' | install_policy
    admitted bob -G 6 --qos=wide
    refused 'the quota of tenant science is 24' frank -c 25 --qos=wide
    submit bob -G 1 --qos=wide --array=1-12
    wait_until prints 12 running
    cancel_jobs

    policy 'double: {outside_quota: true}' | install_policy
    refused 'which QOS double makes 8 GPUs by its LimitFactor' bob -G 9 --qos=double
    submit bob -G 1 --qos=double --array=1-12
    wait_until prints 8 running
}

@test "a job that would wait for ever on a quota is refused" {
    refused 'which QOS half makes 2 GPUs by its LimitFactor' bob -G 3 --qos=half
    await_job "$(submit bob -G 2 --qos=half)" RUNNING
    policy 'over: {per_job: {cpus: unlimited}}' | install_policy
    refused 'the quota of tenant science is 24' bob -c 25 --qos=over
    run -1 as charlie salloc -n 1 : -n 1 true
    says '2 running jobs in its components together'
}

@test "no QOS takes a job past a budget" {
    refused 'QOS cheap would let jobs pass that by its UsageFactor' donna -t 120 --qos=cheap
    refused 'QOS pool would let jobs pass that by its GrpTRESMins' donna -t 120 --qos=pool
    admitted donna -t 120
    run ! as donna scontrol update "JobId=$JOB" QOS=cheap
    job_has "$JOB" QOS normal
    policy 'cheap: {outside_quota: true}' | install_policy
    admitted donna -t 120 --qos=cheap
}

@test "a job that would wait for ever on a budget is refused, with the time that fits" {
    refused 'with no --time this job gets 7 days, and could cost 1344 SU' donna -c 8
    says 'at most 75 minutes'
    refused 'at most 300 minutes' donna -t 301 --qos=dear
    printf '%s\n' '#!/bin/sh' '#SBATCH -t 6:00:00' '#SBATCH hetjob' '#SBATCH -t 6:00:00' | put /tmp/both.sh
    run -1 as donna sbatch /tmp/both.sh
    says 'could cost 12 SU'
    await_job "$(submit donna -c 8 -t 74)" RUNNING
}

@test "--time-min takes no job past a budget" {
    refused 'could cost 24 SU' donna -t 1-0 --time-min=1
    warned '--time-min has no effect' donna -t 2:00:00 --time-min=1
    job_has "$JOB" TimeMin N/A
    run ! as donna scontrol update "JobId=$JOB" TimeMin=1
    job_has "$JOB" TimeMin N/A
}

@test "a waiting job is held while its QOS would take it past a quota" {
    policy 'wide: {outside_quota: true}' | install_policy
    job=$(submit bob -G 1 --qos=wide --begin=now+1hour)
    harmless=$(submit bob --qos=wide --begin=now+1hour)
    policy | install_policy
    run -0 stenant tick
    says "hold job $job: QOS wide sets GrpTRES=gres/gpu, which would let it pass the quota of tenant water"
    job_has "$job" Reason JobHeldAdmin
    job_has "$harmless" Reason BeginTime
    run ! as bob scontrol release "$job"

    policy 'wide: {outside_quota: true}' | install_policy
    run -0 stenant tick
    says "release job $job"
    as bob scontrol update "JobId=$job" StartTime=now
    await_job "$job" RUNNING
}

@test "apply names each QOS that would pass a limit, and fails on one that jobs cannot avoid" {
    run -1 stenant apply --reason again
    says 'QOS wide sets GrpTRES=gres/gpu, which would let jobs in partition capped pass' \
        'sacctmgr modify qos wide set GrpTRES=gres/gpu=-1'
    policy 'wide: {outside_quota: true}' | install_policy
    run -0 stenant apply --reason again
    says 'QOS cheap sets UsageFactor, which would let jobs that ask for it pass the budget of project pilot'
    never_says 'QOS wide'
}

@test "a count of a user's jobs holds under a QOS that has one of its own, from the next tick" {
    as root sacctmgr -iQ modify qos normal set MaxJobsPU=5
    run -0 stenant tick
    says 'GrpJobs none -> 1'
    await_associations
    await_job "$(submit charlie -t 5)" RUNNING
    wait_until job_has "$(submit charlie -t 5)" Reason AssocGrpJobsLimit
    prints '' stenant tick
    as root sacctmgr -iQ modify qos normal set MaxJobsPU=-1
    run -0 stenant tick
    says 'GrpJobs 1 -> none'
}
