#!/usr/bin/env bats
# The role of contrib/ansible, on a machine that is controller and node. In order.

load common

setup_file() {
    [[ -z ${TENANCY_SLURM:-} ]] || return 0
    start_machine
    cluster conf JobSubmitPlugins=require_timelimit
    export SITE=$BATS_FILE_TMPDIR
    mkdir "$SITE/tenancy.d"
    echo 'volume_templates: {job-tmp: {type: scratch, source: /local/scratch, target: /mnt/tmp}}' \
        >"$SITE/tenancy.d/volumes.yaml"
    policy 4
    cat >"$SITE/inventory.yml" <<END
all:
  children:
    slurm_controllers: {hosts: {ctl: }}
    slurm_nodes: {hosts: {ctl: }}
  vars:
    ansible_host: 127.0.0.1
    ansible_become: false
    slurm_tenancy_packages: $TENANCY_DEBS
    slurm_tenancy_policy: $SITE/tenancy.yaml
    slurm_tenancy_namespace: true
    slurm_tenancy_tres: [gres/gpu]
    slurm_tenancy_enforce: true
END
}

setup() { [[ ${CLUSTER:-} ]] || skip "the role installs packages, which are for Debian's Slurm"; }
teardown() { [[ -z ${CLUSTER:-} ]] || cluster_teardown; }

# policy GPUS
policy() {
    cat >"$SITE/tenancy.yaml" <<END
version: 1
tenants:
  water:
    members: [bob]
    quota: {gpus: $1}
    volumes: {tmp: {template: job-tmp}}
END
}

play() {
    cluster reach env LC_ALL=C.UTF-8 ANSIBLE_HOME="$SITE/home" ANSIBLE_PIPELINING=true \
        ansible-playbook -i "$SITE/inventory.yml" "$TENANCY_SOURCE/contrib/ansible/site.yml" </dev/null
}

@test "one run puts the policy in force, and keeps the site's own settings" {
    run -0 play
    refused 'the quota of tenant water is 4' bob -t 5 --gpus=5
    prints /mnt/tmp as bob srun -Q -t 5 --volume=tmp ls -d /mnt/tmp
    run -0 as root cat /etc/slurm/slurm.conf
    says JobSubmitPlugins=require_timelimit,tenancy PrologFlags=Contain,Alloc \
        JobContainerType=job_container/tenancy AccountingStorageEnforce=associations,limits,qos,safe
    prints $'active\nactive\nactive' as root systemctl is-active stenant-{tick.timer,serve,watch}
}

@test "a second run changes nothing" {
    run -0 play
    says ' changed=0 '
}

@test "a faulty policy is not put in place" {
    before=$(as root cat "$POLICY")
    policy many
    run ! play
    says 'tenancy.yaml:5:'
    prints_same "$before" as root cat "$POLICY"
}

@test "a changed policy is applied, and Slurm is not restarted" {
    before=$(as root cat /run/slurmctld.pid)
    policy 2
    run -0 play
    prints gres/gpu=2 as root sacctmgr -nP list associations account=water user= format=grptres
    prints_same "$before" as root cat /run/slurmctld.pid
}
