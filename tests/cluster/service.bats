#!/usr/bin/env bats
# The service: who is calling, what they may see, and bad requests.

load common
load service

policy() {
    cat <<END
version: 1
admins: [donna]
specs:
  small: {cpus: 2, memory: 1G}
  furnace: {cpus: 4, memory: 1G}
tenants:
  water:
    members: {alice: admin, bob: ${1:-member}, erin: member}
    limits: {per_job: {gpus: 2}, specs: [small]}
  fire:
    members: {charlie: admin, erin: member}
    limits: {per_job: {gpus: 7}}
END
}

setup_file() {
    start_cluster --conf PrivateData=accounts,jobs,usage,users
    policy | install_policy
    start_service
}

report() {
    echo '{"cluster": "lab", "report": {"version": 1, "sequence": 1, "milliseconds": 1000, "gpus": [],
        "jobs": [{"id": 7, "millicpus": 1500, "memory_mib": 20}]}}'
}

@test "the service listens on loopback alone" {
    run as root ss -Hltn 'sport = 6825'
    equal "${#lines[@]}" 1
    says ' 127.0.0.1:6825 '
}

@test "munge says who is calling" {
    api_has erin /caller '.user == "erin" and (.platform_admin | not) and ([.tenants[].name] == ["water", "fire"])'
    api_has alice /caller '.tenants == [{name: "water", role: "admin"}]'
    api_has donna /caller '.platform_admin'
    api_has frank /caller '.tenants == [] and (.platform_admin | not)'
}

@test "a credential is good for one request" {
    local once
    once=$(credential bob GET /caller)
    run send "$once" GET /caller
    equal "${lines[-1]}" 200
    run send "$once" GET /caller
    equal "${lines[-1]}" 401
    says Replayed
}

@test "a credential is good only for the request that it names" {
    run send "$(credential root GET /caller)" GET /samples/n1
    says 401 'for another request'
    run send "$(credential root PUT /samples/n1 '{}')" PUT /samples/n1 "$(report)"
    says 401 'for another request'
    run send "$(as root munge -n --restrict-uid=0)" GET /caller
    says 401 'names no request'
}

@test "a credential must be for the service's user alone" {
    local seal
    seal=$(echo 'GET /api/v1/caller' | sha256sum)
    run send "$(as bob munge -s "${seal%% *}")" GET /caller
    says 401 'not restricted'
    run send "$(as bob munge --restrict-uid=alice -s "${seal%% *}")" GET /caller
    equal "${lines[-1]}" 401
    run send 'MUNGE:nonsense:' GET /caller
    equal "${lines[-1]}" 401
}

# One line for each route: its method, a path with what is required, who may call, and a body.
routes() {
    api root GET /openapi.json | jq -r '
        def example: {string: "water", integer: 1, boolean: true, array: []}[.type | strings] // {};
        .paths | to_entries[] | .key as $path | .value | to_entries[] | .value as $route
        | ($route.requestBody.content["application/json"].schema) as $body
        | [(.key | ascii_upcase),
           (reduce ($route.parameters[] | select(.required)) as $p ($path + "?";
               ($p.schema | example | tostring) as $value
               | if $p.in == "path" then sub("[{]\($p.name)[}]"; $value) else "\(.)\($p.name)=\($value)&" end)),
           $route["x-callers"],
           (select($body) | [$body.required[] | {(.): ($body.properties[.] | example)}] | add // {} | tojson)]
        | join(" ")'
}

@test "every route wants a credential, and refuses callers below its rank" {
    local method path callers user body count=0
    local -A shut_out=([root]='donna alice' ['platform-admins']='alice frank'
        ['tenant-admins']='bob charlie frank' [members]='charlie frank' [users]='')
    while read -r method path callers body; do
        count=$((count + 1))
        run send '' "$method" "$path" "$body" </dev/null
        equal "$method $path ${lines[-1]}" "$method $path 401"
        for user in ${shut_out[$callers]}; do
            answers 403 "$user" "$method" "$path" "$body" </dev/null
        done
    done < <(routes)
    ((count >= 4))
}

@test "only root's samples count" {
    answers 403 donna PUT /samples/n9 "$(report)"
    answers 403 slurm PUT /samples/n9 "$(report)"
    answers 404 root GET /samples/n9
    answers 200 root PUT /samples/n9 "$(report)"
    api_has donna /samples/n9 '.millicpus == 1500 and .memory_mib == 20'
}

@test "samples of another cluster or version are refused" {
    answers 409 root PUT /samples/n8 "$(report | jq -c '.cluster = "lab2"')"
    says 'cluster lab, not of lab2'
    answers 400 root PUT /samples/n8 "$(report | jq -c '.report.version = 2')"
    says 'version is not 1'
    answers 404 root GET /samples/n8
}

@test "a bad request is told what is wrong with it" {
    answers 404 bob GET /nothing
    answers 405 bob POST /caller
    answers 400 bob GET '/caller?colour=red'
    says "unknown parameter 'colour'"
    answers 400 root GET '/samples/n1?node=n2'
    says 'given twice'
    answers 400 root GET /samples/n%001
    answers 400 root GET /samples/n%ff
    answers 400 root PUT /samples/n1 '{"cluster": '
    says 'not a JSON object'
    answers 400 root PUT /samples/n1 '{"cluster": 1, "report": {}}'
    says 'cluster must be text'
    answers 400 root PUT /samples/n1 '{"report": {}}'
    says 'cluster is missing'
}

@test "an oversized request is cut off" {
    local url=http://127.0.0.1:6825/api/v1/samples/n1
    as root truncate -s 2M /tmp/large
    run as root curl -s -w '%{http_code}' -T /tmp/large \
        -H "Authorization: Munge $(credential root PUT /samples/n1)" $url
    says 413 'over 1 MiB'
    run as root curl -s -T /tmp/large -w '%{http_code}' -H 'Transfer-Encoding: chunked' -H Expect: \
        -H "Authorization: Munge $(credential root PUT /samples/n1)" $url
    equal "$output" 000
    run as root curl -s -w '%{http_code}' -H "X-Long: $(printf '%060000d' 0)" $url
    says 431
    api_has bob /caller .user
}

@test "a slow request is cut off, and holds nobody up" {
    as bob bash -c 'trap "" PIPE; exec 4<>/dev/tcp/127.0.0.1/6825; printf "GET /api/v1/caller HTTP/1.1\r\nX: " >&4
        for _ in {1..200}; do printf x >&4 || exit 0; sleep 0.2; done; exit 1' 3>&- 2>/dev/null &
    api_has bob /caller .user
    wait $!
}

@test "an edit counts at once, and a faulty one changes nothing" {
    policy admin | put "$POLICY"
    api_has bob /caller '.tenants[0].role == "admin"'
    echo 'tenants: [' | put "$POLICY"
    api_has bob /caller '.tenants[0].role == "admin"'
    log_has serve 'still serving the last good policy'
    run -1 as root stenant serve --listen 127.0.0.1:0
    says tenancy.yaml:
    policy | install_policy
}

@test "the service says why it cannot start" {
    run -2 as root stenant serve
    says 'cannot listen on 127.0.0.1:6825: Address already in use'
    for address in 127.0.0.1:99999 127.0.0.1:http '[::1' '' http://ctl:6825; do
        run -2 as root stenant serve --listen "$address"
        says 'is not an address to listen on'
    done
    run -2 as root stenant serve --tls-key /etc/hosts
    says 'go together'
    run -2 as root stenant serve --tls-key /etc/hosts --tls-cert /etc/hosts
    says 'not in PEM form'
}
