#!/usr/bin/env bats
# stenant doctor and init, on a cluster without slurmdbd.

load common
load doctor

setup_file() {
    start_cluster --no-dbd
    as root cp -a /etc/slurm /root/good
}

setup() {
    install_policy <<'END'
version: 1
volume_templates:
  tmp: {type: scratch, source: /local/scratch, target: /mnt/tmp}
tenants:
  water:
    members: [bob]
    limits: {per_job: {gpus: 2}, max_time: 1h}
    volumes: {tmp: {template: tmp}}
  fire: {members: [charlie]}
END
}

teardown() {
    cluster_teardown
    local changed=''
    as root cmp -s /etc/slurm/slurm.conf /root/good/slurm.conf || changed=yes
    as root cp -a /root/good/. /etc/slurm
    [[ ! $changed ]] || cluster restart slurmctld
}

plugin_dir() { as root scontrol show config | sed -n 's/^PluginDir *= //p'; }

@test "a sound cluster has no gaps" {
    run -0 as root stenant doctor
    says "This policy is the one in force." "No gaps."
    run -0 as root stenant doctor --json
    equal "$(jq -c '[.healthy, ([.checks[] | select(.result == "ok")] | length > 10)]' <<<"$output")" \
        '[true,true]'
}

@test "without slurmdbd, a quota is a gap, and its absence advice" {
    finds advice slurmdbd "every per-job rule holds"
    install_policy <<<'{version: 1, tenants: {water: {members: [bob], quota: {gpus: 2}}}}'
    finds gap slurmdbd "not quotas across jobs" "accounting_storage/slurmdbd"
}

@test "a faulty policy is a gap, and the other checks still run" {
    put "$POLICY" <<<$'version: 1\nmoed: warn\ntenants: {}'
    finds gap policy "tenancy.yaml:2:1" "stenant check"
    finds ok job_submit
}

@test "a policy that is not the one in force is a gap" {
    put /root/other/tenancy.yaml <<<'{version: 1, tenants: {air: {members: [bob]}}}'
    run -1 as root stenant doctor --policy /root/other/tenancy.yaml
    says "has another policy in force" "restart slurmctld. Else save this one as /etc/slurm/tenancy.yaml"
}

@test "a policy that slurmctld cannot read is a gap" {
    put "$POLICY" 600 <<<'{version: 1, tenants: {air: {members: [bob]}}}'
    finds gap in_force "Permission denied" "SlurmUser"
}

@test "a policy that every user can write is a gap" {
    as root chmod o+w "$POLICY"
    finds gap permissions "chmod o-w /etc/slurm/tenancy.yaml"
}

@test "the plugin must be loaded, stay loaded, and come last" {
    as root sed -i /^JobSubmitPlugins/d /etc/slurm/slurm.conf
    finds gap job_submit "next start drops it"
    cluster restart slurmctld
    finds gap job_submit "no job is checked" "JobSubmitPlugins=tenancy"
    finds gap in_force "No policy is in force"
    as root sh -c 'echo JobSubmitPlugins=tenancy,require_timelimit >>/etc/slurm/slurm.conf'
    finds gap job_submit "names it already: restart slurmctld"
    cluster restart slurmctld
    finds gap job_submit "after it is checked, by require_timelimit" "tenancy last"
}

@test "a plugin built for another Slurm is named, with slurmctld down" {
    cc -shared -fPIC -xc -o "$BATS_TEST_TMPDIR/old.so" - <<<'const unsigned plugin_version = 0x150807;'
    put /root/plugins/job_submit_tenancy.so <"$BATS_TEST_TMPDIR/old.so"
    as root sh -c "echo PluginDir=/root/plugins:$(plugin_dir) >>/etc/slurm/slurm.conf"
    cluster stop slurmctld
    run -1 as root stenant doctor
    says "was built for Slurm 21.08.7, and this is $(slurm_release)" "Cannot reach slurmctld" \
        "Fix: Build slurm-tenancy against the installed Slurm"
}

@test "a file that is no plugin is a gap" {
    as root sh -c "echo PluginDir=/root/cut:$(plugin_dir) >>/etc/slurm/slurm.conf"
    as root head -c 100 "$(plugin_dir)/spank_tenancy.so" | put /root/cut/spank_tenancy.so
    finds gap plugins "/root/cut/spank_tenancy.so is unreadable or no plugin"
}

@test "plugstack.conf must require the plugin, in itself or in a file that it includes" {
    put /etc/slurm/plugstack.conf <<<'# required spank_tenancy.so'
    finds gap spank "no --spec" "required spank_tenancy.so"
    put /etc/slurm/plugstack.conf <<<'include plugstack.d/*.conf'
    put /etc/slurm/plugstack.d/tenancy.conf <<<'optional spank_tenancy.so'
    finds gap spank "The plugin is optional"
    put /etc/slurm/plugstack.d/tenancy.conf <<<"required $(plugin_dir)/spank_tenancy.so # volumes"
    finds ok spank
}

@test "a key that is missing, short or open to others is a gap" {
    as root chmod 644 /etc/slurm/tenancy.key
    finds gap key "open to other users"
    put /etc/slurm/tenancy.key 600 <<<short
    finds gap key "tenancy.key"
    as root rm /etc/slurm/tenancy.key
    finds gap key "is missing" "stenant init"
}

@test "PrologFlags without Alloc and priority/basic are gaps, unless the policy does without" {
    cluster conf PrologFlags= PriorityType=priority/basic
    finds gap prolog "PrologFlags=Alloc"
    finds gap priority "priority/basic" "PriorityType=priority/multifactor"
    install_policy <<<'{version: 1, defaults: {max_priority: 1}, tenants: {water: {members: [bob]}}}'
    run -0 as root stenant doctor
}

@test "names that the cluster lacks, and warn mode, are advice" {
    install_policy <<'END'
version: 1
mode: warn
tenants:
  water:
    members: [bob]
    limits: {per_job: {"gpus:A100": 1, "gpus:h100": 1}}
    partitions: {cpu: {}, gpus: {}}
END
    finds advice policy "warn mode"
    finds advice names "tenancy.yaml:6: this cluster has no gpus:A100" "no partition gpus"
    never_says h100 "partition cpu"
}

@test "what a user cannot see is unchecked, not passed" {
    run -2 as bob stenant doctor
    says "unchecked key" "No gaps in what was checked."
}

@test "init makes a key and a policy that refuses nobody, and doctor is content" {
    as root rm "$POLICY" /etc/slurm/tenancy.key
    finds gap policy "There is no /etc/slurm/tenancy.yaml" "stenant init"
    run -0 as root stenant init
    says JobSubmitPlugins=tenancy PrologFlags=Alloc "required spank_tenancy.so"
    prints "slurm 600" as root stat -c '%U %a' /etc/slurm/tenancy.key
    await_policy
    admitted frank --exclusive -N2 -t 7-0
    run -0 as root stenant doctor
}

@test "init keeps the site's own job_submit plugins in the line that it prints" {
    as root sed -i 's/^JobSubmitPlugins=.*/JobSubmitPlugins=lua/' /etc/slurm/slurm.conf
    run -0 as root stenant init
    says JobSubmitPlugins=lua,tenancy
}
