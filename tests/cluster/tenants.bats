#!/usr/bin/env bats
# Tenants, projects, budgets and prices that are made, changed and retired with no file edited, on a
# site that has accounts, a QOS and a running job of its own.

load common
load books
load service

# policy [LINE]
policy() {
    cat <<END
version: 1
admins: [donna]
outsiders: allow
on_change: /usr/local/bin/hook
prices: {currency: USD, per_hour: {cpus: 3600, gpus: 2, "gpus:h100": 4}}
volume_templates:
  secrets: {type: projection, sources: ["/srv/secrets/\${TENANT}"], target: /mnt/secrets}
tenants:
  fire: {members: {charlie: admin}, quota: {gpus: ${1:-4}}, roles: {admin: {per_job: {gpus: 1}}}}
  ${2:-}
END
}

told() { as root cat /var/tmp/events | jq -rs --arg name "$1" '[.[] | select(.event == $name) | .user // .account] | join(" ")'; }
frank() { as frank stenant "$@" --reason test; }
runs() { wait_until as "$1" srun -Q -t 1 "${@:2}" true; }

setup_file() {
    start_cluster
    put /usr/local/bin/hook 755 <<<$'#!/bin/sh\ncat >>/var/tmp/events'
    as root sh -ec 'useradd -l -m gina; useradd -l -m hugo; mkdir -p /srv/secrets/vault
        sacctmgr -i add qos long; sacctmgr -i add account legacy; sacctmgr -i add user erin account=legacy' >/dev/null
    policy | apply_policy
    OLD=$(submit erin)
    export OLD
    start_service
}

teardown() { [[ -n ${BATS_TEST_COMPLETED:-} ]] || cluster logs 8; }

@test "one command takes on a tenant, whose people run at once, and no edit that waits comes along" {
    policy 2 'air: {members: [hugo]}' | install_policy
    run -0 as donna stenant tenant add science --department --admin frank --quota gpus=8 --quota cpus=40 --dry-run
    says 'create tenant science' 'add user frank to science' 'tenants.science.quota.gpus: not set -> 8' \
        'It affects 1 user: frank.'
    run -1 setting science '' grptres

    as donna stenant tenant add science --department --admin frank --quota gpus=8 --quota cpus=40 --reason test
    run -0 frank tenant add water --parent science --title 'Water Lab' --admin alice --email alice@example.org \
        --member bob --quota gpus=4 --gpu-hours 10 --per-member 5
    says '+ create tenant water in science' 'grant of 10 GPU hours'
    prints cpu=40,gres/gpu=8 setting science '' grptres
    prints 'science|gres/gpu=4' setting water '' parentname,grptres
    prints 'alice bob' users_of water-main
    prints 36000 left water-main
    runs bob -A water --gpus=1
    refused 'share' bob -A water --gpus=4 -t 2:00:00
    prints 'science water' told tenant.create

    prints gres/gpu=4 setting fire '' grptres
    run -1 setting air '' grptres
    job_has "$OLD" JobState RUNNING
    run -1 stenant project add air kite --reason test
    says 'tenant air is not applied yet'
    policy | install_policy
    run -0 stenant plan
    says 'No changes.'
}

@test "a department's administrator changes budgets and prices, and they hold at once" {
    frank overlay set tenants water projects water-main gpu_hours 20
    (($(left water-main) > 71000))
    frank project add water rain --su 500 --lasts '6 months' --member bob --title Rain
    prints bob users_of rain
    runs bob -A rain
    frank overlay set tenants water prices per_hour gpus 2.50
    frank overlay set tenants water title Rivers
    as root sacctmgr -nP list account water format=description | grep -ix rivers
    stenant audit --json --event overlay.set |
        jq -e '.events[] | select(.details.path[-1] == "gpu_hours" and .details.before == "10").details.after == "20"'
}

@test "nobody makes, changes or retires outside their part of the tree, or gives more than they have" {
    refuses() {
        run as "$1" stenant "${@:3}" --reason test
        ((status == 1)) || fail "expected a refusal of: ${*:3}" "but got $status: $output" || return
        says "$2"
    }
    before=$(stenant overlay --json | jq -e .digest)
    refuses frank 'only below a department that you administer' tenant add top
    refuses frank 'only below a department that you administer' tenant add ash --parent fire
    refuses charlie "'department: true'" tenant add ash --parent fire --admin charlie
    refuses charlie 'or those of a department above it' overlay set tenants fire department true
    refuses alice 'only below a department' project add water more --gpu-hours 999
    refuses alice 'or those of a department above it' overlay set tenants water projects water-main gpu_hours 999
    refuses bob 'you administer no tenant' tenant add ash --parent water
    refuses frank 'or those of a department above it' tenant remove science
    refuses frank 'you belong to no tenant called fire' tenant remove fire
    refuses frank 'has only 8 GPUs to divide' tenant add big --parent science --quota gpus=9
    refuses frank 'can only give a grant' project add water tide --allocation coop --su 5
    refuses frank 'only the platform' overlay set tenants water parent fire
    refuses frank 'only the platform' overlay set prices per_hour gpus 0
    refuses frank 'only the platform' overlay set tenants water prices borrowed 0
    refuses frank 'which is 2' overlay set tenants water prices per_hour gpus 1.99
    refuses frank 'which is 2' overlay set tenants water prices per_hour gpus:a100 1
    refuses frank 'which is 4' overlay set tenants water prices per_hour gres/GPU:H100 3
    refuses frank 'only be changed in the written policy' overlay drop tenants water
    refuses frank 'a new tenant has only' overlay set tenants ash '{parent: science, limits: {max_time: 99d}}'
    refuses frank 'administers the platform' tenant add ash --parent science --member donna
    refuses donna 'only root, on the command line, may make root a member' tenant add ash --admin root
    refuses donna 'may give a tenant its Unix group' tenant add ash --group sudo
    for name in fire legacy vault; do
        refuses frank "the name $name is taken" tenant add $name --parent science
    done
    prints_same "$before" jq .digest < <(stenant overlay --json)

    stenant tenant add ice --parent science --admin gina --gpu-hours 100 --reason test
    refuses frank 'can lower them and add none' project add ice floe
    refuses frank 'can lower them and add none' overlay set tenants ice projects ice-main lasts 9y
    refuses frank 'can only lower the amount' overlay set tenants ice projects ice-main gpu_hours 101
    refuses frank 'can only lower the amount' overlay remove tenants ice projects ice-main gpu_hours
    frank overlay set tenants ice projects ice-main gpu_hours 50
    frank overlay set tenants ice projects ice-main gpu_hours 100
}

@test "a dry run names the people, the stranded jobs and the past jobs that a change bears on" {
    runs bob -A rain --gpus=3
    waiting=$(submit bob -A rain --gpus=3 -t 1 --hold)
    small=$(submit bob -A rain -t 1 --hold)
    wait_until as root sh -c 'sacct -anX -o alloctres%200 | grep gres/gpu=3'
    run -0 as frank stenant overlay set tenants water quota gpus 2 --dry-run
    says 'tenants.water.quota.gpus: 4 -> 2' 'It affects 2 users: alice, bob.' "It strands 1 waiting job: $waiting." \
        'it would have refused 1, such as'
    run -0 as alice stenant member remove water bob --dry-run
    says 'It affects 1 user: bob.' "It strands 2 waiting jobs: $waiting, $small."
    run -0 as frank stenant overlay set tenants water projects water-main gpu_hours 30 --dry-run
    says 'It strands no waiting job.' 'it would have refused 0.'
    as root scancel "$waiting" "$small"
}

@test "with slurmdbd away a tenant is recorded and waits, and a tick brings it" {
    cluster stop slurmdbd
    run -2 stenant tenant add snow --parent science --admin hugo --su 100 --reason test --json
    jq -e '.waiting | contains("each tick")' < <(grep -v ^stenant: <<<"$output")
    run -2 frank tenant add hail --parent science
    says 'whether the name is free is not known'
    run -2 frank overlay set tenants water quota gpus 5
    says 'whether that undoes a limit set in Slurm is not known'
    run frank overlay set tenants water suspended true
    await_policy
    refused suspended bob -A rain
    run frank overlay drop tenants water suspended
    says 'drop the changes of tenants.water.suspended'
    await_policy
    cluster start slurmdbd
    wait_until stenant tick
    prints hugo users_of snow-main
    runs hugo -A snow
}

@test "retiring closes a tenant, holds what waits, lets what runs go on, and keeps its invoice" {
    running=$(submit bob -A rain -t 5)
    await_job "$running" RUNNING
    waiting=$(submit bob -A rain -t 1 --begin=now+1hour)
    run -1 stenant tenant remove science --reason test
    says 'tenant water is below science; retire that first'
    frank project remove water water-main
    await_policy
    refused 'project water-main is retired' bob -A water-main
    admitted bob -A water -t 1
    job_has "$JOB" Account rain

    run -0 frank tenant remove water
    says 'retire tenant water in science'
    await_policy
    refused 'tenant water is retired' bob -A water
    prints 0 setting water '' grpsubmitjobs
    job_has "$waiting" Priority 0
    job_has "$running" JobState RUNNING
    prints 'alice bob' told member.revoke
    run -1 as alice stenant invoice water
    as root scancel "$running"
    invoiced() {
        stenant tick && as frank stenant invoice water --jobs --json | jq -e "any(.lines[]; .job == $running)"
    }
    wait_until invoiced
    as frank stenant invoice science --json | jq -e 'any(.lines[]; .tenant == "water")'
    run -1 frank tenant add water --parent science
    says 'there is already a retired tenant called water'
    run -1 frank member add water gina
    says 'tenant water is retired'

    frank overlay drop tenants water retired
    runs bob -A water
    run -0 job_field "$waiting" Priority
    ((output > 0))
}

@test "the changes can be moved into the written policy, and nothing changes in Slurm" {
    run -1 stenant overlay drop tenants --reason test
    says 'only the overlay has science'
    stenant overlay set tenants fire quota gpus 9 --until 3d --reason test
    stenant overlay --yaml >"$BATS_TEST_TMPDIR/moved.yaml"
    grep -F '# Not here: tenants fire quota gpus: it holds only until' "$BATS_TEST_TMPDIR/moved.yaml"
    stenant overlay drop tenants fire --reason test
    tenants=$(stenant tenants --json | jq -eS '.tenants | map(del(.running_jobs, .pending_jobs, .in_use))')
    balance=$(left ice-main)
    put /etc/slurm/tenancy.d/moved.yaml <"$BATS_TEST_TMPDIR/moved.yaml"
    run -0 stenant overlay drop tenants --reason moved
    never_says 'change tenant' 'close'
    prints 'Nothing is laid over the policy.' stenant overlay
    prints_same "$tenants" jq -S '.tenants | map(del(.running_jobs, .pending_jobs, .in_use))' < <(stenant tenants --json)
    stenant plan --json | jq -e '.changes | all(.status == "needs --prune")'
    prints_same "$balance" left ice-main
}
