#!/usr/bin/env bats
# Editing through the API, as the console does it: by level, with a plan, a reason and a digest.

load common
load service

OVERLAY=/etc/slurm/tenancy.d/stenant-overlay.yaml

policy() {
    cat <<END
version: 1
admins: [donna]
defaults: {max_time: 2d}
specs: {small: {cpus: 2}}
volume_roots: [${ROOTS:-/local, /srv/tenants, /etc/tenants, "nfs.example.org:/export"}]
volume_templates:
  sets:
    type: bind
    source: /srv/sets/\${SET}
    target: /mnt/set
    variables: {SET: {set_by: tenant, required: true, choices: [genes, stars]}}
  ovens: {type: tmpfs, size: 1G, target: /mnt/oven, tenants: [fire]}
nodes: {"n[1-2]": {tags: {rack: r1}}${NODES:-}}
tenants:
  Water:
    group: water
    members: [{alice: admin}, bob]
    quota: {cpus: ${CPUS:-10}, gres/gpu: 4}
    limits: {per_job: {gpus: 2}, recycle: [{running_for: 12h}]}
    volumes: {genes: {template: sets, values: {SET: genes}}}
  fire:
    members: {charlie: admin}
    quota: {cpus: ${CPUS:-10}}
END
}

setup_file() {
    start_cluster
    policy | apply_policy
    start_service
    PLATFORM=$(session donna) WATER=$(session alice) FIRE=$(session charlie) ROOT=$(session root)
    export PLATFORM WATER FIRE ROOT
}

setup() { as root rm -f "$OVERLAY"; }

# to PATH VALUE: a change that sets the value, which is JSON. The path has dots between its keys.
to() { echo "{\"action\": \"set\", \"path\": [\"${1//./\", \"}\"], \"value\": $2}"; }
without() { echo "{\"action\": \"$1\", \"path\": [\"${2//./\", \"}\"]}"; }

# edits STATUS TOKEN CHANGE...: $ALSO has further keys for the body.
edits() {
    local changes
    changes=$(IFS=, && echo "${*:3}")
    bearing "$1" "$2" POST /overlay "{\"changes\": [$changes], ${ALSO:-\"reason\": \"test\"}}"
}

# holds FILTER: for the answer of the last `bearing`.
holds() { jq -e "$1" <<<"${lines[0]}" >/dev/null || fail "expected: $1" "of: ${lines[0]}"; }

digest_of() { bear "$1" GET "$2" | jq -ers '.[0].digest'; }
limit_of() { as root sacctmgr -nP list associations account="$1" user= format=grptres | head -n 1; }

@test "a tenant's settings give each block of limits as inherited, as the platform left it, and in force" {
    policy | sed 's|, bob]|, {bob: {limits: {per_job: {gres/gpu: 8}}}}, {"@fire": {limits: {max_time: 1h}}}]|' | put "$POLICY"
    edits 200 "$WATER" "$(to tenants.water.members.bob.limits.per_job.gpus 5)" \
        "$(to tenants.water.limits.per_job.cpus 3)" "$(to tenants.water.roles.member.max_time '"1d"')"
    bearing 200 "$WATER" GET /tenants/water/settings
    policy | put "$POLICY"
    holds '.resolved.tenant | map_values(.per_job) == {inherited: null, platform: {gpus: "2"}, in_force: {gpus: "2", cpus: "3"}}'
    holds '.resolved.roles.member | map_values(.max_time) == {inherited: "2d", platform: "2d", in_force: "1d"}'
    holds '.resolved.members.bob | map_values(.per_job.gpus) == {inherited: "2", platform: "8", in_force: "5"}'
    holds '.resolved.members.bob.in_force == {per_job: {gpus: "5", cpus: "3"}, max_time: "1d", recycle: [{running_for: "12h"}]}'
    holds '.resolved.members | keys == ["@fire", "bob"] and .["@fire"].in_force.max_time == "1h"'
}

@test "a tenant's settings show what is in force, what the platform set, and the templates' variables" {
    edits 200 "$PLATFORM" "$(to tenants.water.limits.per_job.gpus 3)"
    edits 200 "$WATER" "$(to tenants.water.limits.per_job.gpus 1)"
    bearing 200 "$WATER" GET /tenants/water/settings
    holds '[.written, .platform, .values | .limits.per_job.gpus] == ["2", "3", "1"]'
    holds '.values.members == {alice: {role: "admin"}, bob: {role: "member"}}'
    holds '.values.quota == {cpus: "10", gpus: "4"} and .values.roles == {member: {}, admin: {}}'
    holds '.defaults.max_time == "2d" and .specs == ["small"]'
    holds '[.changes[] | [.level, .by, .hides != null]] == [["platform", "donna", true], ["tenant", "alice", false]]'
    holds '[.templates[].name] == ["sets"] and .templates[0].variables[0].choices == ["genes", "stars"]'
}

@test "a quota is shown as a plan, reaches Slurm at once, and takes no other edit along" {
    CPUS=20 policy | put "$POLICY"
    ALSO='"dry_run": true' edits 200 "$PLATFORM" "$(to tenants.water.quota.gpus 6)"
    holds '[.changes[].status] == ["due", "due"] and (.changes[1].summary | contains("GrpTRES:gres/gpu 4 -> 6"))'
    run ! as root test -e "$OVERLAY"
    ALSO='"reason": " "' edits 400 "$PLATFORM" "$(to tenants.water.quota.gpus 6)"
    says 'no change without a reason'

    ALSO='"reason": "<b>paid</b>\nfor"' edits 200 "$PLATFORM" "$(to tenants.water.quota.gpus 6)"
    holds '[.changes[].status] == ["done", "done"] and .trouble == null'
    prints cpu=10,gres/gpu=6 limit_of water
    prints cpu=10 limit_of fire
    run -0 as root stenant plan
    says 'GrpTRES:cpu 10 -> 20'
    never_says 'gres/gpu'
    bearing 200 "$WATER" GET '/audit?last=2'
    holds '[.events[] | [.actor, .command, .reason]] | unique == [["donna", "console", "<b>paid</b>\nfor"]]'

    edits 200 "$PLATFORM" "$(without remove tenants.water.quota.gpus)"
    prints cpu=10 limit_of water
    edits 200 "$PLATFORM" "$(without drop tenants.water)"
    prints cpu=10,gres/gpu=4 limit_of water
    policy | put "$POLICY"
    prints 'No changes.' as root stenant plan
}

@test "a form's changes are made all together, or not at all" {
    local member limit
    member=$(to tenants.water.members.frank '{"role": "member"}')
    limit=$(to tenants.water.members.frank.limits.max_time '"1h"')
    edits 422 "$WATER" "$member" "$limit" "$(to tenants.water.limits.max_time '"3d"')"
    says "can only tighten the platform's limit, which is 2d"
    edits 403 "$WATER" "$member" "$(to tenants.fire.limits.max_time '"1h"')"
    edits 400 "$WATER" "$limit" "$limit"
    says 'is changed twice'
    edits 400 "$WATER" '{"action": "set", "path": ["tenants", 1], "value": 1}'
    edits 400 "$WATER" '{"action": "add", "path": ["specs"]}'
    edits 400 "$WATER"
    run ! as root test -e "$OVERLAY"

    edits 200 "$WATER" "$member" "$limit" "$(to tenants.water.volumes.stars '{"template": "sets", "values": {"SET": "stars"}}')"
    says 'add user frank to water'
    await_policy
    await_associations
    refused 'over the 1 hour allowed' frank -t 120
    admitted frank --volume=stars -t 10
    cancel_jobs
    edits 200 "$WATER" "$(without remove tenants.water.members.frank)"
    as root stenant apply --prune --reason tidy
}

@test "of two edits at once the second is told, and another tenant's is not in the way" {
    local water fire
    water=$(digest_of "$WATER" /tenants/water/settings)
    fire=$(digest_of "$FIRE" /tenants/fire/settings)
    local hours pids=()
    for hours in 1 2; do
        bear "$WATER" POST /overlay "{\"digest\": \"$water\", \"reason\": \"race\",
            \"changes\": [$(to tenants.water.limits.max_time "\"${hours}h\"")]}" >"$BATS_TEST_TMPDIR/$hours" &
        pids+=($!)
    done
    wait "${pids[@]}"
    equal "$(grep -hx '[0-9]*' "$BATS_TEST_TMPDIR"/[12] | sort | xargs)" '200 409'
    hours=$(grep -lx 200 "$BATS_TEST_TMPDIR"/[12])
    bearing 200 "$WATER" GET /tenants/water/settings
    holds ".values.limits.max_time == \"${hours##*/}h\" and .digest == $(jq -s '.[0].digest' "$hours")"

    ALSO="\"digest\": \"$fire\", \"reason\": \"mine\"" edits 200 "$FIRE" "$(to tenants.fire.limits.max_time '"1h"')"
    ALSO="\"digest\": \"$fire\", \"reason\": \"stale\"" edits 409 "$PLATFORM" "$(to tenants.fire.quota.cpus 1)"
    says 'changed since you read it'
}

@test "a tenant's administrator can never lift what the platform set" {
    local tenant=tenants.water change
    for change in "$(to $tenant.quota.cpus 99)" "$(to $tenant.suspended false)" \
        "$(to $tenant.roles.boss '{"per_job": {"gpus": 9}}')" "$(to specs.big '{"cpus": 9}')" \
        "$(to nodes.n1 '{"owner": "water"}')" "$(without remove volume_templates.sets)"; do
        edits 403 "$WATER" "$change"
    done
    for change in "$(to $tenant.limits.per_job.gres/gpu 3)" "$(to $tenant.limits.per_job '{"gpus": 3}')" \
        "$(to $tenant.roles.admin.per_job.gpus '"unlimited"')" "$(to $tenant.limits.max_time null)" \
        "$(to $tenant.members.bob '{"limits": {"max_time": "9d"}}')" "$(to $tenant.limits.max_priority 9)" \
        "$(to $tenant.limits.recycle_notice '"52w"')" "$(without remove $tenant.limits.recycle)" \
        "$(without remove $tenant.volumes.genes)" "$(to $tenant.volumes.genes '{"template": "sets"}')" \
        "$(to $tenant.volumes.oven '{"template": "ovens"}')" "$(without drop $tenant)" \
        "$(to $tenant.volumes.up '{"template": "sets", "values": {"SET": ".."}}')"; do
        edits 422 "$WATER" "$change"
        never_says fire
    done
    edits 200 "$WATER" "$(to $tenant.limits.recycle '[{"running_for": "1h"}]')" "$(to $tenant.limits.recycle_notice '"5m"')"
    bearing 200 "$WATER" GET /tenants/water/settings
    holds '[.values.limits.recycle[].running_for] == ["1h", "12h"]'
    edits 200 "$FIRE" "$(to tenants.fire.limits.recycle_notice '"1h"')"
}

bobs() { as root sacctmgr -nP list associations account=water user=bob format="$1"; }

@test "nor by another spelling of a resource, which Slurm takes for the same" {
    edits 200 "$PLATFORM" "$(to tenants.water.roles.member.per_user.gpus 1)"
    edits 422 "$WATER" "$(to tenants.water.limits.per_user.gres/GPU 9)"
    says 'no node of the cluster has gres/GPU'
    # One that got in, as while slurmctld could not be asked.
    edits 200 "$WATER" "$(to tenants.water.roles.member.per_user.nodes 9)"
    as root sed -i 's,\bnodes\b,gres/GPU,' "$OVERLAY"
    as root grep -F gres/GPU "$OVERLAY"
    as root stenant apply --reason test
    prints gres/gpu=1 bobs grptres
    edits 200 "$PLATFORM" "$(without drop tenants.water)"
}

@test "nor a limit that was set with sacctmgr" {
    local limit=tenants.water.limits.per_user
    as root sacctmgr -i modify account water set maxjobs=5
    as root sacctmgr -i modify user bob where account=water set maxsubmitjobs=3
    edits 422 "$WATER" "$(to $limit.running_jobs 6)"
    says 'account water has MaxJobs=5'
    edits 403 "$WATER" "$(to $limit.queued_jobs 3)"
    says 'would undo MaxSubmitJobs=3, which was set in Slurm for bob in water'
    bearing 403 "$WATER" DELETE /tenants/water/members/bob '{"prune": true, "reason": "anew"}'
    says 'would undo MaxSubmitJobs=3'
    edits 200 "$WATER" "$(to $limit.running_jobs '"4"')"
    prints '4|3' bobs maxjobs,maxsubmitjobs
    edits 200 "$WATER" "$(without drop $limit.running_jobs)"
    prints '5|3' bobs maxjobs,maxsubmitjobs
}

@test "a tenant's administrator sees their own audit trail alone" {
    edits 200 "$FIRE" "$(to tenants.fire.limits.max_time '"1h"')"
    edits 200 "$PLATFORM" "$(to specs.big '{"cpus": 8, "memory": "1G"}')"
    bearing 200 "$WATER" GET /audit
    holds '[.events[].tenant] | unique == ["water"]'
    bearing 200 "$PLATFORM" GET '/audit?event=overlay&last=2'
    holds '[.events[] | .tenant] == ["fire", null]'
    run -0 as charlie stenant audit --event overlay
    says 'set tenants.fire.limits.max_time to 1h'
    never_says water specs
}

@test "values, reasons and jobs' names stay text, in the overlay and in every answer" {
    local line='"<script>\"a\": [b]}, {path: [admins]} # %s $(id) *x"' json='"<script>\n\u001b[2J"' job
    edits 422 "$PLATFORM" "$(to specs.odd "{\"cpus\": 1, \"description\": $json}")"
    says 'holds a line break or control character'
    ALSO="\"reason\": $json" edits 200 "$PLATFORM" "$(to specs.odd "{\"cpus\": 1, \"description\": $line}")"
    bearing 200 "$PLATFORM" GET /settings
    holds ".values.specs.odd.description == $line and (.changes | length) == 1"
    bearing 200 "$PLATFORM" GET '/audit?last=1'
    holds ".events[0].reason == $json"
    run -0 as root stenant audit --last 1
    says '<script>'
    never_says $'\e'
    edits 200 "$PLATFORM" "$(to specs.odd "$(jq -cn '{description: ("é" * 200), cpus: 1}')")"
    holds '(.changes[0].summary | endswith("éé...")) and (.changes[0].details.value.description | length) == 200'
    edits 422 "$WATER" "$(to tenants.water.members.bob '{"email": "a@example.org\nBcc: b@example.org"}')"
    edits 422 "$WATER" "$(to 'tenants.water.members.bob,root' '"member"')"

    job=$(submit bob -J '<img src=x>' --wrap 'echo "<html><script>"')
    wait_until prints '<html><script>' job_output "$job"
    fetch() { as root curl -fsi -H "Authorization: Bearer $WATER" "http://127.0.0.1:6825/api/v1/jobs/$job$1"; }
    wait_until fetch ''
    run -0 fetch ''
    says '"name":"<img src=x>"' 'Content-Type: application/json' nosniff
    run -0 fetch /output
    says '"text":"<html><script>\n"' 'Content-Type: application/json' nosniff
    run -0 fetch /output/download
    says 'Content-Type: application/octet-stream' 'Content-Disposition: attachment' nosniff
}

@test "the seven examples can be made in the console, and a job mounts one" {
    bearing 200 "$PLATFORM" GET /settings
    holds '.examples | length == 7'
    edits 200 "$PLATFORM" \
        "$(jq -r '[.examples | to_entries[] | {action: "set", path: ["volume_templates", .key], value} | tojson] | join(",")' <<<"${lines[0]}")"
    edits 200 "$WATER" "$(to tenants.water.volumes.tmp '{"template": "job-tmp", "always": true}')"
    edits 422 "$WATER" "$(to tenants.water.volumes.data '{"template": "persistent", "always": true}')"
    says "cannot be 'always'"
    edits 422 "$PLATFORM" "$(to volume_templates.spy '{"type": "projection", "sources": ["/local/scratch/x"], "target": "/mnt/x"}')"
    says 'must lie apart from that of template' spy job-tmp
    await_policy
    prints /mnt/tmp as bob srun -Q sh -c 'findmnt -no TARGET "$TMPDIR"'

    ROOTS=/srv/tenants policy | put "$POLICY"
    run -1 as root stenant check
    says "its source '/local/scratch' must begin with one of volume_roots: /srv/tenants"
    bearing 200 "$WATER" GET /tenants/water/settings
    holds '.policy_fault != null'
    policy | put "$POLICY"
}

@test "not even root's login can edit its way to root" {
    local change
    edits 422 "$ROOT" "$(to volume_templates.etc '{"type": "projection", "sources": ["/etc/munge"], "target": "/mnt/x"}')"
    says 'must begin with one of volume_roots'
    for change in "$(to on_change '"/tmp/x"')" "$(to measure_storage '"/tmp/x"')" "$(to admins '["bob"]')" \
        "$(to exempt '[]')" "$(to volume_roots '["/"]')" "$(to rules '[]')" "$(to tenants.water.group '"root"')" \
        "$(to volume_templates.sets.source '"/etc"')" "$(to volume_templates '{}')"; do
        edits 422 "$ROOT" "$change"
        says 'can only be changed in the written policy'
    done
    for change in root slurm @root; do
        edits 403 "$ROOT" "$(to "tenants.water.members.$change" '"member"')"
        says 'only root, on the command line'
    done
    edits 403 "$WATER" "$(to tenants.water.members.donna '"member"')"
    says 'donna administers the platform'
    run -1 as alice stenant member add water slurm --reason trial
    run -0 as root stenant member add water slurm --dry-run
}

@test "a node's new owner takes effect at once, and no other node moves" {
    NODES=', n1: {owner: water}' policy | put "$POLICY"
    bearing 200 "$PLATFORM" GET '/settings?node=n1'
    holds '.node == {owner: "water", tags: {rack: "r1"}}'
    local change
    change=$(to nodes.n2 '{"owner": "fire", "tags": {"rack": "r2"}}')
    ALSO='"dry_run": true' edits 200 "$PLATFORM" "$change"
    says 'hand over node n2 from the shared nodes to tenant fire'
    never_says 'node n1'
    prints 'No reservations in the system' as root scontrol show reservation
    edits 200 "$PLATFORM" "$change"
    run -0 as root scontrol -o show reservation
    says Nodes=n2 Accounts=fire
    never_says n1
    no_node_drained

    edits 200 "$PLATFORM" "$(to nodes.n2 '{"owner": "water"}')"
    says 'from tenant fire to tenant water'
    bearing 200 "$WATER" GET /audit?event=node
    says 'node n2 passes from another owner to tenant water'
    never_says fire

    edits 200 "$PLATFORM" "$(to 'nodes.n[1-2]' '{"tags": {"rack": "r3"}}')"
    bearing 200 "$PLATFORM" GET '/settings?node=n2'
    holds '.node == {tags: {rack: "r3"}}'
    prints 'No reservations in the system' as root scontrol show reservation
    policy | put "$POLICY"
}

@test "clusters are added, titled and removed, but never so that apply would fail" {
    edits 422 "$PLATFORM" "$(to clusters.far '{}')"
    says 'this is cluster lab'
    edits 200 "$PLATFORM" "$(to clusters.lab '{"title": "The lab", "zone": "east"}')" "$(without remove 'nodes.n[1-2]')"
    edits 422 "$PLATFORM" "$(to clusters.far '{}')"
    says 'sacctmgr add cluster far'
    as root sacctmgr -i add cluster far
    edits 200 "$PLATFORM" "$(to clusters.far '{"zone": "west"}')"
    says "left for 'stenant apply'"
    bearing 200 "$PLATFORM" GET /settings
    holds '.values.clusters == {lab: {title: "The lab", zone: "east"}, far: {zone: "west"}} and .written.clusters == {}'
    edits 200 "$PLATFORM" "$(without remove clusters.far)"
    edits 200 "$PLATFORM" "$(without drop clusters)"
}
