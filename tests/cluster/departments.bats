#!/usr/bin/env bats
# Departments: what the tenants below them inherit, and what their administrators may do.

load common
load service

policy() {
    cat <<'END'
version: 1
prices: {currency: USD, per_hour: {cpus: 3600}}
tenants:
  school:
    members: {erin: member}
    limits: {max_time: 2d, per_job: {cpus: 8}}
    rules: [{when: {name: crypto}, refuse: Not in this school.}, {when: {comment: unset}, set: {comment: school}}]
  science:
    parent: school
    members: {frank: admin}
    quota: {gpus: 6, members: 4}
    limits: {max_time: 1d, per_job: {gpus: 7}}
    partitions: [gpu]
  water:
    parent: science
    members: {alice: admin, bob: member}
    quota: {gpus: 4, cpus: 16}
    rules: [{when: {comment: school}, set: {comment: water}}]
  fire:
    parent: science
    members: [charlie]
    limits: {max_time: 3d}
    partitions: [cpu, gpu]
  arts:
    members: [donna]
END
}

setup_file() {
    start_cluster
    policy | apply_policy
    start_service
}

teardown() {
    cluster_teardown
    if as root test -e /etc/slurm/tenancy.d/stenant-overlay.yaml; then
        as root stenant overlay drop tenants --reason test >/dev/null
    fi
    policy | install_policy
}

# change USER PATH VALUE
change() {
    local keys
    IFS=. read -ra keys <<<"$2"
    run as "$1" stenant overlay set "${keys[@]}" "$3" --reason test
}

changed() {
    change "$@"
    ((status == 0)) || fail "expected the change of: $*" "but got: $output" || return
    await_policy
}

quota_in_slurm() { as root sacctmgr -nP list associations account="$1" user= format=grptres; }

why() { as root stenant jobs --json | jq -r ".jobs[] | select(.id == $1).why"; }

@test "a tenant inherits limits and partitions from the nearest department that sets them" {
    refused 'over the 1 day allowed in tenant science' bob -p gpu -t 25:00:00
    refused 'tenant school allows 8 per job' bob -p gpu -c 9
    refused 'partition cpu, the default one, is not open' bob
    admitted bob -p gpu -c 8
    job_has "$JOB" TimeLimit 1-00:00:00
    admitted charlie -p cpu -t 3-0
    admitted donna -c 16 -t 9-0
    run as bob stenant me
    says 'tenant school'
}

@test "a department's rules run before those below it, for updates too" {
    refused 'Not in this school.' bob -p gpu -J crypto
    admitted donna -J crypto
    admitted charlie
    job_has "$JOB" Comment school
    admitted bob -p gpu
    job_has "$JOB" Comment water
    run as bob scontrol update job "$JOB" JobName=crypto
    ((status != 0))
    job_has "$JOB" JobName wrap
}

@test "a department's quota binds all below it, and is named in a refusal and as the reason to wait" {
    refused 'the quota of tenant science is 6' charlie -p gpu --gres=gpu:7
    local first second
    first=$(submit bob -p gpu --gres=gpu:4)
    await_job "$first" RUNNING
    second=$(submit charlie -p gpu --gres=gpu:3)
    wait_until job_has "$second" Reason AssocGrpGRES
    wait_until prints "the quota of tenant science allows 6 GPUs at one time; with 4 GPUs in use, there is no room for this job's 3 GPUs" why "$second"

    run as frank stenant overview --by tenant --json
    equal "$(jq -c '[.tenants[] | [.name, .in_use.gpus, .pending_jobs]]' <<<"$output")" \
        '[["science",4,1],["water",4,0],["fire",null,1]]'
    run as frank stenant jobs --tenant science --json
    equal "$(jq -c '[.jobs[].id] | sort' <<<"$output")" "[$first,$second]"
    run as erin stenant jobs --json
    equal "$(jq -c .jobs <<<"$output")" '[]'
}

@test "a suspension holds for all below it" {
    changed root tenants.science.suspended true
    refused 'tenant science is suspended, so those below it take no new jobs' charlie
    admitted erin
    change frank tenants.science.suspended false
    says 'or those of a department above it'
}

@test "a department's administrator divides its quota, and gives away no more" {
    changed frank tenants.water.quota.gpus 5
    prints cpu=16,gres/gpu=5 quota_in_slurm water
    admitted bob -p gpu --gres=gpu:5
    changed frank tenants.water.quota.cpus 8
    changed frank tenants.fire.suspended true
    refused 'tenant fire is suspended' charlie

    change frank tenants.water.quota.gpus 7
    says 'tenant science has only 6 GPUs to divide'
    change frank tenants.water.quota.cpus 17
    says 'no department above the tenant has a quota of that to divide'
    for asked in 'frank science' 'frank arts' 'alice water'; do
        change "${asked% *}" "tenants.${asked#* }.quota.gpus" 6
        says "only the platform's administrators may change"
    done
    run as alice stenant overlay drop tenants water quota cpus --reason test
    says "only the platform's administrators may change"
    prints cpu=8,gres/gpu=5 quota_in_slurm water

    as root sacctmgr -iQ modify account fire set GrpTRES=node=1
    change frank tenants.fire.quota.nodes 2
    says 'that would undo GrpTRES:node=1'
    as root sacctmgr -iQ modify account fire set GrpTRES=node=-1
}

@test "a department's administrator manages those below, who cannot lift what it has tightened" {
    changed alice tenants.water.limits.max_time 20h
    changed frank tenants.science.limits.max_time 12h
    refused 'over the 12 hours allowed in tenant science' bob -p gpu -t 13:00:00
    change alice tenants.water.limits.per_job.cpus 9
    says "a tenant can only tighten the platform's limit, which is 8"

    changed frank tenants.science.limits.per_user.running_jobs 3
    prints 3 as root sacctmgr -nP list associations user=charlie format=maxjobs
    run as frank stenant member add fire donna --reason test
    says 'tenant science would have 5 members, and its quota allows 4'
    as frank stenant member add fire bob --reason test
    run as frank stenant member add arts bob --reason test
    says 'you belong to no tenant called arts'
    run as frank stenant audit --tenant science --event member.grant
    says 'make bob a member of fire'
}

@test "usage and cost roll up, and a department's member sees only its totals" {
    local user
    for user in bob charlie donna; do
        submit "$user" -p gpu -c 2 -J brief --wrap 'sleep 2'
    done
    wait_until prints '' as root squeue -h
    # slurmdbd can hear of a short job's end before it hears of its account.
    wait_until prints $'water|COMPLETED\nfire|COMPLETED\narts|COMPLETED' \
        as root sacct -anPX --name brief -S now-1hour -o account,state
    as root stenant tick
    local cost='[.rows[] | {(.name): (.cost | tonumber)}] | add'
    run as root stenant usage --period 7d --by tenant --json
    prints '[true,0,0,0]' jq -c "(.total.cost | tonumber) as \$all | $cost | [.water > 0 and .fire > 0,
        .science - .water - .fire, .school - .science, \$all - .school - .arts]" <<<"$output"
    local science
    science=$(jq -r '.rows[] | select(.name == "science").cost' <<<"$output")
    run as frank stenant usage --period 7d --tenant science --json
    equal "$(jq -r .total.cost <<<"$output")" "$science"
    run as erin stenant usage --period 7d --by tenant --json
    equal "$(jq -c '[.rows[] | [.name, .cost]]' <<<"$output")" "[[\"school\",\"$science\"]]"
    run as erin stenant usage --period 7d --by project --json
    equal "$(jq -c '[.rows[] | [.name, .cost]]' <<<"$output")" '[["school","0.00"]]'
    run as bob stenant usage --period 7d --by tenant --json
    equal "$(jq -c '[.rows[] | [.name, .department]]' <<<"$output")" '[["water",null]]'
    run as root curl -sS -H "Authorization: Bearer $(as root stenant login --token --json | jq -r .token)" \
        http://127.0.0.1:6825/metrics
    says 'tenancy_tenant_department_info{tenant="water",department="science"} 1'
}
