#!/usr/bin/env bats
# What stenant watch measures of real jobs. Cgroups are a tree of plain files, and NVML a stand-in.

load common
load service

setup_file() {
    start_cluster --no-dbd
    install_policy <<<'{version: 1, tenants: {water: {members: [bob]}}}'
    install_nvml
}

# sample NODE [VARIABLE=VALUE...]
sample() {
    on_node "$1" env "SLURMD_NODENAME=$1" "${@:2}" stenant watch --once --cgroup-root /var/tmp/cgroup
}

# sampled FILTER NODE [VARIABLE=VALUE...]: the filter holds, with $job for the entry of job $JOB.
sampled() {
    local report
    report=$(sample "${@:2}") || return
    jq -e "([.jobs[] | select(.id == ${JOB:-0})][0]) as \$job | $1" <<<"$report" >/dev/null ||
        fail "expected: $1" "of: $(jq -c . <<<"$report")"
}

# start SCRIPT [SBATCH-OPTION...]: sets JOB and PID, once the job runs on n1.
start() {
    as bob rm -f pid
    JOB=$(submit bob -w n1 "${@:2}" --wrap "echo \$\$ >pid; $1")
    wait_until as bob test -s pid
    PID=$(as bob cat pid)
}

@test "a sleeping job uses no CPU, and its memory is counted" {
    start 'head -c 60M /dev/zero | tail -c 60M | sleep 600'
    wait_until sampled '$job | .source == "proc" and .millicpus == 0 and .memory_mib >= 60 and .memory_mib < 90' n1
    sampled '$job.gpu_percent == null and .gpus == [] and .stray_gpu_percent == null' n1
    sampled '.jobs == []' n2
}

@test "many short child processes are work" {
    start "$SHORT_WORK"
    wait_until sampled '$job.millicpus >= 20' n1
}

@test "so is what a job has left running without a parent, under any name" {
    as bob ln -sf /bin/bash 'a) S 1 (b'
    start "('./a) S 1 (b' -c '$SHORT_WORK' & echo \$! >orphan); exec sleep 600"
    wait_until -t 20 sampled '$job.millicpus >= 20' n1
    as bob sh -c 'kill "$(cat orphan)"'
}

@test "work that has left its parent and its session is its user's, or anyone's if no sample sees it" {
    start "setsid -f sh -c 'echo \$\$ >orphan; $SHORT_WORK'; exec sleep 600"
    wait_until sampled '$job.millicpus == 0 and (.strays.users[] | select(.uid == $job.uid) | .millicpus >= 20)' n1
    as bob sh -c 'kill "$(cat orphan)"'
    cancel_jobs
    wait_until sampled '.strays.orphans_millicpus == 0' n1
    start "while :; do setsid -f bash -c 'for ((i = 0; i < 20000; i++)); do :; done'; sleep 0.3; done"
    wait_until sampled '.strays.orphans_millicpus >= 30' n1
}

@test "the CPU time of a job whose children nobody waits for is not known" {
    start 'exec env --ignore-signal=CHLD sleep 600'
    wait_until sampled '$job | .source == "proc" and .millicpus == null and .memory_mib > 0' n1
}

@test "a step that begins and ends between two samples is noticed" {
    start 'while :; do srun -n1 true; done'
    wait_until sampled '$job.step_ended and $job.millicpus == null' n1
}

@test "a job's cgroup is preferred, of version 2 or 1" {
    start 'exec sleep 600'
    local v2=/var/tmp/cgroup/system.slice/slurmstepd.scope/job_$JOB v1=slurm_n1/uid_1001/job_$JOB
    printf 'usage_usec 0\nuser_usec 0\n' | put "$v2/cpu.stat"
    sampled '$job.source == "proc"' n1 # until memory is counted too
    printf 'anon_thp 1\nanon %d\nfile %d\nshmem %d\n' $((300 << 20)) $((9 << 30)) $((20 << 20)) | put "$v2/memory.stat"
    sampled '$job | .source == "cgroup" and .millicpus == 0 and .memory_mib == 320' n1
    as root rm -r /var/tmp/cgroup

    printf 'rss 1\ntotal_cache %d\ntotal_rss %d\n' $((9 << 30)) $((70 << 20)) | put "/var/tmp/cgroup/memory/$v1/memory.stat"
    # A counter that runs with the clock, in nanoseconds, is one whole CPU.
    as root mkdir -p "/var/tmp/cgroup/cpuacct/$v1"
    as root "${BACKGROUND[@]}" counter sh -c 'while :; do date +%s%N >$0.new; mv $0.new $0; sleep 0.05; done' \
        "/var/tmp/cgroup/cpuacct/$v1/cpuacct.usage"
    wait_until sampled '$job | .source == "cgroup" and .millicpus > 800 and .millicpus < 1200 and .memory_mib == 70' n1
    stop_background counter
}

@test "a GPU's use goes to the job that has a process on it" {
    start 'exec sleep 600' --gpus=1
    set_gpu 1 80 "$PID"
    sampled '$job.gpu_percent == 80 and $job.gpu_memory_mib == 512 and .stray_gpu_percent == 0 and
        .driver == "550.54.15" and
        .gpus[1] == {model: "Stand-in 1", percent: 80, memory_mib: 1024, memory_total_mib: 40960}' n1 "${NVML[@]}"
    set_gpu 1 80 1
    sampled '$job.gpu_percent == 0 and .stray_gpu_percent == 80' n1 "${NVML[@]}"
    as root rm /var/tmp/nvml/1
    sampled '.gpus[1].percent == null and .stray_gpu_percent == null' n1 "${NVML[@]}"
}

@test "watch waits for the service, and then sends to it" {
    start_watch n1 "${NVML[@]}"
    wait_until log_has watch-n1 'the service does not answer at http://ctl:6825'
    start_service
    wait_until api_has root /samples/n1 '.driver == "550.54.15" and (.gpus | length) == 2'
    wait_until log_has watch-n1 'sending the samples of node n1 every 30 seconds'
}

@test "a step is measured whose daemon first runs under another name" {
    stop_watch n1
    put /usr/local/sbin/wrapper 755 <<END
#!/bin/sh
sleep 3
exec $(as root sh -c 'command -v slurmstepd') "\$@"
END
    printf '%s\n' -d /usr/local/sbin/wrapper | put /etc/default/n1
    cluster restart n1
    on_node n1 "${BACKGROUND[@]}" watch-n1 env SLURMD_NODENAME=n1 stenant watch --interval 1 >/dev/null 2>&1
    wait_until log_has watch-n1 'every 1 second'
    start 'head -c 60M /dev/zero | tail -c 60M | sleep 600'
    wait_until api_has root "/jobs/$JOB" '.job.used.memory_mib >= 60'
}

@test "watch says what keeps it from working" {
    run -2 as bob stenant watch
    says 'only root'
    run -2 sample n1 SLURMD_NODENAME=n7
    says 'cannot watch /var/spool/n7, the SlurmdSpoolDir of node n7'
    run -2 sample n1 'SLURMD_NODENAME=n[1-2]'
    says 'not the name of one node'
    run -2 as root stenant watch --interval 0
    says 'from 1 to 600'
}
