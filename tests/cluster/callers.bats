#!/usr/bin/env bats
# Every route with every kind of caller, by callers/table; and the API's description.

load common
load service

setup_file() {
    start_cluster --conf PrivateData=accounts,jobs,usage,users
    as root useradd -l -m gina
    apply_policy <<'END'
version: 1
admins: [donna]
prices: {currency: USD, per_hour: {cpus: 1}}
specs: {small: {cpus: 1}}
volume_templates:
  memory: {type: tmpfs, size: "${SIZE}", target: /dev/shm, variables: {SIZE: {default: 1G, max: 2G}}}
  oven: {type: tmpfs, size: 1G, target: /mnt/oven, title: Secret of fire, tenants: [fire]}
tenants:
  science: {members: {gina: admin}, quota: {cpus: 20}}
  ice: {parent: science, title: Secret of ice, projects: {floe: {title: Secret of ice, allocation: grant, su: 9}}}
  water:
    parent: science
    title: Secret of water
    members: {alice: admin, bob: member}
    quota: {cpus: 10}
    projects: {rain: {title: Secret of water}}
    volumes: {shm: {template: memory}}
  fire: {title: Secret of fire, members: {charlie: admin, erin: member}}
END
    as root stenant overlay set tenants water limits max_time 1d --reason 'Secret of water'
    as root stenant overlay set tenants fire limits max_time 1d --reason 'Secret of fire'
    HELD=$(submit bob --hold -J 'Secret of water')
    RUNNING=$(submit bob -J 'Secret of water' --wrap 'echo Secret of water; exec sleep 600')
    ROOTS=$(submit root --wrap 'echo Secret of root; exec sleep 600')
    submit erin --hold -J 'Secret of fire'
    wait_until prints 'Secret of water' job_output "$RUNNING"
    wait_until prints 'Secret of root' job_output "$ROOTS"
    as root sh -c "chown slurm $POLICY && chmod 600 $POLICY"
    start_service
    OVER=$(submit bob --hold) && as bob scancel "$OVER"
    as bob stenant request quota water cpus 12 --until 9d --reason 'Secret of water'
    as bob stenant request time water 2d --until 9d --reason 'Secret of water'
    as bob stenant request withdraw 2
    as erin stenant request time fire 2d --until 9d --reason 'Secret of fire'
    as root curl -fsS http://127.0.0.1:6825/api/v1/openapi.json >"$BATS_FILE_TMPDIR/openapi.json"
    export HELD OVER RUNNING ROOTS
}

teardown() { :; }

rows() { grep -v '^#' "$BATS_TEST_DIRNAME/callers/table"; }
described() { jq -er "$1" "$BATS_FILE_TMPDIR/openapi.json"; }

@test "each route has a row, and each row a route" {
    equal "$(rows | awk '{ print $2, $3 }' | sed 's/?.*//; s/{[^}]*}/{}/g' | sort -u)" \
        "$(described '.paths | to_entries[] | "\(.value | del(.servers) | keys[] | ascii_upcase) \(.key)"' |
            sed 's/{[^}]*}/{}/g' | sort)"
}

# seen_by USER...: the secrets in their answers.
seen_by() {
    local all
    all=$(as root sh -ec 'for user; do cat "/tmp/answers/$user"/*; done' - "$@") || return
    [[ $all ]] || fail "there are no answers for: $*" || return
    { grep -oE 'Secret of [a-z]+' <<<"$all" || true; } | sort -u | xargs
}

@test "each caller gets what the table says, and nothing of another tenant" {
    rows | sed "s/RUNNING/$RUNNING/; s/HELD/$HELD/; s/OVER/$OVER/; s/ROOTS/$ROOTS/" |
        prints '' as root "$BATS_TEST_DIRNAME/callers/run"
    prints '' seen_by nobody frank
    equal "$(seen_by erin charlie)" 'Secret of fire'
    equal "$(seen_by bob alice)" 'Secret of water'
    equal "$(seen_by gina)" 'Secret of ice Secret of water'
    equal "$(seen_by donna)" 'Secret of fire Secret of ice Secret of water'
}

@test "those answers are as the description says" {
    described '[.paths[] | del(.servers)[].responses["200"].content["application/json"] | values]
        | length > 0 and all(.schema["$ref"])'
    as root cat /tmp/answers/all.json >"$BATS_TEST_TMPDIR/all.json"
    conforms() { jq -nr --argjson api "$(described tojson)" -f "$BATS_TEST_DIRNAME/callers/conforms.jq"; }
    prints '' conforms <"$BATS_TEST_TMPDIR/all.json"
    prints 'get /jobs: the answer.jobs[].id is string, and not integer' \
        conforms < <(jq 'select(.answer.jobs and .path == "/jobs") | .answer.jobs[].id |= tostring' "$BATS_TEST_TMPDIR/all.json")
}

@test "the description is OpenAPI 3, with both ways to prove who is calling" {
    described '.openapi == "3.1.0" and (.components.securitySchemes | keys) == ["bearer", "munge"]'
    described '[.paths[] | del(.servers)[].operationId] | length > 0 and length == (unique | length)'
    described '. as $all | [.. | .["$ref"]? | strings] | length > 0 and all(. as $ref | $all | getpath($ref | split("/")[1:]))'
    described '[.paths | to_entries[] | [.key | scan("{(.*?)}")[]] as $names | .value | del(.servers)[]
        | [.parameters[]? | select(.in == "path" and .required).name] == $names] | length > 0 and all'
    described '.paths["/overlay"].post | .responses["409"] and .security == [{bearer: []}, {munge: []}]
        and .requestBody.content["application/json"].schema.properties.changes.items.required == ["action", "path"]'
    described '.paths["/samples/{node}"].put.security == [{munge: []}]'
}
