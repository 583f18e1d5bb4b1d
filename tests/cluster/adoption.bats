#!/usr/bin/env bats
# Adopting a site that has accounts, QOS, coordinators and running jobs; and backing out.

load common
load books
load service

setup_file() {
    start_cluster --no-plugins
    as root sh -c 'useradd -lm --badname Bob.K; useradd -lm grace; useradd -lm heidi'
    as root sacctmgr -iQ >/dev/null <<'END'
add qos long MaxWall=5-0
add account science MaxWall=600 GrpTRES=cpu=48
add account water Parent=science MaxTRES=gres/gpu=2 QOS=normal,long GrpTRESMins=billing=777777
add account abc@gpu
add user alice Account=water
add user bob Account=abc@gpu,water DefaultAccount=abc@gpu
add user charlie Account=water MaxJobs=0
add user donna Account=water
add user erin Account=root,water DefaultAccount=root
add coordinator Account=water Names=alice
END
    as root sacctmgr -iQ add account 'two words' >/dev/null
    as root sacctmgr -iQ add user donna Account='two words' >/dev/null
    as root sacctmgr -iQ modify user donna set DefaultAccount='two words' >/dev/null
    cluster restart slurmctld
    OLD_JOB=$(submit alice -G2)
    await_job "$OLD_JOB" RUNNING
    dump >"$BATS_FILE_TMPDIR/dump"
    grep -q "^Account - 'science'" "$BATS_FILE_TMPDIR/dump"
    stenant import --json 2>/dev/null | jq .policy >"$BATS_FILE_TMPDIR/policy"
    put "$POLICY" <"$BATS_FILE_TMPDIR/policy"
    cluster conf JobSubmitPlugins=tenancy
    apply_with .
    export OLD_JOB
}

teardown() {
    [[ -n ${BATS_TEST_COMPLETED:-} ]] || cluster logs 12
    stop_service
    as root squeue -ho %i | grep -vx "$OLD_JOB" | as root xargs -r scancel
    apply_with . && job_has "$OLD_JOB" JobState RUNNING
}

dump() {
    as root sh -ec 'rm -f /tmp/dump; sacctmgr -Q dump lab file=/tmp/dump >/dev/null 2>&1
        sort /tmp/dump; sacctmgr -nP show qos'
}

# apply_with FILTER: the imported policy, edited by jq.
apply_with() { jq "$1" "$BATS_FILE_TMPDIR/policy" | apply_policy; }

is_as_before() { diff "$BATS_FILE_TMPDIR/dump" <(dump); }

# runs USER OPTION...
runs() { await_job "$(submit "$@" --wrap true)" COMPLETED; }

@test "jobs keep their default account, whatever its name" {
    is_as_before
    for pair in bob:abc@gpu 'donna:two words' erin:root alice:water; do
        admitted "${pair%:*}"
        prints "${pair#*:}" as root squeue -hj "$JOB" -o %a
    done
}

@test "a QOS with a longer limit keeps it" {
    runs alice --qos=long -t 2-0
    admitted alice --qos=long
    job_has "$JOB" TimeLimit 5-00:00:00
    admitted alice
    job_has "$JOB" TimeLimit 10:00:00
}

@test "raising an imported limit raises it, and backing out gives each back" {
    apply_with '.tenants.water.limits = {max_time: "2d", per_job: {gpus: 4}} | .qos.long.max_time = "6d"
        | .tenants.science.quota.cpus = 60 | del(.tenants.water.members.charlie.limits)'
    runs alice -t 2-0 -G4
    runs alice --qos=long -t 6-0
    runs charlie
    apply_with '.tenants.water.limits.max_time = "unlimited" | .qos.long.max_time = "unlimited"'
    runs alice
    runs alice --qos=long -t 7-0

    apply_with '.mode = "warn"'
    is_as_before
    wait_until job_has "$(submit charlie)" Reason AssocMaxJobsLimit
}

@test "backing out works after slurmdbd was away, and pruning then removes nothing of the site's" {
    apply_with '.tenants.science.quota.cpus = 60'
    cluster stop slurmdbd
    put "$POLICY" <<<'{version: 1, mode: warn, outsiders: allow, tenants: {}}'
    run -2 stenant apply --prune --reason 'backing out'
    cluster start slurmdbd
    wait_until stenant tick
    is_as_before
}

@test "an allocation shows the GrpTRESMins that it replaces, and gives it back" {
    local grant='.tenants.science.projects.water = {allocation: "grant", su: 10}
        | .tenants.science.members = .tenants.water.members | del(.tenants.water)'
    jq "$grant" "$BATS_FILE_TMPDIR/policy" | put "$POLICY"
    run -0 stenant plan
    says 'it replaces GrpTRESMins:billing=777777, which is given back'
    apply_with "$grant"
    run -0 setting water '' grptresmins
    never_says 777777
    apply_with '.mode = "warn"'
    is_as_before
}

@test "books of the first release give back what their audit trail knows" {
    # That release had no key slurm, and so had not taken that limit over.
    as root sqlite3 "$BOOKS" "UPDATE applied SET record = json_remove(record, '$.settings.GrpTRESMins:billing',
        '$.earlier.GrpTRESMins:billing', '$.adopted.GrpTRESMins:billing')"
    apply_with 'del(.tenants[].slurm) | .tenants.science.quota.cpus = 60'
    as root sqlite3 "$BOOKS" \
        "UPDATE applied SET record = json_remove(record, '$.earlier', '$.adopted', '$.made')"
    apply_with 'del(.tenants[].slurm) | .mode = "warn"'
    is_as_before
}

@test "import names a coordinator, and whom they add can run" {
    run -0 stenant import
    says 'account water: its coordinator alice'
    as alice sacctmgr -iQ add user frank Account=water
    await_associations
    runs frank
    refused 'allows 2' frank -G3
    wait_until as root sacctmgr -iQ remove user frank
}

@test "a user of two tenants runs at once in the default account that apply announced" {
    jq '.tenants += {air: {members: ["grace"]}, ice: {members: ["grace"]}} | del(.default_account)' \
        "$BATS_FILE_TMPDIR/policy" | install_policy
    run -0 stenant apply --reason new
    says 'add user grace to air: their default account'
    await_associations
    admitted grace
    job_has "$JOB" Account air
}

@test "an outsider whom a tenant's administrator adds is charged there only on naming it" {
    apply_with '.tenants.air.members = {alice: "admin"} | del(.default_account)'
    as root sacctmgr -iQ add user heidi Account=abc@gpu
    start_service
    as alice stenant member add air heidi --reason invited
    await_policy
    await_associations
    admitted heidi
    job_has "$JOB" Account abc@gpu
    admitted heidi -A air
    stenant overlay drop tenants air --reason 'end of test'
}

@test "a name with capitals is told what it needs, and then runs" {
    local bob='.tenants.water.members["Bob.K"] = {}'
    apply_with "$bob"
    refused 'needs Parameters=PreserveCaseUser' Bob.K
    as root sacctmgr -iQ add user Bob.K Account=science
    as root sh -c 'echo Parameters=PreserveCaseUser >>/etc/slurm/slurmdbd.conf'
    cluster restart slurmdbd
    run -0 stenant apply --reason capitals
    says 'sacctmgr modify user bob.k set NewName=Bob.K'
    as root sacctmgr -iQ modify user bob.k set NewName=Bob.K
    apply_with "$bob"
    wait_until -t 10 admitted Bob.K -A water
}
