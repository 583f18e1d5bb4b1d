#!/usr/bin/env bats
# Invoices. Last month's jobs are written into slurmdbd's database.

load common
load books
load service
load history

LAST=$(date -ud "$(date -u +%Y-%m-15) -1 month" +%Y-%m)
at() { date -ud "$LAST-$1" +%s; }
invoice() { stenant invoice --json "$@"; }
total() { invoice "$@" | jq -r '.totals[].amount'; }

setup_file() {
    start_cluster
    apply_policy <<'END'
version: 1
timezone: UTC
admins: [frank]
qos: {debug: {max_time: 15m}}
defaults: {qos: [normal, debug]}
prices: {currency: EUR, per_hour: {gpus: 2, cpus: 0.01}, qos: {debug: 0.5}}
tenants:
  science: {title: Faculty of Science, members: {erin: admin}}
  water:
    parent: science
    members: {alice: admin, bob: member}
    prices: {per_hour: {gpus: 1.50}}
  earth: {parent: science, members: [donna]}
  fire: {members: {charlie: admin}}
END
    add_history <<END
1001 alice water gpu $(at '03 10:00') $(at '03 20:00') 4 1000 2 a100
1002 bob water gpu $(at '10 23:00') $(at '11 01:00') 1 1000 1 a100
1003 bob water gpu $(at '12 10:00') $(at '12 11:00') 2 1000 4 a100
1004 donna earth cpu $(at '05 10:00') $(at '05 10:20') 1 1000 0 none
1005 donna earth cpu $(at '06 10:00') $(at '06 10:20') 1 1000 0 none
1006 donna earth cpu $(at '07 10:00') $(at '07 10:20') 1 1000 0 none
1007 charlie fire gpu $(at '20 00:00') $(at '21 00:00') 8 1000 1 h100
END
    sql -e "update lab_job_table set id_qos = (select id from qos_table where name = 'debug') where id_job = 1003;
        update lab_job_table set job_name = '=HYPERLINK(\"x\"), \"y\"' where id_job = 1002"
    # In a month's first hour, the last one is still open.
    stenant_at '+2 hours' tick
    stenant tick
    start_service
}

@test "a tenant's invoice has its own prices and its QOS's factor" {
    run -0 stenant invoice water --period last-month
    says 'closed' 'Total: 36.43 EUR'
    grep -E 'gpus +22.00 +GPU-hours +1.50 +33.00' <<<"$output"
    grep -E 'gpus, QOS debug +4.00 +GPU-hours +0.75 +3.00' <<<"$output"
    prints invoice.close events --event invoice.close
}

@test "a department's has those below it, and jobs add up to the cent" {
    prints 36.44 total science --period "$LAST"
    invoice science --period "$LAST" --jobs | jq -e '[.lines[].job] == [1004, 1005, 1006, 1001, 1002, 1003]
        and ([.lines[].amount | tonumber * 100 | round] | add) == 3644'
    run -0 stenant invoice --period "$LAST"
    grep -E '^fire .* 49.92' <<<"$output"
    says 'Total: 86.36 EUR'
}

@test "a name stays text in a spreadsheet" {
    run -0 stenant invoice water --period "$LAST" --jobs --csv
    says "\"'=HYPERLINK(\"\"x\"\"), \"\"y\"\"\""
}

@test "only administrators see an invoice, each their own part" {
    api_has erin "/invoices?period=$LAST" '[.tenants[].tenant] | sort == ["earth", "science", "water"]'
    api_has alice "/invoices?period=$LAST" '.tenants == [{tenant: "water", department: null, amount: "36.43", currency: "EUR"}]'
    run ! as bob stenant invoice water
    run ! as charlie stenant invoice water
    run ! as alice stenant invoice correct --reason mine -- water -30
}

@test "a closed month never changes: a late record, a correction or a new price is in the next" {
    before=$(invoice water --period "$LAST" --jobs | jq -c .lines)
    stenant backup /root/before.db
    add_history <<<"1008 bob water gpu $(at '25 10:00') $(at '25 12:00') 1 1000 3 a100"
    as root sed -i 's/gpus: 1.50/gpus: 9/' "$POLICY"
    await_policy
    stenant tick --since "$LAST-01"
    run -0 as frank stenant invoice correct --reason '=a node failed' -- water -1.25
    prints_same "$before" eval "invoice water --period $LAST --jobs | jq -c .lines"
    run -0 stenant invoice water
    says "gpus, late for $LAST" 'correction: =a node failed' 'Total: 7.77 EUR'
    invoice water --jobs | jq -e '[.lines[] | [.job, .amount]] == [[1008, "9.02"], [null, "-1.25"]]'
    stenant invoice water --csv | grep -F ',-1.25,'
    stenant audit --json --event invoice.correct | jq -e '.events[0].actor == "frank"'
    stenant tick --since "$LAST-01"
    prints 7.77 total water
}

@test "older books that are restored keep the invoices, and charge nothing twice" {
    add_history <<<"1009 bob water gpu $(at '25 14:00') $(at '25 15:00') 1 1000 0 none"
    stenant restore /root/before.db --reason test
    stenant apply --reason test
    stenant tick --since "$LAST-01"
    prints 36.43 total water --period "$LAST"
    prints 7.78 total water
}

@test "a real job is on this month's, and invoices are there while slurmdbd is away" {
    job=$(submit charlie -G 8 --wrap 'sleep 2')
    await_job "$job" COMPLETED
    wait_until prints COMPLETED as root sacct -nXP -j "$job" -o state
    amount=$(as root sacct -nXP -j "$job" -o elapsedraw | awk '{ printf "%.2f", $1 * 8 * 2 / 3600 }')
    [[ $amount != 0.00 ]]
    wait_until eval "stenant tick && invoice fire --jobs | jq -e '.lines[0] | .job == $job and .amount == \"$amount\"'"
    cluster stop slurmdbd
    prints 49.92 total fire --period "$LAST"
    cluster start slurmdbd
}

@test "what is no period or amount is refused" {
    run -2 stenant invoice water --period week
    says 'whole months'
    run -2 stenant invoice correct water 1.234 --reason x
    says 'not an amount in EUR'
    run -2 stenant invoice correct water 5
    says reason
}
