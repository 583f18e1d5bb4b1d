#!/usr/bin/env bats
# The `nodes` key, the overlay and `stenant access`, where there is no Slurm.

load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export SLURM_CONF=$PWD/slurm.conf
    mkdir tenancy.d
}

# nodes_fault TEXT YAML [MORE]
nodes_fault() {
    printf '%s\n' 'version: 1' "nodes: $2" 'tenants: {water: {projects: [rain]}}' "${3:-}" >tenancy.yaml
    run -1 stenant check
    says 'tenancy.yaml:2:' "$1"
}

# overlay CHANGE...
overlay() {
    printf '%s\n' 'version: 1' 'changes:' "${@/#/- }" >tenancy.d/stenant-overlay.yaml
}

@test "faults in nodes are named with their place" {
    nodes_fault "unknown tenant 'watr'; did you mean 'water'" '{n1: {owner: watr}}'
    nodes_fault "'rain' is a project" '{n1: {owner: rain}}'
    nodes_fault 'not both' '{n1: {owner: water, owner_user: root}}'
    nodes_fault 'owner_user is one user' '{n1: {owner_user: "@root"}}'
    nodes_fault 'node n2 already has an owner' '{"n[1-3]": {owner: water}, n2: {owner_user: root}}'
    nodes_fault 'node n2 already has rack=a' '{"n[1-3]": {tags: {rack: a}}, n2: {tags: [rack=b]}}'
    nodes_fault "'n[3-1]' is not a list" '{"n[3-1]": {}}'
    nodes_fault 'at most 65536 nodes' '{"n[1-999999999]": {}}'
    nodes_fault 'limit of 131072 nodes' '{"a[1-60000]": {}, "b[1-60000]": {}, "c[1-60000]": {}}'
    nodes_fault 'may hold only' '{n1: {tags: {rack: "a|b"}}}'
    nodes_fault "must name their 'cluster'" '{n1: {}}' 'clusters: {a: {}, b: {}}'
    nodes_fault "unknown cluster 'c'" '{n1: {cluster: c}}' 'clusters: {a: {}, b: {}}'
}

@test "an overlay of version 1 is laid over the policy, and what it hides is named" {
    cp -r "$BATS_TEST_DIRNAME"/overlay-v1/* .
    run -0 stenant check
    says 'overlay.yaml:5:3: warning: the change of tenants.water.members.u-bob hides' 'tenancy.yaml:7' \
        'limits.per_job.gpus hides' 'tenancy.yaml:8' 'nodes.n2 hides' 'tenancy.yaml:4'
    never_says 'u-gina hides'
    run -1 stenant explain --user u-gina -- -G3
    says 'tenant water allows 2'
    run -1 stenant explain --user u-bob -- -G1
    run -0 stenant explain --user u-alice -- -G2
}

@test "a tenant's change that would lift a limit is not in force, however it is spelled" {
    cat >tenancy.yaml <<'END'
version: 1
specs: {a: {cpus: 1}, b: {cpus: 2}}
defaults: {max_time: 1h, per_job: {gres/gpu: 4, memory: 1G}, specs: [a], require_spec: true}
tenants:
  water:
    roles: [{small: {kinds: batch, per_user: {running_jobs: 2}}}]
    members: [{root: small}]
    partitions: {gpu: {limits: {recycle: [{running_for: 5m}]}}}
END
    while read -r path value; do
        overlay "{path: [tenants, water, $path], value: $value, level: tenant}"
        run -0 stenant check
        says 'is not in force'
    done <<'END'
limits,max_time 61
limits,max_time unlimited
limits,max_time ~
limits,max_priority 2
limits,default_priority 2
limits,per_job {gpus: 1}
limits,per_job,gpus 5
limits,per_job,gres/gpu 5
limits,per_job,memory 1025
limits,specs [a, b]
limits,require_spec no
limits,recycle [{running_for: 1h}, {running_for: 59s}]
limits,recycle_notice 151s
roles,small,kinds [batch, interactive]
roles,admin,max_time 2h
roles,guest,max_time 1
roles,small {}
members,root,limits,per_user,running_jobs 3
members,root {limits: {max_time: 9d}}
members,root {service_account: true}
members,"@root" admin
quota,gpus 1
suspended false
END
    while read -r path value; do
        overlay "{path: [tenants, water, $path], value: $value, level: tenant}"
        run -0 stenant check
        never_says 'not in force'
    done <<'END'
limits,max_time 60
limits,per_job,memory 512M
limits,per_job,cpus 100
limits,specs []
limits,recycle [{running_for: 1h}]
limits,recycle_notice 150s
roles,admin,max_time 30m
members,root,limits,per_user,running_jobs 1
members,root admin
END
}

@test "a change for a tenant that has gone is a warning; a damaged or later overlay is a fault" {
    printf 'version: 1\ntenants: {fire: {}}\n' >tenancy.yaml
    overlay '{path: [tenants, water, members, root], value: admin, level: platform}'
    run -0 stenant check
    says "not in force: the policy has no 'water' there" '1 tenant,'
    printf 'version: 1\ntenants:\n' >tenancy.yaml
    run -1 stenant check
    says 'tenants has no value'

    printf 'version: 1\ntenants: {fire: {}}\n' >tenancy.yaml
    overlay '{path: [admins], value: root, level: platform}' '{path: [], remove: true, level: tenant}' \
        '{path: [specs, a], level: platform}' '[]'
    run -1 stenant check
    says 'admins can only be changed in the written policy' "a change has a value, or 'remove: true'"
    printf 'version: 2\nchanges: []\n' >tenancy.d/stenant-overlay.yaml
    run -1 stenant check
    says 'reads version 1 of the overlay'
}

@test "access leaves out, and names, whom pam_access would take for something else" {
    printf '%s\n' 'version: 1' 'tenants: {water: {members: [bob, ALL, a@b, "@domain users", "@lab"]}}' >tenancy.yaml
    run -1 --separate-stderr stenant access login water
    equal "$(grep -v '^#' <<<"$output" | xargs)" '+:root:ALL +:bob:ALL +:(lab):ALL -:ALL:ALL'
    run -1 stenant access login
    says 'cannot name user ALL' 'user a@b' 'group domain users'
    run -2 stenant access login fire
    says 'there is no tenant fire'
    never_says ':ALL'
}
