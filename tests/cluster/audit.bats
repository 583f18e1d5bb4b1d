#!/usr/bin/env bats
# The audit trail and on_change, and an apply that is interrupted.

load common
load books

setup_file() { start_cluster; }

teardown() {
    release_slurmdbd
    cluster_teardown
    start_afresh
}

# Makes slurmdbd wait in the middle of any change.
hold_slurmdbd() {
    as root sh -c 'mariadb slurm_acct_db -e "LOCK TABLES txn_table WRITE; DO SLEEP(600)" \
        >/dev/null 2>&1 &'
    wait_until query_runs 'DO SLEEP'
}

query_runs() { [[ -n $(slurm_sql "SELECT id FROM information_schema.processlist WHERE info LIKE '$1%'") ]]; }

release_slurmdbd() {
    local id
    for id in $(slurm_sql "SELECT id FROM information_schema.processlist WHERE info LIKE 'DO SLEEP%'"); do
        slurm_sql "KILL $id"
    done
}

# start_apply NAME: in the background, with /tmp/NAME.pid, .out and, at its end, .status.
start_apply() {
    as root sh -c '(stenant apply --reason "$0" >"/tmp/$0.out" 2>&1 & echo $! >"/tmp/$0.pid"
        wait $!; echo $? >"/tmp/$0.status") >/dev/null 2>&1 &' "$1"
}

# stuck_apply NAME TENANT: an apply of a new tenant, which waits for slurmdbd.
stuck_apply() {
    put "$POLICY" <<<"{version: 1, tenants: {$2: {members: [alice, bob], quota: {gpus: 2}}}}"
    hold_slurmdbd
    start_apply "$1"
    wait_until query_runs 'insert into txn_table'
}

kill_by_file() { as root sh -c 'kill -KILL "$(cat "$0")"' "$1"; }

reasons() { stenant audit --json "$@" | jq -r '[.events[].reason] | join(" ")'; }

@test "each change is audited with who, what, when and why, in the books and in syslog" {
    put "$POLICY" <<<'{version: 1, tenants: {water: {members: [bob], quota: {gpus: 2}}, fire: {members: [donna]}}}'
    reason=$'ticket "7"; it\'s %s\n\e[2Jforged'
    before=$(date +%s)
    # A syslog socket of our own, in a /dev that only this command sees.
    as root env SUDO_USER=alice unshare -m sh -ec '
        mount -t tmpfs dev /dev; mknod -m 666 /dev/null c 1 3
        socat -u UNIX-RECV:/dev/log CREATE:/tmp/syslog &
        until test -S /dev/log; do sleep 0.05; done
        stenant apply --reason "$0"
        for _ in $(seq 100); do grep -q donna /tmp/syslog && grep -q bob /tmp/syslog && break; sleep 0.1; done
        kill $!' "$reason"

    run -0 stenant audit --json --tenant water --event tenant.add
    equal "$(jq -c '.events[] | [.actor, .run_as, .command, .account, .details.settings]' <<<"$output")" \
        '["alice","root","apply","water",{"GrpTRES:gres/gpu":{"from":null,"to":"2"}}]'
    equal "$(jq -r '.events[0].reason' <<<"$output")" "$reason"
    (($(jq '.events[0].time' <<<"$output") >= before))
    run -0 as root cat /tmp/syslog
    says '"actor":"alice"' '"summary":"add user bob to water' 'it'\''s %s\n\u001B[2Jforged'
    equal "$(grep -o '<85>' <<<"$output" | wc -l)" 4
    run -0 stenant audit
    equal "${#lines[@]}" 5
    never_says $'\e'

    prints 'member.add' events --user donna
    prints 'member.add member.add' events --event member --actor alice --since 1h
    prints '' events --actor bob
    prints '' events --until 2020-01-01
    prints '' events --tenant "' OR 1=1 --"
    run -2 as bob stenant audit
    says 'the service does not answer'
}

@test "on_change gets each event, in order; one that fails is tried again by the next tick" {
    put /etc/slurm/hook 755 <<'END'
#!/bin/sh
test ! -e /tmp/broken || exit 3
stenant tick </dev/null && cat >>/tmp/events
END
    put "$POLICY" <<'END'
version: 1
on_change: /etc/slurm/hook
tenants:
  air:
    members: {bob: {role: admin, email: bob@example.org}}
    projects: {breeze: {allocation: grant, su: 10, starts: 2021-01-01}}
END
    as root touch /tmp/broken
    run -1 stenant_at '2021-06-01 12:00' apply --reason hooks
    says '+ add tenant air' '/etc/slurm/hook exited with 3' 'the next tick tries again'
    prints bob users_of breeze
    run -1 stenant_at '2021-12-15 12:00' tick
    as root rm /tmp/broken
    as root chmod o+w /etc/slurm/hook
    run -1 stenant tick
    says 'anyone can change /etc/slurm/hook'
    as root chmod o-w /etc/slurm/hook
    stenant tick
    stenant tick
    prints_same "$(events --tenant air)" as root jq -rs 'map(.event) | join(" ")' /tmp/events
    prints 'allocation.set allocation.start allocation.expiring allocation.expire' \
        events --tenant air --event allocation
    prints '[1,"hooks","bob","admin","bob@example.org"]' as root jq -c \
        'select(.event == "member.add") | [.version, .reason, .user, .details.role, .details.email]' \
        /tmp/events
}

@test "two applies do not interleave" {
    stuck_apply one earth
    put "$POLICY" <<<'{version: 1, tenants: {earth: {members: [alice, bob], quota: {gpus: 3}}}}'
    start_apply two
    wait_until as root grep -q 'waiting for another stenant' /tmp/two.out
    release_slurmdbd
    wait_until prints $'0\n0' as root cat /tmp/one.status /tmp/two.status
    prints 'one one one two' reasons --tenant earth
    prints 'gres/gpu=3' setting earth '' grptres
}

@test "an apply killed before slurmdbd commits leaves nothing, and the next does the work" {
    stuck_apply early metal
    kill_by_file /tmp/early.pid
    release_slurmdbd
    stenant apply --reason next
    prints 'next next next' reasons --tenant metal
    prints 'alice bob' users_of metal
    prints 'No changes.' stenant plan
}

@test "an apply killed after slurmdbd commits is audited by the next, with its own reason" {
    stuck_apply late wood
    as root sh -c 'sqlite3 "$0" "BEGIN IMMEDIATE" ".system touch /tmp/held" \
        ".system while test -e /tmp/held; do sleep 0.1; done" >/dev/null 2>&1 &' "$BOOKS"
    wait_until as root test -e /tmp/held
    release_slurmdbd
    wait_until prints 'alice bob' users_of wood
    kill_by_file /tmp/late.pid
    prints '' reasons --tenant wood
    as root rm /tmp/held

    # The limit is known to be ours, though the policy has moved on.
    put "$POLICY" <<<'{version: 1, tenants: {wood: {members: [alice, bob]}}}'
    stenant apply --reason next
    prints 'late late late next' reasons --tenant wood
    prints '' setting wood '' grptres
}

@test "an apply that loses slurmdbd says so, and the next one replaces it" {
    stuck_apply lost stone
    kill_by_file /run/slurmdbd.pid
    release_slurmdbd
    wait_until prints 2 as root cat /tmp/lost.status
    run -0 as root cat /tmp/lost.out
    says 'waits for the next tick'
    run -2 stenant plan
    says 'cannot reach slurmdbd'
    cluster start slurmdbd
    stenant apply --reason next
    prints 'next next next' reasons --tenant stone
    prints 'No changes.' stenant plan
}

@test "books of version 1 keep their terms, credits and usage" {
    as root sh -c 'rm "$0" && sqlite3 "$0" <"$1"' "$BOOKS" "$TENANCY_SOURCE/tests/cli/books-v1.sql"
    put "$POLICY" <<'END'
version: 1
timezone: UTC
tenants:
  water:
    members: ["@water"]
    projects: {pilot: {allocation: grant, su: 100, lasts: 2 months, members: [bob]}}
END
    run -0 stenant_at '2021-01-06 12:00' apply --reason restored
    never_says allocation
    prints $(((100 + 25 - 8) * 3600)) left pilot
}
