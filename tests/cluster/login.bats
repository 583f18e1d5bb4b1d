#!/usr/bin/env bats
# Links, sessions and tokens, and the console's files.

load common
load service

URL=http://127.0.0.1:6825
KEY=/var/spool/ctld/tenancy/login.key

policy() {
    echo "{version: 1, admins: [donna], tenants: {water: {members: {alice: ${1:-admin}, bob: member}}}}"
}

setup_file() {
    start_cluster --no-dbd
    policy | install_policy
    start_service
}

teardown() { [[ -n ${BATS_TEST_COMPLETED:-} ]] || as root tail "$SERVICE_LOG"; }

@test "a link begins one session, and is good for nothing else" {
    run -0 as bob stenant login
    [[ $output =~ ^$URL/#login=([A-Za-z0-9._-]+)$ ]]
    local secret=${BASH_REMATCH[1]} token
    bearing 401 "$secret" GET /caller
    bearing 200 "$secret" POST /session
    token=$(jq -r .token <<<"${lines[0]}")
    bearing 200 "$token" GET /caller
    says '"user":"bob"'
    bearing 401 "$secret" POST /session
    says 'the link has been used'
    run as root cat "$SERVICE_LOG"
    says 'for bob'
    never_says "${secret##*.}" "${token##*.}"
}

@test "of eight who open a link at once, one gets in" {
    run as root curl -s --parallel --parallel-immediate -X POST -w '%{stderr}%{http_code}\n' \
        -H "Authorization: Bearer $(link_secret bob)" \
        "$URL/api/v1/session"{,,,,,,,}
    equal "$(grep -c '"token"' <<<"$output")" 1
    equal "$(grep -c 'the link has been used' <<<"$output")" 7
}

base64url() { base64 -w0 | tr '+/' '-_' | tr -d =; }

# signed ALGORITHM DIGEST KEY-FILE CLAIMS: as the service signs, with the SHA-256 of the file's line.
signed() {
    local head key
    head=$(printf '{"alg":"%s","typ":"JWT"}' "$1" | base64url).$4
    key=$(as root cat "$3" | tr -d '\n' | sha256sum)
    echo "$head.$(printf %s "$head" | openssl dgst "-$2" -mac HMAC -macopt "hexkey:${key%% *}" -binary | base64url)"
}

@test "an unsigned, wrongly signed or altered token gets 401" {
    local token head claims signature none bad
    token=$(as bob stenant login --token)
    IFS=. read -r head claims signature <<<"$token"
    none=$(printf '{"alg":"none"}' | base64url)
    as root stenant init >/dev/null
    bearing 200 "$(signed HS256 sha256 $KEY "$claims")" GET /caller
    for bad in "$none.$claims." "$none.$claims.$signature" "$head.$claims." "$head.$claims" . .. x \
        "$head.$(as root stenant login --token | cut -d. -f2).$signature" \
        "$(signed HS256 sha256 /etc/slurm/tenancy.key "$claims")" \
        "$(signed HS512 sha512 $KEY "$claims")" "$(signed RS256 sha256 $KEY "$claims")"; do
        bearing 401 "$bad" GET /caller
        says 'not signed by this service'
    done
    prints '600 slurm' as root stat -c '%a %U' $KEY
}

@test "a token and a link expire" {
    local token secret
    secret=$(link_secret bob --lifetime 1s)
    token=$(as bob stenant login --token --lifetime 1s)
    wait_until bearing 401 "$token" GET /caller
    bearing 401 "$token" GET /caller
    says 'the login has expired'
    bearing 401 "$secret" POST /session
    says 'the link has expired'
}

@test "a lifetime has its maximum, and no login gets another" {
    run -1 as bob stenant login --token --lifetime 31d
    says 'from 1 second to 30 days'
    run -1 as bob stenant login --token --scope read --lifetime unlimited
    says '366 days'
    run -2 as bob stenant login --token --lifetime soon
    says "--lifetime: 'soon'"
    run -2 as root stenant login --user bob
    says 'only as yourself'
    answers 400 bob POST /logins '{"kind": "session"}'
    local token
    token=$(session bob)
    bearing 403 "$token" POST /logins '{"kind": "token"}'
    bearing 403 "$token" POST /session
}

@test "a token's scope holds" {
    local token
    token=$(as donna stenant login --token --scope read --lifetime 366d)
    bearing 200 "$token" GET /caller
    bearing 403 "$token" DELETE /logins
    says 'can only read'
    bearing 403 "$(as donna stenant login --token --scope metrics)" GET /caller
    says 'for /metrics alone'
}

@test "rights are looked up at each request" {
    local token
    token=$(session alice)
    bearing 200 "$token" GET /caller
    says '"role":"admin"'
    policy member | put "$POLICY"
    bearing 403 "$token" DELETE /tenants/water/members/bob '{"reason": "left"}'
    policy | put "$POLICY"
}

@test "a uid that is given out again inherits no login" {
    local token
    as root useradd -m -u 7001 gone
    token=$(as gone stenant login --token)
    bearing 200 "$token" GET /caller
    as root usermod -l newcomer gone
    bearing 401 "$token" GET /caller
    says 'is gone'
}

@test "logins are ended one by one, by user, or all" {
    local first second third id
    first=$(session alice) second=$(session alice) third=$(session bob)
    bearing 200 "$first" DELETE /session
    bearing 401 "$first" GET /caller
    says 'has been ended'
    bearing 200 "$second" GET /caller

    id=$(as alice stenant login --token --json | jq -r .id)
    run -0 as alice stenant login --list
    says "$id"
    never_says bob
    run -2 as bob stenant login --end "$id"
    says 'there is no login'
    run -1 as alice stenant login --end all --user bob
    run -1 as alice stenant login --list --everyone
    prints 'Ended 1 login.' as alice stenant login --end "$id"

    as donna stenant login --end all --user alice
    bearing 401 "$second" GET /caller
    bearing 200 "$third" GET /caller
    as donna stenant login --end all --everyone
    bearing 401 "$third" GET /caller
}

@test "a user has at most 100 logins" {
    as root bash -c 'cd /var/spool/ctld/tenancy/logins &&
        touch $(printf "$(id -u frank).4102444800.token.%032d " {1..100})'
    run -2 as frank stenant login
    says 'you have 100 logins'
    prints 'Ended 100 logins.' as frank stenant login --end all
}

@test "nothing that a browser sends unasked proves who is calling" {
    local token
    token=$(session alice)
    run as root curl -si -H "Authorization: Bearer $(link_secret alice)" -X POST $URL/api/v1/session
    says '200 OK'
    never_says Set-Cookie
    run as root curl -si -b "token=$token" -H 'Origin: http://127.0.0.1:8888' -d '{}' \
        "$URL/api/v1/overlay?access_token=$token"
    says '401 Unauthorized'
    # A page of another origin must ask before it may send an Authorization header.
    run as root curl -si -X OPTIONS -H 'Origin: http://127.0.0.1:8888' \
        -H 'Access-Control-Request-Headers: authorization' $URL/api/v1/overlay
    says '401 Unauthorized'
    never_says Access-Control-Allow
}

@test "the console's files are served with a strict policy, and no other file" {
    local console=/usr/local/share/slurm-tenancy/console path
    echo 'export {};' | put $console/sub/trial.js
    echo secret | put $console/../outside.js
    echo secret | put $console/.hidden.js
    run -0 as root curl -fsi "$URL/sub/trial.js?1"
    says 'export {};' 'Content-Type: text/javascript' "default-src 'self'" "frame-ancestors 'none'" \
        nosniff 'Referrer-Policy: no-referrer'
    run -0 as root curl -fsI $URL/chart.js
    for path in /../outside.js /%2e%2e/outside.js /sub/../../outside.js /.hidden.js /sub /none.js; do
        run as root curl -s --path-as-is -w '%{http_code}' "$URL$path"
        says 404 'the console has no file'
    done
}

@test "logins outlive a restart, a spent link stays spent, and --url names the console" {
    local spent fresh token
    spent=$(link_secret bob) fresh=$(link_secret bob)
    token=$(bear "$spent" POST /session | jq -rs '.[0].token')
    stop_service
    run -2 as root stenant serve --url hpc.example.org
    says 'write --url like'
    start_service --url https://hpc.example.org/console/
    bearing 200 "$token" GET /caller
    bearing 401 "$spent" POST /session
    bearing 200 "$fresh" POST /session
    run -0 as bob stenant login
    says 'https://hpc.example.org/console/#login='
}

@test "with a key that others can read, nobody logs in and munge still serves" {
    stop_service
    as root chmod 644 $KEY
    start_service
    log_has serve "nobody can log in: $KEY is open to other users"
    run -2 as bob stenant login
    says 'no key for logins'
    api_has bob /caller .user
}
