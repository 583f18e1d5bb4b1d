#!/usr/bin/env bats
# Budgets in GPU hours, members' shares, warnings, and borrowing when they are spent.

load common
load books
load lending
load service

setup_file() {
    start_cluster --conf PriorityCalcPeriod=1
    as root sh -ec 'groupadd class; for i in $(seq -w 30); do useradd -l -m -G class s$i; done'
    put /usr/local/bin/hook 755 <<<$'#!/bin/sh\ncat >>/var/tmp/events'
    lend <<'END'
version: 1
on_change: /usr/local/bin/hook
lending: {partitions: [gpu]}
tenants:
  school:
    members: ["@class"]
    projects:
      course: {allocation: grant, gpu_hours: 2000, per_member: {gpu_hours: 20}, default: true}
  water:
    members: {alice: admin, bob: member}
    guarantee: {gpus: 4}
    projects:
      pilot: {allocation: grant, gpu_hours: 10, warn_at: [50%, 80%]}
      climate: {allocation: coop, gpu_hours_per_quarter: 3, when_spent: borrow}
END
    start_service
}

own() { as "$1" stenant me --json | jq -ec --arg name "$2" ".tenants[].accounts[] | select(.name == \$name) | $3"; }
running() { as root squeue -hrA course -t running -o %u | sort | uniq -c | awk '{ print $1 }' | sort | uniq -c | xargs; }


@test "a budget in GPU hours counts GPUs alone" {
    refused 'could cost 12 GPU hours; account pilot has 10 GPU hours left' bob -A pilot -p gpu -G 2 -t 6:00:00
    admitted bob -A pilot -c 32 -t 100:00:00
    prints gres/gpu=600 setting pilot '' grptresmins
    run -1 stenant credit pilot '5 SU' --reason x
    says 'GPU hours'
}

@test "me shows what waiting jobs have committed" {
    admitted bob -A pilot -p gpu -G 2 -t 1:30:00 --array=1-2
    wait_until prints '[10,6]' own alice pilot '[.left_gpu_hours + 0, .committed_gpu_hours + 0]'
}

@test "30 students with 20 GPU hours each, all submitting at once: none overspends" {
    refused 'your share of account course has 20 GPU hours left' s01 -p gpu -G 1 -t 21:00:00
    as root bash -c 'for i in $(seq -w 30); do
        (cd /home/s$i; runuser -u s$i -- sbatch -Q -p gpu -G 1 -t 11:00:00 --array=1-3 --wrap "exec sleep 600") &
    done; wait'
    prints 90 eval 'as root squeue -hrA course -o %i | wc -l'
    # Each could have but one, so the 12 GPUs that nobody is guaranteed and the 4 lent go to 16 students.
    wait_until prints '16 1' running
    stenant tick
    first=$(as root squeue -hrA course -t running -o %u | sort -u | paste -sd ,)
    as root scancel -t running -A course
    wait_until prints '16 1' running
    as root scancel -A course -t pending
    prints '16 1' running
    prints true own "${first%%,*}" course '.own | .granted_gpu_hours == 20 and .left_gpu_hours > 19'
}

@test "a spent share stops its student alone, until a credit" {
    stenant credit --user s02 --reason 'used elsewhere' -- course -19.5
    wait_until refused 'your share of account course has 0.' s02 -p gpu -G 1 -t 1:00:00
    admitted s03 -p gpu -G 1 -t 1:00:00
    stenant credit course 2 --user s02 --reason 'one more try'
    wait_until admitted s02 -p gpu -G 1 -t 1:00:00
    run -1 stenant credit course 2 --user bob --reason x
    says bob
}

@test "each threshold is told once, and me says when it runs out" {
    stenant credit --reason less -- pilot -9.9
    job=$(submit bob -A pilot -p gpu -G 4 -t 1)
    await_job "$job" RUNNING
    low() { stenant tick >/dev/null && as root cat /var/tmp/events | jq -rs '[.[] |
        select(.event == "allocation.low" and .account == "pilot")] | length'; }
    wait_until -t 90 prints 1 low
    cancel_jobs
    prints 1 low
    run -0 as bob stenant me
    says 'The budget of pilot is 5' "runs out on"
}

@test "when it is spent, jobs go on as borrowers, and only so" {
    early=$(submit bob -A climate -p gpu -G 1 -t 1:00:00 --begin=now+1hour)
    firm=$(submit bob -A climate -p gpu -G 1 -t 1:00:00 --begin=now+1hour --borrow=no)
    stenant credit --reason spent -- climate -3
    wait_until refused 'borrow' bob -A climate -p gpu -G 1 -t 10 --borrow=no
    run -0 submit bob -A climate -p gpu -G 1 -t 10
    says 'preempted'
    job=$(grep -xE '[0-9]+' <<<"$output")
    as root scontrol update job "$early" StartTime=now
    as root scontrol update job "$firm" StartTime=now
    wait_until eval "stenant tick && job_has $job JobState RUNNING && job_has $early JobState RUNNING"
    routed "$job" gpu@-borrow
    routed "$early" gpu@-borrow
    job_has "$firm" JobState PENDING
    await_why "$firm" 'is spent'
    run ! as bob scontrol release "$firm"
    run -0 as bob stenant me
    says 'new ones borrow'

    stenant credit climate 30 --reason more
    wait_until eval "stenant tick && job_has $firm JobState RUNNING"
    routed "$firm" gpu@water
    wait_until admitted bob -A climate -p gpu -G 1 -t 10 --borrow=no
}
