#!/usr/bin/env bats
# Slurm as the judge: generated requests, with and without caps. See tests/cluster/judge/run.
# JUDGE_REQUESTS and JUDGE_SEED choose the run; JUDGE_THREADS=2 gives the nodes hyperthreads.

load common

JUDGE=$TENANCY_SOURCE/tests/cluster/judge/run

setup_file() {
    local threads=${JUDGE_THREADS:-1}
    local shape="Sockets=2 CoresPerSocket=$((16 / threads)) ThreadsPerCore=$threads RealMemory=128000"
    start_cluster --conf PrologFlags= \
        --conf "NodeName=n1 NodeHostname=ctl Port=17001 $shape Gres=gpu:a100:8 Feature=old" \
        --conf "NodeName=n2 NodeHostname=ctl Port=17002 $shape Gres=gpu:h100:8 Feature=new" \
        --conf 'PartitionName=whole Nodes=n[1-2] OverSubscribe=EXCLUSIVE' \
        --conf 'PartitionName=fat Nodes=n[1-2] MaxMemPerCPU=4000 DefCpuPerGPU=3'
    "$JUDGE" policy | apply_policy
}

@test "no job runs over a cap or waits for ever, few that fit are refused, and explain agrees" {
    run as root "$JUDGE" "${JUDGE_SEED:-1}" "${JUDGE_REQUESTS:-48}"
    printf '# %s\n' "${lines[@]}" >&3
    equal "$status" 0
    [[ ${lines[-1]} =~ admitted=[1-9].*crowded=[1-9] ]]
}
