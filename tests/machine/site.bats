#!/usr/bin/env bats
# docs/install.md on a machine with systemd, cgroup v2, SSSD and sshd; then life there. In order.
# shellcheck disable=SC2016 # scripts for the machine are in single quotes

load common

UNITS=(stenant-tick.timer stenant-serve.service stenant-watch.service)

setup_file() {
    start_machine
    RUNNING=$(submit root --mem=10 --wrap 'exec sleep 3600')
    export RUNNING
    install_packages
}

teardown() {
    [[ -n ${BATS_TEST_COMPLETED:-} ]] || cluster logs 20
    as root sh -c 'squeue -ho "%A %u" | sed -n "/ root$/!s/ .*//p" | xargs -r scancel'
}

# in_guide TEXT: prints it, if the guide or a page that it leads to has those very words.
in_guide() {
    grep -qF -- "$1" "$TENANCY_SOURCE"/docs/{install,service,recycling,volumes}.md ||
        fail "no guide says: $1" || return
    echo "$1"
}

# guide COMMAND: runs it as root.
guide() { in_guide "$1" >/dev/null && as root sh -c "$1"; }

# settings LINE...: puts them in slurm.conf, and restarts Slurm.
settings() {
    local line
    for line; do in_guide "$line" >/dev/null || return; done
    cluster conf "$@"
}

# policy MODE
policy() {
    install_policy <<END
version: 1
mode: $1
volume_templates:
  job-tmp: {type: scratch, source: /local/scratch, target: /mnt/tmp}
tenants:
  water:
    members: ["@water"]
    quota: {gpus: 6}
    limits: {per_job: {gpus: 4}}
    volumes: {tmp: {template: job-tmp}}
  fire:
    members: ["@fire"]
    limits: {recycle: [{idle_for: 30s, cpu_below: 10%}], recycle_notice: 10s}
END
}

# Does Slurm have an account for that user?
has_account() { as root sacctmgr -nP list associations user="$1" format=account | grep -qx "$2"; }

@test "the guide turns it on, warns and enforces, and a running job goes on" {
    guide 'stenant init'
    in_guide 'required spank_tenancy.so' | put /etc/slurm/plugstack.conf
    settings JobSubmitPlugins=tenancy PrologFlags=Alloc,Contain PriorityType=priority/multifactor \
        "$(namespace_line tenancy)"
    wait_until plugin_status .ready
    guide 'stenant doctor'

    policy warn
    guide 'stenant check'
    warned 'allows 4' bob --gpus=5
    settings AccountingStorageTRES=gres/gpu,gres/gpu:a100
    guide 'stenant plan'
    guide 'stenant apply --reason "first policy"'
    guide 'systemctl enable --now stenant-tick.timer'
    has_account bob water

    policy enforce
    run -1 guide 'stenant apply --reason enforce'
    settings AccountingStorageEnforce=associations,limits,qos,safe
    await_policy
    guide 'systemctl enable --now stenant-serve'
    guide 'systemctl enable --now stenant-watch'
    guide 'stenant doctor'
    refused 'allows 4' bob --gpus=5
    job_has "$RUNNING" JobState RUNNING
}

@test "members whom the directory does not list get accounts by their first sbatch or 'stenant me'" {
    prints 'water:*:7001:' as root getent group water
    refused 'alice is new in group water, and can use account water within a minute' alice
    run -0 as charlie stenant me
    says 'charlie is new in group fire'
    as donna stenant me >/dev/null
    as erin stenant me >/dev/null
    wait_until admitted alice
    wait_until admitted charlie
    wait_until admitted erin -A fire
}

@test "someone who joins a group needs no administrator, although SSSD has their old groups" {
    refused 'if you have just joined a group, try again in a minute' frank
    join water frank
    prints users as root id -Gn frank
    wait_until admitted frank
    admitted frank
    job_has "$JOB" Account water
}

# A script that prints the GPUs that it can open.
GPUS='for gpu in /dev/gpu?; do if (: <$gpu) 2>/dev/null; then printf %s ${gpu#/dev/gpu}; fi; done; echo .'

@test "a job sees only its own GPUs, with volumes and by ssh too" {
    prints 01234567. as bob sh -c "$GPUS"
    job=$(session alice --gpus=2 sleep 600)
    prints 234. as bob srun -Q --gpus=3 --volume=tmp sh -c "$GPUS"
    prints . as bob srun -Q --volume=tmp sh -c "$GPUS"
    prints 01. as alice ssh n1 "$GPUS"
    as alice scancel "$job"
}

@test "an adopted ssh session and sbcast reach the job's volumes, and no other's" {
    job=$(session bob --volume=tmp sleep 600)
    as bob sbcast -j "$job" /etc/hostname /mnt/tmp/sent
    prints ctl as bob ssh n1 'cat /mnt/tmp/sent && echo typed >/mnt/tmp/typed'
    prints typed step bob "$job" 'cat /mnt/tmp/typed'
    session alice sleep 600
    prints '' as alice ssh n1 ls /mnt
    prints '' as root ls /mnt
}

@test "an idle session is recycled by its cgroup's figures, and work under tmux or by ssh is not" {
    tmux=$(session donna srun sh -c "tmux new-session -d '$WORK'; exec sleep 600")
    # Its step works until the login has come, however long that takes.
    by_ssh=$(session erin -A fire srun sh -c 'until [ -e logged-in ]; do :; done; exec sleep 600')
    as erin setsid -f sh -c 'exec ssh n1 "$0" </dev/null >/dev/null 2>&1' "touch logged-in; $WORK"
    idle=$(session charlie srun sleep 600)
    wait_until measured "$idle" '.source == "cgroup"'
    await_job "$idle" CANCELLED
    [[ $(job_field "$idle" AdminComment) == *tenancy-recycled:* ]]
    for job in "$tmux" "$by_ssh"; do
        job_has "$job" JobState RUNNING
        wait_until measured "$job" '.source == "cgroup" and .millicpus > 100'
    done
    run -0 as root stenant audit --event job.recycle
    equal "$(grep -c job.recycle <<<"$output")" 1
}

@test "systemd rates each unit as confined" {
    for unit in watch:50 serve:70 tick:70; do
        run -0 as root systemd-analyze security --threshold="${unit#*:}" "stenant-${unit%:*}.service"
        echo "# ${lines[-1]}" >&3
    done
}

kept() {
    as root sh -c 'sha256sum /etc/slurm/tenancy*; sacctmgr -nP list associations format=account,user,grptres
        stenant audit --json --event member'
}

@test "after a reboot all units are up, and nothing is lost" {
    waiting=$(submit bob --hold --volume=tmp --wrap 'ls -d /mnt/tmp')
    started alice --no-requeue --volume=tmp true
    before=$(kept)
    [[ $before == *member.add* ]]
    cluster reboot
    # Slurm is slow to miss the jobs of a node that went down together with its controller.
    as root scancel --state=running
    prints $'active\nactive\nactive' as root systemctl is-active "${UNITS[@]}"
    as root systemctl start stenant-tick.service
    prints '' as root systemctl --failed --no-legend
    prints_same "$before" kept
    refused 'allows 4' frank --gpus=5
    as bob scontrol release "$waiting"
    finish "$waiting" COMPLETED
    equal "$output" /mnt/tmp
    run -0 as bob stenant me
    never_says 'Note:'
    wait_until prints '' leftovers n1
}
