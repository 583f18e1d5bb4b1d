#!/usr/bin/env bats
# contrib/demo, on this build. It starts a cluster of its own.

load ../common

teardown() { exec 4>&-; }

# ask TOKEN METHOD PATH: from outside the cluster, as a browser would.
ask() { curl -fsS --noproxy '*' -X "$2" -H "Authorization: Bearer $1" "$url/api/v1$3"; }

@test "the demo admits and refuses what it says, offers a console and a shell, and leaves nothing" {
    local keys=$BATS_TEST_TMPDIR/keys screen=$BATS_TEST_TMPDIR/screen demo link url token name
    mkfifo "$keys"
    script -qec "$TENANCY_SOURCE/contrib/demo" /dev/null <"$keys" >"$screen" 3>&- &
    demo=$!
    exec 4>"$keys"
    wait_until -t 600 sh -c "grep -q 'Your turn' '$screen' || ! kill -0 $demo"
    run cat "$screen"
    says "No changes." "this job asks for 6 GPUs" "/mnt/tmp/result" "AssocGrpGRES" "No gaps." "Your turn"

    link=$(grep -aoEm 1 'http://127.0.0.1:[0-9]+/#login=[[:alnum:]._-]+' "$screen")
    url=${link%/#*}
    run -0 curl -fsS --noproxy '*' "$url/"
    says '<title>slurm-tenancy</title>'
    token=$(ask "${link#*=}" POST /session | jq -r .token)
    ask "$token" GET '/usage?period=30d&by=day' | jq -e '[.rows[] | select(.cost != "0.00")] | length > 20'
    ask "$token" GET /tenants/water | jq -e '.tenant.running_jobs > 0 and .projects[1].balance.used > 0'
    prints "127.0.0.1:${url##*:}" sh -c "ss -Hltn 'sport = ${url##*:}' | awk '{ print \$4 }'"

    echo 'su - bob -c "srun printenv SLURM_JOB_ACCOUNT" </dev/null | sed s/^/mine:/; echo "$0@$(hostname)"; exit' >&4
    wait "$demo"
    run cat "$screen"
    says mine:climate bash@ctl
    name=$(grep -aoE 'demo-[0-9]+' <<<"$output" | tail -n 1)
    [[ -n $name && ! -e /run/tenancy-cluster/$name ]]
    wait_until sh -c "! pgrep -f 'cluster as $name nobod[y]'"
}
