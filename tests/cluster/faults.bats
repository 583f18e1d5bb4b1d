#!/usr/bin/env bats
# The controller in trouble, under a storm of jobs and edits. TENANCY_RELOADS=1000 runs it in full.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load faults/common
load unlisted

setup_file() {
    # With a timeout under 4, the pause between heartbeats is 0, and slurmctld spins.
    start_cluster --no-dbd --conf CommunicationParameters=NoCtldInAddrAny --conf SlurmctldTimeout=4 \
        --conf DebugFlags=NO_CONF_HASH
    install_name_service
    as root sh -ec 'sed -i -E "s/^(passwd|group):.*/& unlisted/" /etc/nsswitch.conf
        echo 127.0.0.2 ctl2 >>/etc/hosts
        sed -i "/^SlurmctldHost=/a SlurmctldHost=ctl2" /etc/slurm/slurm.conf'
    cluster restart
}

# Each test ends with a slurmctld that exits, which is when leaks are reported.
teardown() {
    storm stop
    as root rm -f /etc/unlisted/hang
    stop_backup
    cluster restart slurmctld
    faults_teardown
}

# start_backup DIRECTORY: a second slurmctld, as the host ctl2, with its slurm.conf in DIRECTORY.
start_backup() {
    as root sh -ec 'mkdir -p "$0"
        [ "$0" = /etc/slurm ] || cp -p /etc/slurm/gres.conf /etc/slurm/cgroup.conf /etc/slurm/tenancy.key "$0"
        sed -E "s/slurmctld\.(pid|log)/slurmctld-backup.\1/" /etc/slurm/slurm.conf >"$0/backup.conf"
        install -o slurm /dev/null /var/log/slurm/slurmctld-backup.log
        SLURM_CONF=$0/backup.conf unshare --uts sh -c "echo ctl2 >/proc/sys/kernel/hostname && exec slurmctld"
        ' "$1" </dev/null >/dev/null 2>&1
    wait_until log_has slurmctld-backup 'running in background mode'
}

backup_pid() { as root cat /run/slurmctld-backup.pid; }

stop_backup() {
    local pid
    pid=$(backup_pid 2>/dev/null) || return 0
    as root kill "$pid"
    wait_until as root test ! -e "/proc/$pid"
    as root rm -f /run/slurmctld-backup.pid
}

in_control() { wait_until -t 120 plugin_status ".pid == $1 and .ready"; }

# Our threads, our descriptors, and KiB of memory.
footprint() {
    as root sh -c 'cd /proc/$(cat /run/slurmctld.pid)
        echo $(cat task/*/comm 2>/dev/null | grep -cxE "tenancy(-users)?") \
            $(ls -l fd 2>/dev/null | grep -cE "tenancy|inotify|/etc/") $(awk "/^RssAnon/ { print \$2 }" status)'
}

@test "reloads, good and bad, let no job over a cap and leave nothing behind" {
    reloads=${TENANCY_RELOADS:-12}
    export CROWD=$((reloads < 100 ? 1 : 2000))
    pid=$(controller_pid)
    start_storm alice bob seco
    read -r _ _ before < <(footprint)
    weather "$reloads"
    end_storm
    says ' 0 unanswered'
    never_says ' 0 refused'
    prints_same "$pid" controller_pid

    read -r threads descriptors after < <(footprint)
    jobs=$(as root squeue -h | wc -l)
    echo "# $jobs jobs; slurmctld grew by $((after - before)) KiB" >&3
    equal "$threads" 2
    ((before > 0 && after > 0 && descriptors <= 4))
    # A sanitizer holds freed memory back, and finds leaks itself.
    [[ -n ${TENANCY_SANITIZER:-} ]] || ((after - before < 40000 + 10 * jobs))
}

@test "reconfigure and restart lose no job, and open no gap" {
    start_storm alice bob seco
    for ((round = 0; round < ${TENANCY_RESTARTS:-1}; round++)); do
        as root scontrol reconfigure
        weather 1
        cluster restart slurmctld
        weather 1
    done
    end_storm
}

@test "a name service that hangs holds up no member, no reload and no shutdown" {
    start_storm alice seco
    as root touch /etc/unlisted/hang
    weather 2
    run as root setpriv --reuid late --regid users --clear-groups sbatch -H -D /tmp -G8 --wrap true
    says 'try again'
    cluster restart slurmctld
    weather 1
    as root rm /etc/unlisted/hang
    weather 1
    end_storm
    run as root setpriv --reuid late --regid users --clear-groups sbatch -H -D /tmp -G8 --wrap true
    says 'tenant water allows'
}

@test "a backup takes over and gives back, and then writes nothing" {
    start_backup /etc/slurm
    start_storm alice bob
    as root scontrol takeover
    in_control "$(backup_pid)"
    weather 2
    cluster start slurmctld
    in_control "$(controller_pid)"
    weather 2
    end_storm

    # With the primary frozen, nobody else can have written.
    as root kill -STOP "$(controller_pid)"
    storm first-policy | sed '1s/$/, once more/' | put "$POLICY"
    digest=$(as root stenant check --json | jq -er .digest)
    wait_until log_has slurmctld-backup "policy $digest is in force" || true
    run as root grep -rlE "$digest|once more" "$STORE"
    as root kill -CONT "$(controller_pid)"
    log_has slurmctld-backup "policy $digest is in force"
    equal "$status" 1
}

@test "a backup with no policy of its own follows the primary's, and its nodes, until it is killed" {
    start_backup /etc/slurm-backup
    start_storm alice bob
    as root scontrol create PartitionName=late Nodes=n1
    wait_until log_has slurmctld-backup '2 nodes in 3 partitions'
    running=$(submit bob --wrap 'echo kept >/mnt/memory/file; exec sleep 600')
    await_job "$running" RUNNING
    weather 2
    end_storm
    storm first-policy | sed 's/gpus: 1/gpus: 7/' | install_policy
    admitted bob -J the-last-one
    wait_until as root grep -qa the-last-one /var/spool/ctld/job_state
    as root sh -c 'touch "$0/policy.new.99999"; kill -KILL $(cat /run/slurmctld.pid)' "$STORE"
    in_control "$(backup_pid)"
    refused 'allows 7' bob -G8
    job_has "$JOB" JobState PENDING
    prints kept step bob "$running" 'cat /mnt/memory/file'
    as root test ! -e "$STORE/policy.new.99999"
}
