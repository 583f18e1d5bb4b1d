#!/usr/bin/env bats
# A change is refused if it cannot work, and does what it says; and what becomes of jobs can be seen.

load common
load books
load service

setup_file() {
    start_cluster
    put /etc/slurm/tenancy.d/templates.yaml <"$TENANCY_SOURCE/etc/tenancy.d/volume-templates.yaml"
    apply_policy <<'END'
version: 1
admins: [donna]
clusters: {lab: {}}
specs: {small: {cpus: 1}}
defaults: {specs: [small]}
tenants:
  water:
    members: {alice: {role: admin, email: alice@example.org}, "@water": member}
    limits: {specs: [small]}
    roles: {admin: {per_job: {gpus: 4}}}
    projects: {rain: {}}
    volumes: {tmp: {template: job-tmp, always: true}}
  fire: {members: {charlie: admin}}
END
    start_service
}

# cannot USER TEXT WORD...: for stenant overlay.
cannot() {
    run -1 as "$1" stenant overlay "${@:3}" --reason test
    says "$2"
}

@test "what cannot work is refused, in the words of check --live" {
    cannot donna "there is no user 'nobody-at-all'" set nodes n2 '{owner_user: nobody-at-all}'
    cannot donna "the cluster has no QOS 'gold'" set tenants water limits qos '[normal, gold]'
    cannot donna "the cluster has no GPU type 'b200'" set specs big '{"gpus:b200": 1}'
    cannot alice "the cluster has no GPU type 'b200'" set tenants water limits per_job gpus:b200 1
    cannot alice 'volumes tmp and more, which would both be mounted on /mnt/tmp' \
        set tenants water volumes more '{template: job-tmp, always: true}'
    cannot alice "'charlie' is not a member of tenant water" set tenants water projects rain members '[bob, charlie]'
    cannot alice 'its tenant has no `group`' set tenants water volumes cache '{template: node-cache}'
    cannot donna 'tag' set nodes n2 '{tags: {rack: ""}}'
    cannot donna 'specs.small is in use, by defaults.specs, tenants.water.limits.specs' remove specs small
    cannot donna 'is in use, by tenants.water.volumes.tmp.template' remove volume_templates job-tmp
    prints 'Nothing is laid over the policy.' stenant overlay

    put /tmp/draft.yaml <<<'{version: 1, tenants: {air: {limits: {qos: [gold]}}}}'
    run -0 stenant check --live /tmp/draft.yaml
    says "the cluster has no QOS 'gold'"
}

@test "a tag with no value is one that a job can ask for" {
    stenant overlay set nodes n2 '{tags: {ssd: null}}' --reason test
    await_policy
    prints n2 as charlie srun -Q --constraint=ssd printenv SLURMD_NODENAME
    stenant overlay drop nodes --reason test
}

@test "a change says whom it misses, whom it shuts out, and what a bare number means" {
    run -0 as alice stenant overlay set tenants water limits per_job gpus 1 --dry-run
    says 'does not reach those who have a value of their own: role admin' 'It affects 2 users'
    run -0 stenant overlay set clusters lab '{owner: fire}' --dry-run
    says 'this shuts 1 tenant out of cluster lab: water' 'It affects 3 users'
    run -0 stenant overlay set tenants water quota memory 200 --dry-run
    says 'memory 200 has no unit, and so is 200 MiB'
    run -0 stenant overlay set tenants water limits max_time 12 --dry-run
    says 'is 12 minutes'
}

@test "the only administrator cannot step down, by a role, by leaving or by a date" {
    for words in 'add water alice --role member' 'remove water alice' 'add water alice --until 1d'; do
        # shellcheck disable=SC2086 # they are words
        run -1 as alice stenant member $words --reason test
        says 'would leave tenant water with no administrator'
    done
    as alice stenant member add water gina --role admin --reason test
    as alice stenant member add water alice --role member --dry-run
    stenant overlay drop tenants --reason test
}

@test "a member by group gets a limit, an address can be cleared, and one change is taken back alone" {
    run -0 as alice stenant overlay set tenants water members bob limits per_job gpus 1 --reason test
    says 'bob gets an entry of their own'
    await_policy
    refused 'allows 1 per job' bob --gpus=2

    as alice stenant member add water alice --email '' --reason test
    stenant tenants water --json | jq -e '.users[] | select(.user == "alice") | .email == null and .role == "admin"'
    as alice stenant overlay set tenants water members alice limits max_time 1h --reason test
    id=$(stenant overlay --json | jq -e '.changes[] | select(.path[3:] == ["alice"]).id')
    api alice POST /overlay '{"reason": "test", "changes": [{"action": "drop", "id": '"$id"', "path": ["tenants", "water", "members", "alice"]}]}'
    stenant tenants water --json | jq -e 'any(.users[]; .email == "alice@example.org")'
    stenant overlay --json | jq -e 'any(.changes[]; .path[3:] == ["alice", "limits", "max_time"] and .not_in_force == null)'
    stenant overlay drop tenants --reason test
}

@test "nodes have their partitions" {
    prints_same "$(as root sinfo -hN -n n1 -o %R | sort | xargs)" jq -r '.nodes[0].partitions | sort | join(" ")' \
        < <(stenant nodes --json)
    prints 'n1 n2' jq -r '[.nodes[].name] | join(" ")' < <(stenant nodes --partition gpu --json)
}

@test "the history has exit codes, arrays' names, standard error and jobs that never ran" {
    array=$(submit charlie -J sweep -a 3,4 -e 'err-%a' --wrap 'echo "oh $SLURM_ARRAY_TASK_ID" >&2; exit $SLURM_ARRAY_TASK_ID')
    held=$(submit charlie -J never --hold)
    run -0 as charlie stenant jobs cancel "$held" --reason 'not needed'
    says "Job $held is cancelled."
    wait_until prints '' as root squeue -h
    stenant tick
    # The controller forgets them, so only the books are left.
    cluster conf MinJobAge=2
    wait_until -t 120 prints '' as root squeue -ht all
    stenant tick
    past() { as charlie stenant jobs --past --json | jq -r '[.jobs[] | select(.name | test("sweep|never")) | "\(.label) \(.name) \(.state) \(.exit_code) \(.started != null)"] | sort[]'; }
    wait_until prints "${array}_3 sweep FAILED 3 true"$'\n'"${array}_4 sweep FAILED 4 true"$'\n'"$held never CANCELLED null false" past
    prints 'oh 3' as charlie stenant jobs output "${array}_3" --errors
}
