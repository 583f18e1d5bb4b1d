#!/usr/bin/env bats
# An apply that adds more users than one batch holds. The tests follow one such apply, in order.
# shellcheck disable=SC2154 # bats sets stderr

load common
load books

# With bob, 1100 people in two projects each: three batches. Their default lies to the right of the
# other in Slurm's tree, and so would be filled later.
setup_file() {
    start_cluster
    seq 1099 | awk '{print "u" $1 ":x:" 100000 + $1 ":100::/tmp:/bin/sh"}' |
        as root sh -c 'cat >>/etc/passwd'
    as root sacctmgr -iQ add account big GrpJobs=70
    apply_policy <<<'{version: 1, tenants: {old: {members: [bob]}}}'
    install_policy <<END
version: 1
tenants:
  big:
    members: [$(seq -s, -f 'u%g' 1099), bob]
    quota: {running_jobs: 7}
    limits: {per_user: {running_jobs: 2}}
    projects: {left: {}, right: {default: true}}
END
}

books_sql() { as root sqlite3 -cmd '.timeout 10000' "$BOOKS" "$1"; }

# How many users' associations the projects have with each MaxJobs.
limited() {
    as root sacctmgr -nP list associations account=left,right woplimits format=user,maxjobs |
        sed -n 's/^[^|]\+|/MaxJobs=/p' | sort | uniq -c | xargs
}

audited() { stenant audit --json --tenant big --event "$1" | jq '.events | length'; }

@test "a large apply that is killed leaves whole batches, with all their limits in force" {
    # It never gets to book the first users that Slurm has taken.
    books_sql "CREATE TRIGGER stall BEFORE INSERT ON applied WHEN NEW.key = 'lab/left/u1/' BEGIN
        SELECT count(*) FROM (WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n)
        SELECT i FROM n); END"
    as root sh -c 'echo $$ >/tmp/pid; exec stenant apply --prune --reason first' \
        >"$BATS_TEST_TMPDIR/printed" 2>&1 &
    wait_until -t 300 prints '1000 MaxJobs=2' limited
    as root pkill -KILL -F /tmp/pid
    wait $! || true
    books_sql 'DROP TRIGGER stall'

    run -0 cat "$BATS_TEST_TMPDIR/printed"
    says 'stenant: creating users: 90% done' 'stenant: adding users to accounts: 0 of 2200 done'
    prints 0 audited member.add
    prints 7 setting big '' grpjobs
    prints old default_account bob
    await_associations
    admitted u1
    job_has "$JOB" Account right
}

# Prints the id of MariaDB's thread that the trigger holds.
held_thread() {
    slurm_sql "SELECT id FROM information_schema.processlist WHERE state = 'User sleep'" | grep .
}

@test "the next apply carries on, and keeps what it has done when slurmdbd goes away" {
    slurm_sql "CREATE TRIGGER stall BEFORE INSERT ON lab_assoc_table FOR EACH ROW
        SET @slept = IF(NEW.user = 'bob', SLEEP(600), 0)"
    {
        wait_until -t 300 held_thread
        as root pkill -KILL -F /run/slurmdbd.pid
    } &
    run -2 --separate-stderr stenant apply --prune --reason second --json
    wait $!
    slurm_sql "KILL $(held_thread)" || true
    slurm_sql 'DROP TRIGGER stall'
    cluster start slurmdbd

    equal "$(jq -c '[.changes[].status] | unique' <<<"$output")" '["waiting"]'
    output=$stderr
    says '0 of 1200 done' '1000 of 1200 done' 'waits for the next tick'
    prints '2000 MaxJobs=2' limited
    prints 1000 audited member.add
}

@test "a tick finishes it, and all is as if it had never been interrupted" {
    run -0 stenant tick
    says '+ add user u1099 to left' '- remove tenant old'
    never_says 'adding users' 'add user u1 '
    prints 'No changes.' stenant plan --check
    prints '2200 MaxJobs=2' limited
    equal "$(as root sacctmgr -nP list users format=defaultaccount | grep -cx right)" 1100

    prints 1100 audited member.add
    prints 1100 audited association.add
    prints '2200|0' books_sql "SELECT sum(json_extract(record, '$.made')),
        sum(json_extract(record, '$.earlier') <> '{}') FROM applied WHERE key LIKE 'lab/%/_%/'"
    prints '{"GrpJobs":"70"}' books_sql \
        "SELECT json_extract(record, '$.earlier') FROM applied WHERE key = 'lab/big//'"

    await_associations
    for user in u1 u1099 bob; do
        job=$(submit $user)
        await_job "$job" RUNNING
        job_has "$job" Account right
    done
}
