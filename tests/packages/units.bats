#!/usr/bin/env bats
# The packages under systemd, beside Debian's own units for Slurm, with real cgroups. The tests go in
# order and change the whole system, so they run only in the guest that tests/packages/run boots.

load ../common
load common

UNITS=(stenant-serve.service stenant-tick.timer stenant-watch.service)
DEBS=("$TENANCY_DEBS"/{libtenancy1,slurm-tenancy{,-controller,-service}}_*.deb)

setup_file() {
    grep -qw systemd.unit=tests.service /proc/cmdline || skip 'this is not the guest'
    echo '127.0.0.1 localhost ctl' >/etc/hosts
    # Slurm resolves names with AI_ADDRCONFIG, which wants an address other than 127.0.0.1.
    ip addr add 127.0.0.2/8 dev lo
    useradd -m bob
    cat >/etc/slurm/slurm.conf <<'END'
ClusterName=lab
SlurmctldHost=ctl
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd
SlurmdParameters=config_overrides
MessageTimeout=100
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/cgroup
TaskPlugin=task/cgroup
SelectType=select/cons_tres
PriorityType=priority/multifactor
AccountingStorageType=accounting_storage/slurmdbd
JobSubmitPlugins=tenancy
PrologFlags=Alloc
NodeName=ctl CPUs=1 RealMemory=1000
PartitionName=cpu Nodes=ctl Default=YES
END
    echo CgroupPlugin=cgroup/v2 >/etc/slurm/cgroup.conf
    printf '%s\n' DbdHost=ctl SlurmUser=slurm StorageType=accounting_storage/mysql StorageUser=slurm \
        MessageTimeout=100 | install -o slurm -m 600 /dev/stdin /etc/slurm/slurmdbd.conf
    systemctl start dbus munge mariadb
    mariadb -e 'grant all on slurm_acct_db.* to slurm@localhost identified via unix_socket'
    systemctl start slurmdbd
    wait_until -t 300 sacctmgr -i add cluster lab
}

teardown() { [[ -n ${BATS_TEST_COMPLETED:-} ]] || journalctl -n 40 -o cat -u 'stenant-*' -u 'slurm*'; }

install_debs() { apt-get install -qqy --no-install-recommends "$@"; }
states() { systemctl show --value --property="$1" "${@:2}" | xargs; }

@test "installed, the units are valid, and none is enabled or started" {
    install_debs "${DEBS[@]}"
    prints 'disabled disabled disabled' states UnitFileState "${UNITS[@]}"
    prints 'inactive inactive inactive' states ActiveState "${UNITS[@]}"
    prints '' sh -c 'systemd-analyze verify --man=no /lib/systemd/system/stenant-* 2>&1'
    systemd-analyze security --threshold=40 stenant-watch.service
}

@test "the timer's tick runs hooks, which can make a home but cannot change the system" {
    stenant init
    echo 'required spank_tenancy.so' >/etc/slurm/plugstack.conf
    groupadd --users bob water
    cat >/etc/slurm/tenancy.yaml <<'END'
version: 1
on_change: /usr/share/slurm-tenancy/hooks/run-hooks
tenants:
  water:
    members: ["@water"]
    limits: {recycle: [{idle_for: 1m, cpu_below: 5%, kinds: [batch]}]}
END
    systemctl start slurmctld slurmd
    wait_until -t 120 stenant apply --reason test

    install /dev/stdin /usr/local/bin/probe <<'END'
#!/bin/sh
for act in 'touch /usr/probe' 'unshare -m true' 'sysctl -w kernel.sysrq=1' 'ip link set lo up mtu 60000' \
    'date -s now' 'touch /etc/slurm/probe'; do
    if $act >/dev/null 2>&1; then echo "$act"; fi
done >/var/tmp/done
END
    probe
    prints 6 grep -c . /var/tmp/done
    echo 'HOOKS=(/usr/local/bin/probe home)' >/etc/slurm/tenancy-hooks.conf
    useradd -M -G water alice
    systemctl enable --now stenant-tick.timer
    wait_until -t 200 test -d /home/alice
    prints 'touch /etc/slurm/probe' cat /var/tmp/done
    wait_until prints 'inactive success' states ActiveState,Result stenant-tick.service
}

@test "watch reads a job's cgroup, and the service recycles the job, with notice in its output" {
    local job
    systemctl enable --now stenant-serve stenant-watch
    job=$(runuser -l bob -c 'sbatch --parsable -o out --wrap "sleep 3600"')
    wait_until -t 200 test -e /home/bob/out
    run -0 stenant watch --once
    equal "$(jq -r '.jobs[0].source' <<<"$output")" cgroup
    wait_until -t 400 prints '' squeue -h --states=RUNNING
    grep "job $job will be ended" /home/bob/out
    run -0 stenant audit --event job
    says job.recycle
}

@test "an upgrade restarts those of our units that run, and no other" {
    local slurm serve
    systemctl stop stenant-watch
    slurm=$(states MainPID slurmctld slurmd) serve=$(states MainPID stenant-serve)
    relabel +slurm .1+slurm /var/tmp/next "${DEBS[@]}"
    install_debs /var/tmp/next/*.deb
    prints 'active active inactive' states ActiveState "${UNITS[@]}"
    [[ $(states MainPID stenant-serve) != "$serve" ]]
    prints "$slurm" states MainPID slurmctld slurmd
}

@test "removal stops them, and a purge leaves no link to them" {
    systemctl start stenant-watch
    sed -i /^JobSubmitPlugins/d /etc/slurm/slurm.conf
    rm /etc/slurm/plugstack.conf
    apt-get purge -qqy libtenancy1 slurm-tenancy{,-controller,-service}
    prints 'inactive inactive inactive' states ActiveState "${UNITS[@]}"
    prints '' find /etc/systemd -name 'stenant*'
}
