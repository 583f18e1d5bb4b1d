#!/usr/bin/env bats
# stenant doctor, on a cluster with slurmdbd.

load common
load doctor

setup_file() {
    start_cluster
    as root cp /etc/slurm/slurm.conf /root/
}

policy() {
    cat <<END
version: 1
tenants:
  water:
    members: [bob]
    quota: {gpus: ${1:-2}}
    limits: {per_user: {running_jobs: 5}${2:+, $2}}
  fire: {members: [charlie]}
END
}

setup() { policy | apply_policy; }

teardown() {
    cluster_teardown
    as root cmp -s /root/slurm.conf /etc/slurm/slurm.conf && return
    as root cp /root/slurm.conf /etc/slurm/
    cluster restart slurmctld
}

# Runs the sacctmgr command that the last finding gave as its fix.
follow_fix() {
    local fix
    read -ra fix <<<"${output#*sacctmgr }"
    as root sacctmgr -iQ "${fix[@]}"
}

@test "an applied policy has no gaps, and an edit is one until it is applied" {
    run -0 as root stenant doctor
    says "Slurm's accounts match the policy." "No gaps."
    policy 3 | install_policy
    finds gap applied "stenant apply"
}

@test "AccountingStorageEnforce without limits is a gap" {
    cluster conf AccountingStorageEnforce=associations
    finds gap enforce "ignores quotas" "AccountingStorageEnforce=associations,limits"
}

@test "gres/gpu missing from AccountingStorageTRES is a gap, with a quota or a cap" {
    cluster conf AccountingStorageTRES=
    finds gap tres gres/gpu AccountingStorageTRES
    install_policy <<<'{version: 1, tenants: {water: {members: [bob], limits: {per_job: {gpus: 2}}}}}'
    finds gap tres gres/gpu AccountingStorageTRES
}

@test "a partition's QOS with a GPU limit of its own is a gap, which the fix closes" {
    as root sacctmgr -iQ add qos wide GrpTRES=gres/gpu=12,cpu=60
    finds ok qos
    cluster conf 'PartitionName=gpu Nodes=n[1-2] QOS=wide'
    finds gap qos "GrpTRES=gres/gpu" "jobs in partition gpu pass the quota of tenant water"
    never_says "=cpu"
    follow_fix
    finds ok qos
}

@test "a QOS that jobs can ask for is advice, unless the policy keeps them off it" {
    as root sacctmgr -iQ add qos many LimitFactor=2
    as root sacctmgr -iQ modify account water set qos+=many
    policy 2 'qos: [normal]' | install_policy
    finds ok qos
    policy | install_policy
    finds advice qos "jobs that ask for it pass the quota of tenant water"
    follow_fix
    finds ok qos
}

@test "PrivateData is advice until both slurm.conf and slurmdbd.conf have it" {
    local line=PrivateData=accounts,jobs,reservations,usage,users
    if [[ $(slurm_release) > 25.x ]]; then
        finds advice privacy "$line in slurmdbd.conf" "does not tell"
        return
    fi
    finds advice privacy "$line in slurm.conf" "$line in slurmdbd.conf"
    cluster conf "$line"
    finds advice privacy slurmdbd.conf
    never_says slurm.conf
    as root sh -c "echo $line >>/etc/slurm/slurmdbd.conf"
    cluster restart slurmdbd
    finds ok privacy
}

@test "a slurmdbd that does not answer is a gap" {
    cluster stop slurmdbd
    finds gap slurmdbd "Cannot reach slurmdbd"
}
