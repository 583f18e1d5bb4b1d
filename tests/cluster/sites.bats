#!/usr/bin/env bats
# A site as the judge: on generated sites, Slurm's answers are the same with and without us.
# SITES and SITE_SEED choose the run.

load common

SITE=$TENANCY_SOURCE/tests/cluster/sites/site
JOBS=40

setup_file() {
    start_cluster --conf 'PartitionName=brief Nodes=n[1-2] DefaultTime=20 MaxTime=2-0'
    as root sh -c 'echo Parameters=PreserveCaseUser >>/etc/slurm/slurmdbd.conf
        useradd -l --badname Bob.K; useradd -l --badname o=dd'
    cluster restart slurmdbd
    as root sacctmgr -iQ add qos part
    cluster conf 'PartitionName=special Nodes=n[1-2] MaxTime=7-0 QOS=part'
}

teardown() {
    [[ $BATS_TEST_COMPLETED ]] || { echo "site $seed:" && cat "$BATS_TEST_TMPDIR/site"; }
}

# plugins LIST: restarts slurmctld with these, which also has it read all of the accounting anew.
plugins() {
    as root sed -i -e "1i ${1:+JobSubmitPlugins=$1} #" -e /^JobSubmitPlugins=/d /etc/slurm/slurm.conf
    cluster restart slurmctld
    [[ ! $1 ]] || await_policy
}

dump() {
    as root sh -ec 'rm -f /tmp/dump; sacctmgr -Q dump lab file=/tmp/dump >/dev/null 2>&1
        sort /tmp/dump; sacctmgr -nP show qos'
}

answers() { as root "$SITE" ask "$1" $JOBS "${@:2}"; }

# Slurm takes a job that is over a limit, and lets it wait for ever, unless its QOS says otherwise.
strict_answers() {
    local lax
    lax=$(as root sacctmgr -nP show qos format=name,flags | grep -v DenyOnLimit | cut -d '|' -f 1 | paste -sd ,)
    as root sacctmgr -iQ modify qos "$lax" set Flags+=DenyOnLimit >/dev/null
    await_associations
    answers "$1" each
    as root sacctmgr -iQ modify qos "$lax" set Flags-=DenyOnLimit >/dev/null
}

# compare BEFORE STRICT AFTER: prints each difference, and adds to the tally. Only a job that could
# never have started may fare otherwise: one that Slurm refuses when it is strict, one that it gave
# more time than any partition allows, and one whose user may run no job at all. And a job is spared
# the count of queued jobs in a partition that is taken off it.
compare() {
    paste -d '\t' <(echo "$1") <(echo "$2") <(echo "$3") | awk -F '\t' -v tally="$BATS_TEST_TMPDIR/tally" '
        function answer(line) { sub(/.* => /, "", line); sub(/ # .*/, "", line); return line }
        answer($1) == answer($3) { print (answer($1) == "refused" ? "refused" : "taken") >>tally; next }
        answer($2) == "refused" && answer($1) != "refused" { print "doomed" >>tally; next }
        $1 ~ /--partition=[a-z]*,/ && $1 ~ /=> refused.*SubmitJob/ && answer($2) != "refused" { print "spared" >>tally; next }
        answer($1) ~ /[|]10-00:00:00$/ && answer($3) ~ /[|][27]-00:00:00$/ { print "doomed" >>tally; next }
        $3 ~ /allows 0 per user at one time|is 0 for all its jobs/ && $3 ~ /1 running job/ { print "doomed" >>tally; next }
        { print "before: " $1 "\nafter:  " $3 }'
}

# Raises or lifts each limit.
LOOSER='walk(if type == "object" then with_entries(
        if .key == "max_time" then .value = "20d"
        elif .key == "cpus" or .key == "running_jobs" then .value = .value * 2 + 1
        elif .key == "gpus" then .value = "unlimited" else . end) else . end)'

judge() {
    local dumped before strict after imported differences
    as root "$SITE" make "$1" >"$BATS_TEST_TMPDIR/site"
    plugins ''
    dumped=$(dump)
    before=$(answers "$1")
    strict=$(strict_answers "$1")
    equal "$(wc -l <<<"$before") $(wc -l <<<"$strict")" "$JOBS $JOBS"

    imported=$(as root stenant import --json 2>/dev/null | jq .policy)
    as root sh -c "stenant import 2>/dev/null >$POLICY"
    plugins tenancy
    run -0 --separate-stderr as root stenant apply --reason adoption
    equal "$output" 'No changes.'
    after=$(answers "$1")
    equal "$(wc -l <<<"$after")" $JOBS
    differences=$(compare "$before" "$strict" "$after")
    [[ ! $differences ]] || printf '%s\n' "site $1:" "$differences" "$(<"$BATS_TEST_TMPDIR/site")" >>"$BATS_TEST_TMPDIR/found"

    jq "$LOOSER" <<<"$imported" | put "$POLICY"
    run as root stenant apply --reason looser
    ((status < 2))
    jq '.mode = "warn"' <<<"$imported" | put "$POLICY"
    run -0 as root stenant apply --reason 'backing out'
    diff <(echo "$dumped") <(dump)
    put "$POLICY" <<<'{version: 1, mode: warn, outsiders: allow, tenants: {}}'
    run -0 as root stenant apply --prune --reason 'backing out'
    diff <(echo "$dumped") <(dump)
    wait_until as root "$SITE" remove "$1"
}

@test "adopting a site changes none of Slurm's answers, and backing out none of its settings" {
    for ((seed = ${SITE_SEED:-1}; seed < ${SITE_SEED:-1} + ${SITES:-3}; seed++)); do
        judge $seed
    done
    [[ ! -e $BATS_TEST_TMPDIR/found ]] || fail "$(<"$BATS_TEST_TMPDIR/found")"
    run -0 sh -c "sort '$BATS_TEST_TMPDIR/tally' | uniq -c | xargs"
    echo "# $output" >&3
    says ' refused' ' taken'
}
