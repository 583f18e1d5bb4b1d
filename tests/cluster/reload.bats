#!/usr/bin/env bats
# Edits of the policy, as editors and tools make them, on a running controller.
# shellcheck disable=SC2016 # the scripts in single quotes run inside the cluster

load common

STORE=/var/spool/ctld/tenancy

# policy GPUS
policy() {
    printf 'version: 1\ntenants:\n  water:\n    members: [bob]\n    limits: {per_job: {gpus: %s}}\n' "$1"
}

# cap_is GPUS: the cap that a job meets.
cap_is() {
    refused "allows $1" bob --gpus=8
}

setup_file() { start_cluster --no-dbd; }

setup() {
    as root rm -rf /etc/slurm/tenancy.d /etc/slurm/elsewhere
    policy 2 | install_policy
}

# slow_write FILE TEXT REST: leaves FILE open with TEXT in it, until finish_write.
slow_write() {
    as root sh -c 'rm -f /run/go; mkfifo /run/go
        { printf %s "$1"; read -r _ </run/go; printf %s "$2"; } >"$0" 2>&1 </dev/null &' "$@"
}

finish_write() { as root sh -c 'echo >/run/go'; }

@test "an edit in place is in force with no restart" {
    cap_is 2
    pid=$(plugin_status .pid)
    policy 3 | as root tee "$POLICY"
    wait_until cap_is 3
    admitted bob --gpus=3
    prints_same "$pid" plugin_status .pid
}

@test "an editor may move the old file away before it writes the new" {
    as root mv "$POLICY" "$POLICY~"
    wait_until plugin_status '.policy.faults != []'
    cap_is 2
    policy 4 | as root tee "$POLICY"
    wait_until cap_is 4
    wait_until plugin_status '.policy.faults == []'
}

@test "a faulty edit changes nothing, across a restart too, and the log says why" {
    policy 5 | sed s/limits/limts/ | put "$POLICY"
    wait_until plugin_status '.policy.faults[0] // "" | contains("tenancy.yaml:5:5")'
    cap_is 2
    log_has slurmctld "did you mean 'limits'"
    log_has slurmctld 'stays in force'
    cluster restart slurmctld
    cap_is 2
    admitted bob --gpus=2
    wait_until plugin_status '.policy.stored and .policy.faults != []'
    as root scontrol reconfigure
    cap_is 2
}

@test "an empty file changes nothing, be it the main one or a part" {
    echo 'tenants: {fire: {members: [charlie]}}' | put /etc/slurm/tenancy.d/fire.yaml
    await_policy
    as root truncate -s 0 /etc/slurm/tenancy.d/fire.yaml
    wait_until plugin_status '.policy.faults[0] // "" | contains("fire.yaml")'
    admitted charlie
    as root truncate -s 0 "$POLICY"
    wait_until plugin_status '.policy.faults[0] // "" | contains("tenancy.yaml")'
    cap_is 2
}

@test "a file that a slow writer has open is not read, though it parses, across a restart too" {
    slow_write "$POLICY" $'version: 1\ntenants:\n  water:\n    members: [bob, erin]\n' \
        $'    limits: {per_job: {gpus: 6}}\n'
    wait_until plugin_status .policy.being_written
    cap_is 2
    log_has slurmctld 'tenancy.yaml is still being written'
    pid=$(plugin_status .pid)
    cluster restart slurmctld
    wait_until plugin_status ".pid != $pid and .policy.being_written"
    cap_is 2
    finish_write
    wait_until cap_is 6
}

@test "a file that is renamed into place is not read until its writer has closed it" {
    digest=$(plugin_status .policy.digest)
    slow_write "$POLICY.new" $'version: 1\ntenants:\n  water:\n    members: [bob, erin]\n' \
        $'    limits: {per_job: {gpus: 6}}\n'
    wait_until as root test -s "$POLICY.new"
    as root mv "$POLICY.new" "$POLICY"
    wait_until plugin_status ".policy.being_written or .policy.digest != \"$digest\""
    cap_is 2
    finish_write
    wait_until cap_is 6
}

@test "a copy that stopped in the middle of a line changes nothing, though it parses" {
    {
        policy 2
        echo 'contact: help@example.org'
    } | install_policy
    as root truncate -s -5 "$POLICY"
    wait_until plugin_status '.policy.faults[0] // "" | contains("middle of a line")'
    refused help@example.org bob --gpus=8
}

@test "tenancy.d may appear, gain and lose files; editors' leftovers do not count" {
    refused 'not a member' charlie
    echo 'tenants: {fire: {members: [charlie]}}' | put /etc/slurm/tenancy.d/fire.yaml
    echo 'nonsense' | put /etc/slurm/tenancy.d/.fire.yaml.swp
    wait_until admitted charlie
    as root rm /etc/slurm/tenancy.d/fire.yaml
    wait_until refused 'not a member' charlie
}

@test "a symlink is followed: its target may be edited, slowly too, and it may be turned" {
    policy 3 | put /etc/slurm/elsewhere/one/policy
    policy 5 | put /etc/slurm/elsewhere/two/policy
    as root ln -s one /etc/slurm/elsewhere/current
    as root ln -sf elsewhere/current/policy "$POLICY"
    wait_until cap_is 3
    slow_write /etc/slurm/elsewhere/one/policy "$(policy 4)" $'\n'
    wait_until plugin_status .policy.being_written
    cap_is 3
    finish_write
    wait_until cap_is 4
    as root ln -sfn two /etc/slurm/elsewhere/current
    wait_until cap_is 5
}

# A write through a hard link elsewhere raises no event here, like one from another host of an NFS.
@test "a change that inotify does not report is found" {
    as root mkdir /etc/slurm/elsewhere
    as root ln "$POLICY" /etc/slurm/elsewhere/link
    await_policy
    policy 7 | as root tee /etc/slurm/elsewhere/link
    wait_until cap_is 7
}

@test "with no good policy ever, users are told, and root's jobs run" {
    cluster stop slurmctld
    echo 'version: [' | put "$POLICY"
    as root rm -r $STORE
    cluster start slurmctld
    refused 'no valid policy' bob
    admitted root
    policy 3 | put "$POLICY"
    wait_until cap_is 3
}

@test "what release 0.1 stored is read; a damaged store is ignored" {
    cluster stop slurmctld
    echo 'version: [' | put "$POLICY"
    printf 'slurm-tenancy policy 1\n23 81\n%s\n%s\n\nend\n' "$POLICY" "$(policy 6)" | put $STORE/policy
    cluster start slurmctld
    cap_is 6
    cluster stop slurmctld
    as root truncate -s 60 $STORE/policy $STORE/facts.json
    cluster start slurmctld
    refused 'no valid policy' bob
    log_has slurmctld 'is damaged'
}

@test "the first job after a restart is judged by the nodes' shapes" {
    for _ in 1 2; do
        cluster stop slurmctld
        as bob sh -c 'sbatch -H --exclusive -G1 --wrap true >early 2>&1 </dev/null; echo done >>early' \
            >/dev/null 2>&1 3>&- &
        cluster start slurmctld
        wait $!
        run as bob cat early
        says '8 GPUs' 'allows 2'
    done
}

@test "a new partition and a reconfigure reach the facts" {
    as root scontrol create PartitionName=whole Nodes=n1 OverSubscribe=EXCLUSIVE
    wait_until refused '8 GPUs' bob -p whole -G1
    admitted bob -p gpu -G1
    cancel_jobs
    as root sed -i 's/^PartitionName=gpu /&OverSubscribe=EXCLUSIVE /' /etc/slurm/slurm.conf
    as root scontrol reconfigure
    wait_until refused '8 GPUs' bob -p gpu -G1
}

@test "the plugin may be dropped and added again by reconfigure" {
    as root sed -i 's/^JobSubmitPlugins/#&/' /etc/slurm/slurm.conf
    as root scontrol reconfigure
    wait_until admitted bob --gpus=8
    policy 3 | put "$POLICY"
    sleep 3 # by its time, the file is then known to be finished
    as root sed -i 's/^#JobSubmitPlugins/JobSubmitPlugins/' /etc/slurm/slurm.conf
    as root scontrol reconfigure
    cap_is 3
}

@test "balances are picked up; damaged ones leave the earlier in force" {
    echo '{"version": 1, "as_of": 1000, "accounts": {}}' | put $STORE/balances.json
    wait_until plugin_status '.balances.as_of == 1000'
    echo '{"version": 1, "as_' | put $STORE/balances.json
    wait_until plugin_status '.balances.trouble and .balances.as_of == 1000'
    as root rm $STORE/balances.json
    wait_until plugin_status '.balances | .as_of == 1000 and (.trouble | contains("No such file"))'
}

@test "a policy past the bound on memory is refused within it, and slurmctld gives the memory back" {
    kib() { as root sh -c "awk '/^$1:/ { print \$2 }' /proc/\$(cat /run/slurmctld.pid)/status"; }
    local before
    before=$(kib VmRSS)
    for shape in 'print "tenants:"; for (i = 0; i < 2e6; i++) print " t" i ": {}"' \
        'print "tenants:\n a:\n  members:"; for (i = 0; i < 4e6; i++) print "   u" i ":"'; do
        awk "BEGIN { print \"version: 1\"; $shape }" | put "$POLICY"
        wait_until plugin_status '.policy.faults[0] | contains("more than the limit of 1 GiB")'
        cap_is 2
        (($(kib VmHWM) < 1024 * 1024))
        # glibc keeps up to 64 MiB at the top of a thread's heap.
        is_back() { (($(kib VmRSS) < before + 70 * 1024)) || fail "$(kib VmRSS) KiB, after $before"; }
        wait_until -t 10 is_back
        policy 2 | install_policy
    done
}
