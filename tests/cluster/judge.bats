#!/usr/bin/env bats
# Slurm as the judge: generated requests, with and without caps. See tests/cluster/judge/run.
# JUDGE_REQUESTS and JUDGE_SEED choose the run.

load common

JUDGE=$TENANCY_SOURCE/tests/cluster/judge/run

setup_file() {
    start_cluster --conf PrologFlags= \
        --conf 'PartitionName=whole Nodes=n[1-2] OverSubscribe=EXCLUSIVE' \
        --conf 'PartitionName=fat Nodes=n[1-2] MaxMemPerCPU=4000 DefCpuPerGPU=3'
    "$JUDGE" policy | apply_policy
}

# site SELECT SOCKETS THREADS [LINE...]
site() {
    local shape="Sockets=$2 CoresPerSocket=$((32 / $2 / $3)) ThreadsPerCore=$3 RealMemory=128000"
    cluster conf "SelectTypeParameters=$1" "${@:4}" \
        "NodeName=n1 NodeHostname=ctl Port=17001 $shape Gres=gpu:a100:8 Feature=old" \
        "NodeName=n2 NodeHostname=ctl Port=17002 $shape Gres=gpu:h100:8 Feature=new"
    await_policy
    wait_until plugin_status '.facts.stored | not'
}

# judged REQUESTS [VARIABLE=VALUE]
judged() {
    run as root env "${@:2}" "$JUDGE" "${JUDGE_SEED:-$BATS_TEST_NUMBER}" "${JUDGE_REQUESTS:-$1}"
    printf '# %s\n' "${lines[@]}" >&3
    equal "$status" 0
    [[ ${lines[-1]} =~ admitted=[1-9] ]]
}

@test "no job runs over a cap or waits for ever, few that fit are refused, and explain agrees" {
    site CR_Core_Memory 2 1
    judged 48
    [[ ${lines[-1]} =~ crowded=[1-9] ]]
}

@test "likewise under CR_Socket, with two sockets" {
    site CR_Socket_Memory 2 1
    judged 20
}

@test "likewise under CR_Socket, with eight sockets and two threads to a core" {
    site CR_Socket_Memory 8 2
    judged 20
}

@test "likewise under CR_CPU, with two threads to a core" {
    site CR_CPU_Memory 2 2
    judged 20
}

@test "likewise under CR_Core, with two threads to a core" {
    site CR_Core_Memory 2 2
    judged 20
}

@test "likewise under QOS that replace or scale limits" {
    as root sacctmgr -iQ >/dev/null <<'END'
add qos wide GrpTRES=gres/gpu=16,cpu=64
add qos double LimitFactor=2
add qos half LimitFactor=0.5
add qos cheap UsageFactor=0.25
add qos big MaxTRES=gres/gpu=16,cpu=64
modify account root set QOS+=wide,double,half,cheap,big
END
    site CR_Core_Memory 2 1 'PartitionName=gpu Nodes=n[1-2] QOS=wide'
    judged 30 JUDGE_QOS='--qos=wide --qos=double --qos=half --qos=cheap --qos=big --qos=normal'
}
