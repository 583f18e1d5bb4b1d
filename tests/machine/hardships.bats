#!/usr/bin/env bats
# A slow directory, NFS for volumes and for StateSaveLocation, and cgroup v1. In order.
# shellcheck disable=SC2016,SC2030,SC2031 # jobs' scripts are in single quotes; each test has its JOB

load common

DATASETS=--volume=datasets,MOUNT_POINT=/mnt/sets

setup_file() {
    start_machine
    as root sh -ec '
        install -d -m 1777 /export/datasets /export/models
        install -d -o slurm -g slurm -m 700 /export/state
        echo served >/export/datasets/hello
        install -m 4755 /usr/bin/id /export/datasets/id
        echo "/export 127.0.0.0/8(rw,root_squash,no_subtree_check)" >/etc/exports
        printf "[nfsd]\ngrace-time=10\nlease-time=10\n" >/etc/nfs.conf.d/quick.conf
        systemctl start nfs-server'
    sed 's/nfs.example.org/127.0.0.1/' "$TENANCY_SOURCE/etc/tenancy.d/volume-templates.yaml" |
        put /etc/slurm/tenancy.d/volume-templates.yaml
    put /usr/local/bin/hook 755 <<<$'#!/bin/sh\ncat >/dev/null; touch /root/hooked'
    turn_on <<'END'
version: 1
on_change: /usr/local/bin/hook
volume_templates:
  writable:
    type: nfs
    source: 127.0.0.1:/export/${NAME}
    target: /mnt/rw
    variables: {NAME: {choices: [models, missing]}}
tenants:
  water:
    members: {alice: admin, "@water": member}
    quota: {gpus: 6}
    limits: {per_job: {gpus: 4}, recycle: [{idle_for: 30s, cpu_below: 10%}], recycle_notice: 10s}
    volumes:
      datasets: {template: shared-nfs, values: {NFS_PATH: datasets}}
      rw: {template: writable}
END
    as bob stenant me >/dev/null
    as root systemctl start stenant-tick.service stenant-serve stenant-watch
    wait_until admitted bob
}

# directory_server STOP|CONT
directory_server() { as root systemctl kill --signal "$1" slapd; }

@test "a directory that hangs refuses no member who has been seen, nor takes their account" {
    directory_server STOP
    as root sh -c 'systemctl restart sssd slurmctld'
    wait_until plugin_status ".pid == $(as root cat /run/slurmctld.pid)"
    admitted bob
    refused 'allows 4' bob --gpus=5
    as root systemctl start stenant-tick.service
    admitted bob
    directory_server CONT
}

@test "the shipped template mounts the export read-only, nosuid and nodev" {
    run -0 as bob srun $DATASETS sh -c 'cd /mnt/sets
        echo $(cat hello; ./id -un; findmnt -no FSTYPE,VFS-OPTIONS .; touch new 2>&1)'
    grep '^served bob nfs4 ro,nosuid,nodev.* Read-only file system$' <<<"$output"
    run -1 as root findmnt --list -t nfs4
}

@test "what a job writes to a writable export reaches the server, as the user's" {
    batch COMPLETED bob --volume=rw,NAME=models 'echo trained >/mnt/rw/model'
    prints $'trained\nbob' as root sh -c 'cat /export/models/model; stat -c %U /export/models/model'
}

@test "an export that the server lacks fails the job with the server's answer" {
    fails 'volume rw: cannot mount 127.0.0.1:/export/missing' bob --volume=rw,NAME=missing
    says 'No such file or directory'
}

@test "a server that hangs fails the job after the stated time" {
    as root sh -c 'systemctl kill --signal STOP nfs-mountd; exportfs -f'
    fails 'volume datasets: no answer from its file system within 20 seconds' bob $DATASETS
    as root systemctl kill --signal CONT nfs-mountd
}

@test "a job ends and is cleaned up although its server has gone" {
    started bob $DATASETS 'cat /mnt/sets/hello'
    as root rpc.nfsd 0
    cancel_jobs
    wait_until prints '' leftovers n1
    as root systemctl restart nfs-server
}

@test "with StateSaveLocation on NFS that squashes root, ticks, verbs, hooks and the service work" {
    as root sh -ec 'systemctl stop slurmctld stenant-serve
        cp -a /var/spool/ctld/. /export/state; chmod 700 /export/state
        mount -t nfs 127.0.0.1:/export/state /var/spool/ctld
        rm -f /root/hooked
        systemctl start slurmctld stenant-serve'
    run ! as root ls /var/spool/ctld
    wait_until admitted bob
    as erin stenant me >/dev/null
    wait_until as root grep -q erin /export/state/tenancy/visitors
    as root systemctl start stenant-tick.service
    wait_until admitted erin
    prints root as root stat -c %U /root/hooked

    as alice stenant member add water frank --reason squashed
    prints root as root stat -c %U /etc/slurm/tenancy.d/stenant-overlay.yaml
    run -0 as root stenant audit --last 5
    says squashed
    as root stenant backup /root/books
    as root stenant apply --reason again
    run -0 as bob stenant login
    run -0 as root stenant doctor
    prints '' as root find /export/state ! -user slurm
    as root sh -ec 'systemctl stop slurmctld stenant-serve; umount /var/spool/ctld
        cp -a /export/state/. /var/spool/ctld; systemctl start slurmctld'
}

@test "under cgroup v1 an idle session is recycled by its cgroup's figures, and work by ssh is not" {
    as root systemctl -q enable stenant-serve stenant-watch
    cluster reboot systemd.unified_cgroup_hierarchy=0
    as root test -d /sys/fs/cgroup/cpuacct
    by_ssh=$(session alice sleep 600)
    as alice setsid -f sh -c 'exec ssh n1 "$0" </dev/null >/dev/null 2>&1' "$WORK"
    idle=$(session bob srun sleep 600)
    wait_until measured "$idle" '.source == "cgroup"'
    await_job "$idle" CANCELLED
    job_has "$by_ssh" JobState RUNNING
    wait_until measured "$by_ssh" '.source == "cgroup" and .millicpus > 100'
}

@test "watch says so where Slurm's cgroups do not count CPU time" {
    cluster conf JobAcctGatherType=jobacct_gather/linux
    job=$(submit bob --wrap "$WORK")
    await_job "$job" RUNNING
    told() { as root stenant watch --once 2>&1 | grep -F 'so /proc is read in its place'; }
    wait_until told
}
