#!/usr/bin/env bats
# The throw-away cluster itself.

load common

setup_file() {
    start_cluster --no-plugins --second --restd alice --conf AccountingStorageEnforce= \
        --conf 'PartitionName=gpu Nodes=n2 MaxTime=60'
}

@test "a user's job runs on both nodes, and is accounted for" {
    job=$(submit alice -N2 --wrap 'srun printenv SLURMD_NODENAME | sort | xargs')
    await_job "$job" COMPLETED
    prints "n1 n2" job_output "$job"
    wait_until prints "alice|COMPLETED" as root sacct -nPX -j "$job" -o user,state
}

@test "a line of configuration takes the place of the one it names" {
    prints "n2 1:00:00" as root sinfo -h -p gpu -o '%N %l'
    cluster conf 'PartitionName=gpu Nodes=n1 MaxTime=30'
    prints "n1 30:00" as root sinfo -h -p gpu -o '%N %l'
    admitted bob -p gpu -t 5
    job_has "$JOB" TimeLimit 00:05:00
    refused "invalid partition" bob -p nosuch
}

@test "each node has a /tmp of its own, which outlives slurmd" {
    on_node n1 touch /tmp/mark
    cluster restart n1
    as bob srun -w n1 test -e /tmp/mark
    run -1 as bob srun -w n2 test -e /tmp/mark
}

@test "what the cluster writes never reaches the machine" {
    as root touch "/etc/$CLUSTER" "/usr/lib/$CLUSTER" "/etc/slurm/$CLUSTER"
    [[ ! -e /etc/$CLUSTER && ! -e /usr/lib/$CLUSTER && ! -e /etc/slurm/$CLUSTER ]]
    run -1 as root touch "$TENANCY_SOURCE/$CLUSTER"
    says "Read-only file system"
}

@test "the second cluster runs jobs on its own node" {
    prints n3 as alice env SLURM_CONF=/etc/slurm/lab2.conf srun printenv SLURMD_NODENAME
    prints $'lab\nlab2' as root sacctmgr -nP list clusters format=cluster
}

@test "slurmrestd answers its user" {
    run -0 rest alice GET ping
    equal "$(jq -r '.pings[0].hostname' <<<"$output")" ctl
}
