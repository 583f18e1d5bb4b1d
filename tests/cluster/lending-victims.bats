#!/usr/bin/env bats
# What becomes of a borrower whose place is needed, also under a quota.
# shellcheck disable=SC2016 # the jobs expand their own variables

load common
load lending
load service

policy() {
    cat <<END
version: 1
lending: {partitions: [gpu], notice: 4s, protected_for: ${1:-0}}
tenants:
  science:
    members: {frank: admin}
    quota: {gpus: 10}
    guarantee: {gpus: 8}
  water: {parent: science, members: [alice], guarantee: {gpus: 4}}
  fire: {parent: science, members: [charlie], guarantee: {gpus: 4}}
  air: {parent: science, members: [erin]}
  arts: {members: [donna], guarantee: {gpus: 8}}
  earth: {members: [bob]}
END
}

setup_file() {
    start_cluster
    put_library /var/tmp/meanwhile.so lending/meanwhile.c
    policy | lend
    start_service
}

was_requeued() { wait_until job_has "$1" Restarts 1; }

# Fills the cluster with one job, and then needs its place.
preempt() {
    JOB=$(submit bob -p gpu -N 2 --gres=gpu:8 --open-mode=append "$@")
    await_job "$JOB" RUNNING
    wait_until output_has "$JOB" began
    await_job "$(submit donna -p gpu -G 1)" RUNNING
}

output_has() { job_output "$1" | grep -F -- "$2"; }

@test "a script that traps TERM gets it, is told why, and is requeued after the notice" {
    preempt --wrap 'trap "echo checkpoint" TERM; echo began; while :; do sleep 1; done'
    was_requeued "$JOB"
    run job_output "$JOB"
    says checkpoint 'borrows, and is requeued by' 'a job within its guarantee needs its place'
    await_why "$JOB" 'as a job that borrows is when a guaranteed one needs its place'
}

@test "its next run ends as completed" {
    preempt --wrap 'trap "echo checkpoint" TERM; echo began; while [ -z "$SLURM_RESTART_COUNT" ]; do sleep 1; done'
    as root scancel -u donna
    await_job "$JOB" COMPLETED
    job_has "$JOB" Restarts 1
}

@test "a job gets the signal that it asks for, and is requeued though it then ends by itself" {
    preempt --signal=B:USR1@0 --wrap 'trap "echo saved; exit 0" USR1; echo began; while :; do sleep 0.2; done'
    was_requeued "$JOB"
    output_has "$JOB" saved
}

@test "so is one whose step ends on the signal" {
    preempt --wrap "srun -N 1 sh -c 'echo began; exec sleep 600'"
    was_requeued "$JOB"
}

@test "a tenant's own borrowers, and its department's, give way under the quota" {
    submit alice -p gpu --gres=gpu:1 --array=1-14 --open-mode=append \
        --wrap 'trap "echo checkpoint" TERM; echo trapped; while :; do sleep 1; done'
    await_gpus 4 gpu@water
    await_gpus 6 gpu@-borrow
    wait_until prints 10 as alice sh -c 'grep -lx trapped slurm-*_*.out | wc -l'
    await_job "$(submit charlie -p gpu --gres=gpu:3)" RUNNING
    prints 4 gpus_in gpu@water
    prints 3 gpus_in gpu@-borrow
    wait_until prints 3 requeued_jobs
    equal "$(as alice sh -c 'grep -l "needs its room under a quota" slurm-*_*.out | xargs grep -l checkpoint' | wc -l)" 3
    wait_until prints up as root sinfo -hp gpu@-borrow -o %a
}

@test "ticks do that where there is no service, and end a borrower that cannot be requeued" {
    stop_service
    local large own
    large=$(submit alice -p gpu -G 9 --no-requeue --borrow=yes)
    await_job "$large" RUNNING
    own=$(submit alice -p gpu -G 4)
    wait_until job_has "$own" Reason AssocGrpGRES
    run as root stenant tick
    says "job $large borrows, and is ended by"
    job_has "$large" JobState RUNNING
    wait_until tick_and_see "$own" RUNNING
    job_has "$large" JobState CANCELLED
    start_service
}

tick_and_see() { as root stenant tick && job_has "$1" JobState "$2"; }

notice_is_over() {
    local given
    given=$(date -d "$(job_field "$JOB" PreemptTime)" +%s) && (($(date +%s) > given + 4))
}

# late_tick COMMAND: it makes a victim stop running, just as a tick is about to send that one away.
late_tick() {
    JOB=$(submit bob -p gpu -G 16 --wrap 'trap : TERM; echo began; until rm go 2>/dev/null; do sleep 0.1; done')
    wait_until output_has "$JOB" began
    stop_service
    as root scontrol update partition=gpu@-borrow GraceTime=600
    submit donna -p gpu -G 1 --borrow=no
    wait_until notice_is_over
    run as root env LD_PRELOAD=/var/tmp/meanwhile.so JOB="$JOB" \
        MEANWHILE="$1"'; echo meanwhile; while squeue -ht R -j $JOB | grep -q .; do sleep 0.1; done' stenant tick
    says meanwhile
    as root scontrol update partition=gpu@-borrow GraceTime="$(as root sed -nE \
        's/^PartitionName=gpu@-borrow .*GraceTime=([0-9]+).*/\1/p' "$SHARES")"
    start_service
}

@test "a victim that exits at the last moment is requeued, and not cancelled" {
    late_tick 'touch ~bob/go'
    was_requeued "$JOB"
    await_job "$JOB" PENDING
}

@test "one that is cancelled at the last moment stays so" {
    late_tick 'scancel $JOB'
    await_job "$JOB" CANCELLED
    job_has "$JOB" Restarts 0
}

@test "a job of scrontab does not borrow, since a notice would disable its line" {
    as root test -x /usr/bin/scrontab || skip 'Debian 12 does not package scrontab'
    printf '%s\n' '#SCRON -p gpu -G1' '@daily true' | put /tmp/crontab
    as alice scrontab /tmp/crontab
    prints gpu@water as root squeue -ho %P
    as alice scrontab -r
}

@test "a department's administrator divides its guarantee, and waiting jobs follow" {
    admitted erin -p gpu -G 2
    routed "$JOB" gpu@-borrow
    run as frank stenant overlay set tenants air guarantee gpus 2 --reason test
    ((status != 0))
    says 'the guarantees below tenant science add up to 10 GPUs, and its own is 8 GPUs'
    run as frank stenant overlay set tenants science guarantee gpus 9 --reason test
    ((status != 0))
    run as root stenant overlay set tenants arts guarantee gpus 9 --reason test
    says 'the guarantees add up to 17 GPUs, and the lent nodes have 16'
    as frank stenant overlay set tenants water guarantee gpus 2 --reason test
    as frank stenant overlay set tenants air guarantee gpus 2 --reason test
    prints license/tenancy-gpus=2 as root sacctmgr -nP list qos lab@air format=grptres
    await_policy
    as root stenant tick
    routed "$JOB" gpu@-borrow gpu@air
    as root stenant plan --check
    as root stenant overlay drop tenants --reason test
    prints license/tenancy-gpus=0 as root sacctmgr -nP list qos lab@air format=grptres
}

@test "a borrower is left alone for protected_for" {
    policy 1h | apply_policy
    local borrower owner
    borrower=$(submit bob -p gpu -G 16)
    await_job "$borrower" RUNNING
    owner=$(submit donna -p gpu -G 1 --borrow=no)
    wait_until job_has "$owner" Reason Resources
    job_has "$borrower" PreemptTime None
    policy | apply_policy
    await_job "$owner" RUNNING
}

is_held() { job_has "$JOB" Priority 0; }

@test "preemptions do not use up a job's MaxBatchRequeue, but failed launches do" {
    (($(release_number) >= 2302)) || skip 'Slurm 22.05 does not count them'
    printf '%s\n' '#!/bin/sh' 'test ! -e /home/bob/broken' | put /usr/local/sbin/prolog 755
    cluster conf MaxBatchRequeue=1 Prolog=/usr/local/sbin/prolog SchedulerParameters=nohold_on_prolog_fail
    await_policy
    preempt --wrap 'echo began; exec sleep 600'
    wait_until is_held
    wait_until tick_releases

    as bob touch broken
    as root scancel -u donna
    wait_until is_held
    wait_until prints 2 count_ended_runs
    as root stenant tick
    is_held
}

tick_releases() { as root stenant tick | grep -F "job $JOB is released" && ! is_held; }

count_ended_runs() { as root sacct -aXDnP -j "$JOB" -o end | grep -c '^2'; }
