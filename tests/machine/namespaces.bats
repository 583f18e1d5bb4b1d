#!/usr/bin/env bats
# Volumes for steps, sbcast and ssh, among namespaces that others make. In order.
# shellcheck disable=SC2016 # scripts for the machine are in single quotes

load common

setup_file() {
    start_machine
    turn_on <<'END'
version: 1
volume_templates:
  job-tmp: {type: scratch, source: /local/scratch, target: /mnt/tmp}
  memory: {type: tmpfs, size: 1M, target: /mnt/memory}
tenants:
  water:
    members: [bob]
    volumes: {tmp: {template: job-tmp, always: true}, memory: {template: memory, always: true}}
END
}

# The file is sent, and the session opened, before any task has run.
all_ways_lead_in() {
    local job
    await_policy
    job=$(session bob sleep 600)
    wait_until as bob sbcast -j "$job" /etc/hostname /mnt/memory/sent
    prints ctl as bob ssh n1 'cat /mnt/memory/sent && echo typed >/mnt/tmp/typed'
    prints $'ctl\ntyped' step bob "$job" 'cat /mnt/memory/sent /mnt/tmp/typed'
    prints '' as root ls /mnt
    cancel_jobs
    wait_until prints '' leftovers n1
    no_node_drained
}

@test "beside the tmpfs plugin" {
    put /etc/slurm/job_container.conf <<<$'AutoBasePath=true\nBasePath=/local/containers'
    cluster conf "$(namespace_line tenancy tmpfs)"
    all_ways_lead_in
}

# with_linux FLAGS
with_linux() {
    (($(release_number) >= 2511)) || skip 'namespace/linux came with Slurm 25.11'
    put /etc/slurm/namespace.yaml <<END
defaults:
  auto_base_path: true
  base_path: /local/containers
  clone_ns_flags: [$1]
END
    cluster conf "$(namespace_line tenancy linux)"
}

@test "beside namespace/linux, with a PID namespace" {
    with_linux CLONE_NEWPID
    all_ways_lead_in
}

@test "beside namespace/linux, with a user namespace too" {
    # With both, Slurm needs BPF tokens, for which Debian 12's headers are too old.
    as root sed -i /^ConstrainDevices/d /etc/slurm/cgroup.conf
    with_linux 'CLONE_NEWPID, CLONE_NEWUSER'
    all_ways_lead_in
}

# Linux 6.18 numbers namespaces on each CPU by itself, and binds one only inside a lower one.
@test "under a slurmd with a mount namespace of its own, whichever CPU made that" {
    cluster conf "$(namespace_line tenancy)"
    await_policy
    for cpu in 0 1; do
        printf '%s\n' '[Service]' 'ExecStart=' \
            "ExecStart=/usr/bin/taskset -c $cpu unshare -m --propagation slave taskset -c 0,1 /usr/sbin/slurmd -D" |
            put /etc/systemd/system/slurmd.service.d/private.conf
        as root sh -ec 'systemctl daemon-reload; systemctl restart slurmd'
        for _ in 1 2 3 4; do
            prints /mnt/tmp as bob srun -Q ls -d /mnt/tmp
        done
    done
}
