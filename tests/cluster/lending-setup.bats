#!/usr/bin/env bats
# Setting lending up on a site that has jobs, changing it, and leaving it. Each test builds on the
# one before.

load common
load lending

# policy WATER'S FIRE'S [MORE]
policy() {
    cat <<END
version: 1
lending: {partitions: [gpu]}
tenants:
  water: {members: [alice], guarantee: {$1}}
  fire: {members: [charlie], guarantee: {$2}}
  earth: {members: [donna]}
${3:-}
END
}

plain() { policy '' '' | grep -v ^lending; }

setup_file() {
    start_cluster --conf 'PartitionName=gpu Nodes=n[1-2] MaxTime=7-0 TRESBillingWeights="CPU=1,GRES/gpu=2" # mine'
    plain | apply_policy
}

teardown() { [[ -n ${BATS_TEST_COMPLETED:-} ]] || cluster logs 12; }

# conflicts TEXT: neither plan nor apply takes the policy, and nothing changes.
conflicts() {
    local verb
    for verb in plan 'apply --reason test' slurm-conf; do
        # shellcheck disable=SC2086
        run as root stenant $verb
        ((status != 0)) || fail "$verb took it: $output" || return
        says "$1" || return
    done
    prints normal as root sacctmgr -nP list qos format=name
}

@test "a site that lends nothing needs no new line" {
    prints '# slurm.conf needs no new line.' as root stenant slurm-conf
}

@test "guarantees over the hardware, and a set-up that would break them, fail before any change" {
    policy 'gpus: 9' 'gpus: 8' | install_policy
    conflicts 'the guarantees add up to 17 GPUs, and the lent nodes have 16'
    policy 'gpus: 4' 'gpus: 4' 'nodes: {n1: {owner: water}}' | install_policy
    conflicts 'a node with an owner cannot be shared out (n1)'
    policy 'gpus: 4' 'gpus: 4' | sed 's/\[gpu\]/[half]/' | install_policy
    conflicts 'Slurm has no partition half'
    as root scontrol create partition=half nodes=n1
    conflicts 'partition gpu has some of the lent nodes'
    as root scontrol delete partition=half

    policy 'gpus: 4' 'gpus: 4' | install_policy
    as root scontrol update partition=cpu qos=normal
    conflicts 'partition cpu has QOS normal'
    cluster conf PreemptType=preempt/qos PreemptMode=REQUEUE
    conflicts 'the site preempts by QOS'
    cluster conf PreemptType=preempt/partition_prio
    conflicts 'jobs in partition cpu can be preempted'
    cluster conf PreemptType= PreemptMode=
    await_policy
}

@test "until slurm.conf has its lines, apply says so and jobs run as before" {
    run as root stenant slurm-conf
    says "run 'stenant apply' first"
    run as root stenant apply --reason test
    ((status == 1))
    says 'add qos lab@water' "put what 'stenant slurm-conf' prints in slurm.conf"
    run as root stenant doctor
    says 'the guarantees do not hold'
    await_job "$(submit donna -p gpu -G 6 -J old)" RUNNING
    admitted alice -p gpu -G 2 -J waiting
    routed "$JOB" gpu
    run as root stenant slurm-conf
    says PreemptType=preempt/partition_prio Licenses=tenancy-gpus: license/tenancy-gpus \
        'PartitionName=gpu@water Nodes=n[1-2] MaxTime=7-0 TRESBillingWeights="CPU=1,GRES/gpu=2" PriorityTier=2'
    never_says Default=YES mine
}

named() { as root squeue -hn "$1" -o %i; }

@test "then running jobs stay, and waiting ones get their shares" {
    # 22.05 can refuse all updates of a job that slurmdbd had not yet recorded when slurmctld restarted.
    wait_until prints waiting as root sacct -nPX -j "$(named waiting)" -o jobname
    follow_slurm_conf
    prints '# slurm.conf needs no new line.' as root stenant slurm-conf
    as root stenant plan --check
    run -0 as root stenant doctor
    never_says 'guarantees do not hold' lab@
    job_has "$(named old)" JobState RUNNING
    routed "$(named waiting)" gpu@-borrow gpu@water
    job_has "$(named waiting)" Licenses tenancy-gpus:2
    run -0 as root stenant tick
    [[ $output != *renew* ]]
    admitted donna -p gpu -G 8 --borrow=no
    routed "$JOB" gpu@-common
    cancel_jobs
}

@test "drift in a share's QOS or in a partition is found" {
    as root sacctmgr -i modify qos lab@water set GrpTRES=license/tenancy-gpus=16
    run as root stenant apply --reason test
    says 'change qos lab@water' '16 -> 4' 'outside stenant'
    as root scontrol update partition=gpu maxtime=60
    run as root stenant apply --reason test
    as root scontrol update partition=gpu maxtime=7-0
    says 'is no longer a copy of gpu'
    run -1 as root stenant import
    never_says 'lab@water:'
}

@test "guarantees by type, of CPUs and of nodes" {
    policy 'gpus:h100: 6' 'gpus:a100: 2, cpus: 40' | lend
    admitted alice -p gpu -G 4 -c 2 --borrow=no -N 1
    job_has "$JOB" Licenses tenancy-gpus.h100:4,tenancy-cpus:2
    refused 'counts as 1 a100 GPU, and the guarantee of tenant water has 0' alice -p gpu --gres=gpu:a100:1 --borrow=no
    refused 'counts as 13 CPUs, and the guarantee of tenant water has 12' alice -c 13 --borrow=no
    submit donna -c 8 --array=1-10
    wait_until prints 64 busy_cpus
    await_job "$(submit charlie -c 16 --gres=gpu:2)" RUNNING
    prints 2 requeued_jobs
    cancel_jobs

    policy 'nodes: 1' 'nodes: 1' | lend
    submit alice --exclusive -N 1 --array=1-3
    wait_until prints 64 busy_cpus
    await_job "$(submit charlie --exclusive -n 4)" RUNNING
    prints 1 requeued_jobs
    cancel_jobs
}

busy_cpus() { as root squeue -ht R -o %C | awk '{ sum += $1 } END { print sum + 0 }'; }

@test "leaving keeps the partitions that jobs run in, and ends no job" {
    local running waiting
    running=$(submit alice -p gpu -N 1)
    await_job "$running" RUNNING
    admitted charlie -p gpu
    waiting=$JOB
    plain | apply_policy
    routed "$waiting" gpu
    [[ $(job_field "$waiting" Licenses) == @(|'(null)') ]]
    admitted charlie -p gpu -G 16 --borrow=no
    routed "$JOB" gpu
    run as root stenant apply --prune --reason test
    says 'not while partition'
    follow_slurm_conf
    job_has "$running" JobState RUNNING
    run as root cat "$SHARES"
    says gpu@water
    never_says gpu@fire
    cancel_jobs
    follow_slurm_conf
    as root stenant apply --prune --reason test
    prints normal as root sacctmgr -nP list qos format=name
}
