#!/usr/bin/env bats
# What commit 51f191a stored opens whole: see stored/README.md. In order.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load volumes/common
load books
load history
load unlisted
load stored/site

OLD=$BATS_TEST_DIRNAME/stored/51f191a
STORE=/var/spool/ctld/tenancy

# The verbs run just after the last tick that the books know.
back_then() { stenant_at '2021-02-03 12:00:20' "$@"; }

setup_file() {
    start_cluster
    make_site
    cluster stop slurmctld
    cluster restart slurmdbd
    as root sacctmgr -iQ load "$OLD/associations" >/dev/null 2>&1
    # sacctmgr loads it in small letters.
    slurm_sql "UPDATE acct_table SET description = 'Water Lab' WHERE name = 'water'"
    as root sh -ec 'cd "$0"; cp -r etc/tenancy.yaml etc/tenancy.d /etc/slurm; cat etc/tenancy.key >/etc/slurm/tenancy.key
        rm -rf "$1"; cp -r state "$1"; sqlite3 "$1/books.db" <books.sql; sqlite3 /root/old.db <books.sql
        chown -R slurm: "$1"' "$OLD" "$STORE"
    as root gcc -shared -fPIC -I"${TENANCY_SLURM:-/usr}/include" -o /usr/local/lib/entry.so "$FIXTURES/entry.c"
    as root sh -c 'echo required /usr/local/lib/entry.so >>/etc/slurm/plugstack.conf'
}

teardown() { [[ -n ${BATS_TEST_COMPLETED:-} ]] || cluster logs 12; }

@test "the plugin's stored policy, names and balances hold while the files are faulty and the directory is down" {
    local digest
    digest=$(stenant check --json | jq -e .digest)
    as root sh -ec 'mv /etc/slurm/tenancy.d/templates.yaml /root; touch /etc/unlisted/down'
    put "$POLICY" <<<'version: ['
    cluster start slurmctld
    wait_until plugin_status '.ready and .names.failures > 0 and .balances.as_of'
    plugin_status ".policy | .stored and .digest == $digest"
    prints '{"as_of":1612353600,"trouble":null}' plugin_status '.balances | tojson'

    refused 'tenant water allows 4 per job' ben -A pilot -t 1 -G5
    refused 'role admin in tenant water allows 6 per job' emil -A pilot -t 1 -G7
    refused 'over the 1 day allowed in tenant water' ben -A pilot -t 25:00:00
    refused 'No mining here. (rule no-mining)' cleo -J mining
    refused 'robot is not a member of tenant fire' robot -A furnace
    refused 'it must be a size up to 8G' ben -A pilot -t 1 --volume=shm,SIZE=9G
    admitted cleo -C rack=r2
    job_has "$JOB" ExcNodeList n1
    run -1 as root setpriv --reuid 6005 --regid 100 --clear-groups sbatch -H -D /tmp -G4 --wrap true
    says 'tenant earth allows 3 per job'
    refused 'could cost 500 SU; account pilot has 486.50 SU left' ben -A pilot -c 25 -t 20:00:00
    admitted ben -A pilot -c 24 -t 20:00:00
    cancel_jobs

    as root sh -ec 'mv /root/templates.yaml /etc/slurm/tenancy.d; rm /etc/unlisted/down'
    install_policy <"$OLD/etc/tenancy.yaml"
}

@test "the stored facts have the nodes and the partitions" {
    put /root/tests.yaml <<'END'
- {user: cleo, sbatch: --exclusive -w n1, expect: refused, says: 8 GPUs}
- {user: ada, sbatch: -A pilot --exclusive -N2 -t 1, expect: refused, says: 64 CPUs}
- {user: cleo, sbatch: --gres=gpu:h100:1 -p gpu, expect: admitted}
- {user: cleo, sbatch: --gres=gpu:v100:1, expect: refused, says: no node has a GPU of type v100}
- {user: ada, sbatch: -A pilot -p nosuch, expect: refused, says: there is no partition nosuch}
END
    run -0 stenant test --facts "$OLD/state/facts.json" /root/tests.yaml
    says '5 passed, 0 failed'
}

# departures ASKED: where today's answer lacks something of the old one. It may have more fields, and
# a digest is good only within one release.
departures() {
    local words
    read -ra words <<<"$1"
    back_then "${words[@]}" --json | jq -rn --arg asked "$1" --slurpfile all "$OLD/answers.jsonl" '
        input as $now | $all[] | select(.asked == $asked).answer | del(.digest) | path(..) as $path
        | [getpath($path), ($now | getpath($path))]
        | map(if type == "array" then {items: length} elif type == "object" then {} else . end)
        | select(.[0] != .[1]) | "\($path): \(.[0] | tojson) is now \(.[1] | tojson)"'
}

@test "of the policy, the overlay and the books, each verb says all that it said then" {
    local asked questions
    mapfile -t questions < <(jq -r .asked "$OLD/answers.jsonl")
    equal "${#questions[@]}" 11
    for asked in "${questions[@]}"; do prints '' departures "$asked"; done
}

@test "the audit trail has each field of each event" {
    run -0 --separate-stderr back_then audit --json
    prints 40 jq '.events | length' <<<"$output"
    equal "$(jq -S .events <<<"$output")" \
        "$(as root sqlite3 -json /root/old.db 'SELECT * FROM event' | jq -S 'map(.details |= fromjson)')"
    prints 'ada: Zoë'\''s "new" student' jq -r '.events[31] | "\(.actor): \(.reason)"' <<<"$output"
}

@test "bringing the books up to date keeps each row" {
    local table tables columns
    back_then backup /root/new.db
    (($(as root sqlite3 "$BOOKS" 'PRAGMA user_version') > 1))
    tables=$(as root sqlite3 /root/old.db "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence'")
    equal "$(wc -l <<<"$tables")" 14
    for table in $tables; do
        columns=$(as root sqlite3 /root/old.db "SELECT group_concat(name) FROM pragma_table_info('$table')")
        prints '' as root sqlite3 "$BOOKS" "ATTACH '/root/old.db' AS old" \
            "SELECT * FROM old.$table EXCEPT SELECT $columns FROM main.$table"
    done
    prints ok as root sqlite3 "$BOOKS" 'PRAGMA integrity_check'
    prints 2 as root sqlite3 "$BOOKS" 'SELECT sum(gpus) FROM job'
}

# metered CATEGORY: in the three days, by project.
metered() {
    stenant_at '2021-02-03 15:00:20' usage --json --by project --from 2021-02-01 --to 2021-02-03 |
        jq -r "[.rows[] | \"\(.name) \(.categories[] | select(.category == \"$1\").usage)\"] | join(\", \")"
}

@test "a tick goes on from the books: it ends a job that ran, and repeats no grant, credit or event" {
    # Robot's job has run for four hours in the books, and ends after six.
    sed '/^905 /s/ 0 / 1612360800 /' "$OLD/past-jobs" | add_history
    stenant_at '2021-02-03 15:00' tick
    prints 'climate 100, furnace 32, pilot 36' metered cpus
    prints $(((3000 + 100 - 80 - 20) * 3600)) left climate
    prints $(((2000 + 100 - 20) * 3600)) left climate-hi
    prints $(((500 - 5 - 30 - 6) * 3600 + 255 * 360)) left pilot
    prints '40 typing slip' as root jq -r 'select(.id <= 40) | "\(.id) \(.reason)"' /var/tmp/events
    prints books.backup events --since 2021-02-03
}

@test "apply knows what was applied: it only joins per_user over accounts, and closes a former member's further" {
    local licences left_over='- remove user robot from furnace (needs --prune)'
    printf -v licences '+ add the licence for per_user running_jobs of %s in all of water: Count=5\n' ada robot emil ben
    prints "$licences"$'~ change user robot in furnace: GrpJobs none -> 0\n'"$left_over" \
        stenant_at '2021-02-03 15:01' apply --reason upgrade
    prints_same "$left_over" stenant_at '2021-02-03 15:01' plan
}

# queued NAME USER SBATCH-OPTION...: prints the id of a held job with that entry and that stamp.
queued() {
    local entry job
    entry=$(<"$OLD/jobs/$1.entry")
    printf %s "${entry#*=}" | put /srv/entry
    job=$(as "$2" env "ENTRY_NAME=${entry%%=*}" ENTRY_FILE=/srv/entry sbatch --parsable --hold -t 5 -J "$1" "${@:3}") &&
        wait_until as root scontrol update job "$job" "AdminComment=$(<"$OLD/jobs/$1.stamp")" && echo "$job"
}

job_named() { as root squeue -hn "$1" -o %i; }

@test "the stamps of jobs that wait through the upgrade are read" {
    cluster conf JobSubmitPlugins=
    put /srv/look 755 <<'END'
#!/bin/sh
echo "$TMPDIR $(stat -c '%U %a' /mnt/tmp): $WHO"
df --output=size -k /dev/shm | tail -n 1 | xargs
stat -c '%U %G %a' /mnt/cache
cat /mnt/config/setting /mnt/config/token /mnt/in/here/hello /mnt/sets/arguments
for at in /mnt/config /mnt/in/here; do findmnt -no VFS-OPTIONS $at | tr , '\n' | grep -xE 'r[ow]|noexec' | xargs; done
END
    queued volumes ben -A pilot -w n1 /srv/look
    queued tasks cleo -n2 --wrap true
    queued components cleo --wrap true
    cluster conf JobSubmitPlugins=tenancy
    await_policy
    run -0 --separate-stderr stenant jobs --json
    prints $'components admin interactive null\ntasks admin batch null\nvolumes member batch small' \
        jq -r '.jobs | sort_by(.name)[] | "\(.name) \(.role) \(.kind) \(.spec)"' <<<"$output"
}

# denied TEXT JOB-NAME USER CHANGE. The reason is read from the log, which 22.05 has too.
denied() {
    ! as "$3" scontrol update job "$(job_named "$2")" "$4" && log_has slurmctld "$1"
}

# Slurm takes no update while it gives a job its place in slurmdbd, so these are repeated.
@test "TENANCY_JOB still tells an update a job's tasks per GPU, its kind, and that it is a component" {
    wait_until denied '4 GPUs (8 tasks, 2 per GPU)' tasks cleo NumTasks=8
    wait_until as cleo scontrol update job "$(job_named tasks)" Partition=gpu
    wait_until denied 'allows no interactive jobs' components cleo Partition=gpu
    wait_until denied 'heterogeneous job are judged together' components cleo NumTasks=2
}

@test "a node mounts each volume of the signed plan" {
    JOB=$(job_named volumes)
    wait_until as ben scontrol release "$JOB"
    finish "$JOB" COMPLETED
    equal "$output" "/mnt/tmp ben 700: ben of water, job $JOB on n1: 100% Zoë
2048
ben rivers 2770
setting
secret
data
127.0.0.1:/export/genes retry=0,vers=4.2,fg,nosuid,nodev
ro
ro noexec"
    nothing_left
}
