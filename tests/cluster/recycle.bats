#!/usr/bin/env bats
# Recycling of real jobs, with times in seconds. Only n1 has (stand-in) GPU readings.

load common
load service

# Well over the limit below, which must itself be over the odd clock tick of a waiting salloc.
SHORT_WORK=${SHORT_WORK/4000/15000}

# policy [MODE]
policy() {
    cat <<END
version: 1
mode: ${1:-enforce}
exempt: [frank]
outsiders: allow
on_change: /usr/local/bin/hook
defaults: {recycle: [{running_for: 2s}], recycle_notice: 2s}
tenants:
  water:
    members: {alice: {role: member, limits: {recycle_notice: 1h}}, bob: member, erin: kept, frank: member}
    roles: {kept: {recycle: []}}
    limits:
      recycle:
        - {idle_for: 4s, cpu_below: 2.5%, memory_below: 50%}
        - {idle_for: 4s, gpu_below: 1%, kinds: [batch]}
  fire:
    members: [charlie]
    partitions:
      cpu: {}
      gpu: {limits: {recycle: {running_for: 4s, kinds: [batch]}}}
END
}

setup_file() {
    start_cluster
    put /usr/local/bin/hook 755 <<<$'#!/bin/sh\ncat >>/var/tmp/events'
    policy | apply_policy
    install_nvml
    start_service
    start_watch n1 "${NVML[@]}"
    start_watch n2
}

teardown() {
    [[ -n ${BATS_TEST_COMPLETED:-} ]] || as root tail -n 20 "$SERVICE_LOG"
    cluster_teardown
}

job_named() { as root squeue -h -t R -n "$1" -o %A | sort -n | grep -m 1 .; }

# session NAME USER SALLOC-ARGUMENT...: what its terminal would show goes to the log NAME.
session() {
    as root "${BACKGROUND[@]}" "$1" runuser -u "$2" -- salloc -D /tmp -K -J "$1" "${@:3}"
    wait_until job_named "$1"
    job_named "$1"
}

# events JOB: the names of its events in the audit trail.
events() {
    as root stenant audit --json --event job |
        jq -r "[.events[] | select(.details.job == $1) | .event] | join(\" \")"
}

has_run_for() { [[ ! $(job_field "$1" RunTime) < 00:00:0$2 ]]; }

left_alone() {
    local job
    for job; do
        job_has "$job" JobState RUNNING && prints '' events "$job" || return
    done
}

@test "an idle salloc is warned and ended; busy, batch and excepted jobs are not" {
    local idle others=()
    # A job is idle until its step has started, which a busy machine may take seconds for.
    stop_service
    others+=("$(session busy bob srun sh -c "$SHORT_WORK")")
    others+=("$(session half bob -N2 srun sh -c "[ \$SLURM_NODEID = 0 ] && exec sleep 600; $SHORT_WORK")")
    others+=("$(session parts bob -w n1 : -w n2 srun sleep 600 : sh -c "$SHORT_WORK")")
    others+=("$(session full bob --mem=100 srun sh -c 'head -c 60M /dev/zero | tail -c 60M | sleep 600')")
    others+=("$(session role erin sleep 600)" "$(session exempt frank sleep 600)" "$(submit bob)")
    others+=("$(submit bob -w n2 --gpus=1)") # with no GPU reading
    idle=$(session idle bob -N2 srun sleep 600)
    wait_until prints 6 as root sh -c 'squeue -hs -o %j | grep -cxE "sh|sleep"'
    start_service

    await_job "$idle" CANCELLED
    local reason='idle for 4 seconds (CPU below 2.5%, memory below 50%)'
    log_has idle "tenancy: job $idle will be ended in 2 seconds: tenant water recycles it after being $reason. Use it to keep it."
    wait_until prints 'job.notice job.recycle' events "$idle"
    wait_until prints "tenancy:v=1,role=member,kind=interactive,priority=1 tenancy-recycled:$reason" \
        as root sacct -nXP -j "$idle" -o AdminComment
    why() { as bob stenant jobs "$idle" --json | jq -r .job.why; }
    wait_until prints "it was recycled, as it had been $reason" why
    left_alone "${others[@]}"
}

@test "activity cancels a notice, and a job that is busy first and idle later is ended" {
    local job
    put /var/tmp/work <<END
until [ -e /var/tmp/go ]; do sleep 1; done
${SHORT_WORK/while :/while [ -e /var/tmp/go ]}
exec sleep 600
END
    job=$(session later alice -c2 srun sh /var/tmp/work)
    wait_until log_has later "job $job will be ended in 1 hour"
    as root touch /var/tmp/go
    wait_until log_has later "job $job will no longer be ended"
    policy | sed 's/1h/2s/' | install_policy
    as root rm /var/tmp/go
    await_job "$job" CANCELLED
    wait_until prints 'job.notice job.reprieve job.notice job.recycle' events "$job"
}

@test "a batch job with an idle GPU is ended, on_change hears of it, and its array goes on" {
    local array
    stop_service
    array=$(submit bob -w n1 --gpus=1 --array=1-2 --wrap 'echo $$ >pid$SLURM_ARRAY_TASK_ID; exec sleep 600')
    wait_until as bob test -s pid1
    set_gpu 0 90 "$(as bob cat pid1)"
    start_service
    await_job "${array}_2" CANCELLED
    job_has "${array}_1" JobState RUNNING
    job_has "${array}_1" AdminComment tenancy:v=1,role=member,kind=batch,priority=1
    wait_until as root jq -es "any(.event == \"job.notice\" and .user == \"bob\" and .tenant == \"water\" and
        .details.job == $array and .details.kind == \"batch\" and .details.ends >= .time + 2)" /var/tmp/events
    run job_output "${array}_2"
    says "job ${array}_2 will be ended"
    set_gpu 0 0
}

@test "a running time ends a busy job, by the defaults or by its partition" {
    local interactive batch other
    other=$(submit charlie)
    batch=$(submit charlie -p gpu)
    interactive=$(session timed charlie srun sh -c "$SHORT_WORK")
    await_job "$interactive" CANCELLED
    await_job "$batch" CANCELLED
    log_has timed "job $interactive will be ended in 2 seconds: this site recycles it after running for 2 seconds."
    log_has serve "job $batch is ended, as partition gpu requires: it has been running for 4 seconds"
    left_alone "$other"
}

@test "a job whose work runs under tmux is not idle, whether or not its step has ended" {
    local waiting stepless canary
    stop_service
    put /var/tmp/work <<<"$SHORT_WORK"
    waiting=$(session waiting bob srun sh -c 'tmux -L a new -d sh /var/tmp/work; exec sleep 600')
    stepless=$(session stepless bob sh -c 'srun tmux -L b new -d sh /var/tmp/work; exec sleep 600')
    wait_until prints 2 as bob pgrep -cf '^sh /var/tmp/work'
    policy | sed 's/1h/2s/' | install_policy
    start_service
    canary=$(session canary alice sleep 600)
    await_job "$canary" CANCELLED
    left_alone "$waiting" "$stepless"

    as bob pkill -f '^sh /var/tmp/work'
    await_job "$waiting" CANCELLED
    await_job "$stepless" CANCELLED
}

@test "a job with a node that sends nothing is not idle" {
    local blind canary
    stop_watch n2
    blind=$(session blind bob -N2 sleep 600)
    canary=$(session canary bob -w n1 sleep 600)
    await_job "$canary" CANCELLED
    left_alone "$blind"
}

@test "warn mode only reports, once" {
    local first second
    policy warn | install_policy
    first=$(session first charlie sleep 600)
    wait_until log_has first "job $first would be ended by this site, but the policy only warns"
    second=$(session second charlie sleep 600)
    wait_until prints job.would_recycle events "$second"
    prints job.would_recycle events "$first"
    job_has "$first" JobState RUNNING
}

@test "with the service down, jobs are admitted and none is recycled; after it, notice comes first" {
    local job
    stop_service
    policy | install_policy
    job=$(session down charlie sleep 600)
    wait_until has_run_for "$job" 5
    left_alone "$job"
    start_service
    await_job "$job" CANCELLED
    wait_until prints 'job.notice job.recycle' events "$job"
}
