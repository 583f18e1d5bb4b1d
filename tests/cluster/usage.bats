#!/usr/bin/env bats
# Metering and stenant usage, with sacct as the judge. Past days are written into slurmdbd's database.

load common
load service
load history

policy() {
    cat <<END
version: 1
timezone: Europe/Berlin
admins: [frank]
${*:-prices: $PRICES}
volume_templates:
  home: {type: bind, source: "/srv/\${TENANT}/\${USER}", target: /mnt/home, metered_as: disk}
  shelf: {type: bind, source: /srv/shelf, target: /mnt/shelf, metered_as: disk}
tenants:
  water:
    members: {"@water": member, alice: admin, erin: {service_account: true}}
    projects: {climate: {default: true}, ocean: {members: [alice]}}
    volumes: {home: {template: home}, shelf: {template: shelf}}
  fire:
    members: [charlie, erin]
    volumes: {shelf: {template: shelf}}
END
}

berlin() { TZ=Europe/Berlin date "$@"; }
day() { date -ud "$1 ${2:-0} days" +%F; }

# The two latest days, over a week ago, on which Berlin's clocks changed.
changes() {
    local year month sunday
    for year in $(($(date +%Y) - 2)) $(($(date +%Y) - 1)) "$(date +%Y)"; do
        for month in 03 10; do
            sunday=$(day "$year-$month-31" "-$(date -ud "$year-$month-31" +%w)")
            [[ ! $sunday < $(day now -10) ]] || echo "$sunday"
        done
    done | tail -n 2
}

# Jobs of up to two days around that day, every fifth one requeued.
jobs_around() {
    berlin -d "$1" +%s | awk '{
        srand(6)
        split("alice climate,alice ocean,bob climate,erin climate,erin fire,charlie fire", who, ",")
        for (i = 0; i < 50; i++) {
            start = $1 - 2 * 86400 + int(rand() * 4 * 86400)
            for (run = i % 5 ? 1 : 2; run; run--) {
                end = start + 1 + int(rand() ^ 3 * 2 * 86400)
                print 1000 + $1 / 3600 + i, who[1 + i % 6], i % 3 ? "cpu" : "gpu", start, end,
                    1 + int(rand() * 32), 1 + int(rand() * 99999), int(rand() * 3), i % 2 ? "a100" : "h100"
                start = end + 130
            }
        }
    }'
}

setup_file() {
    export PRICES='{currency: USD, per_hour: {cpus: 0.1, gpus: 1, "gpus:h100": 2.505},
        per_month: {users: 31, storage: {disk: 1000}}}'
    TODAY=$(berlin +%F)
    read -r FIRST SECOND < <(changes | xargs)
    export TODAY FIRST SECOND
    start_cluster --conf PrivateData=accounts,jobs,usage,users
    policy | apply_policy
    {
        jobs_around "$FIRST"
        jobs_around "$SECOND"
        echo "900 charlie fire long $(berlin -d "$(day "$FIRST" -1) 12:00" +%s) 0 1 1 0 -"
    } | add_history
    as root sh -c 'mkdir -p /srv/water/bob /srv/shelf; head -c 5130K /dev/urandom >/srv/water/bob/a
        ln /srv/water/bob/a /srv/water/bob/b; ln -s /usr /srv/water/bob/c'
    as root stenant tick --since "$(day "$FIRST" -3)" 2>"$BATS_FILE_TMPDIR/tick"
    start_service
}

setup() {
    [[ $(berlin -d '3 minutes' +%F) == "$TODAY" ]] || skip "midnight has come in Berlin"
}

# usage USER FILTER OPTION...
usage() {
    local report
    report=$(as "$1" stenant usage --json "${@:3}") && jq -erc "$2" <<<"$report"
}

# used USER OPTION...: the total, which must have CPU time in it.
used() { usage "$1" '.total | select(any(.categories[]; .category == "cpus" and .counted > 0))' "${@:2}"; }

# figure CATEGORY FIELD OPTION...
figure() { usage root ".total.categories[] | select(.category == \"$1\") | .$2" "${@:3}"; }

# As if the last tick had been so many seconds earlier.
age_books() {
    as root sqlite3 /var/spool/ctld/tenancy/books.db \
        "update memo set value = json_object('until', value ->> 'until' - $1) where name = 'metered'"
}

# agree BY SACCT-FIELD FROM TO
agree() {
    local expected
    expected=$(by_sacct "$2" "$3" "$(day "$4" 1)")
    (($(wc -l <<<"$expected") > 10)) || fail "sacct knows too little: $expected" || return
    equal "$(as root stenant usage --json --by "$1" --from "$3" --to "$4" | counted)" "$expected"
}

@test "totals equal sacct's, with jobs over the period's edges, requeued or still running" {
    local change
    for change in "$FIRST" "$SECOND"; do
        agree user User "$change" "$change"
        agree project Account "$(day "$change" -1)" "$(day "$change" 1)"
        agree partition Partition "$(day "$change" 1)" "$(day "$change" 8)"
    done
}

@test "the days on which the clocks change have 23 and 25 hours" {
    equal "$(for change in "$FIRST" "$SECOND" "$(day "$SECOND" 1)"; do
        figure run_time usage --partition long --period "$change"
    done | sort | xargs)" '23 24 25'
    equal "$(as root env TZ=Asia/Tokyo stenant usage --json --period "$SECOND" | jq -c .total)" \
        "$(used root --period "$SECOND")"
}

@test "real jobs count up to now as in sacct: ended, requeued and running" {
    local ended requeued report until
    ended=$(submit bob -c2 --mem=3G --wrap 'sleep 2')
    requeued=$(submit alice -A ocean --gres=gpu:h100:2)
    submit charlie -p gpu --gres=gpu:a100:1 -c3
    await_job "$ended" COMPLETED
    as root scontrol requeue "$requeued"
    await_job "$requeued" PENDING
    wait_until prints $'3\t2' sql -e \
        'select count(*), sum(time_end > 0) from lab_job_table where id_job < 900 and time_start and time_eligible'
    as root stenant tick
    report=$(as root stenant usage --json --by user --period today)
    until=$(berlin -d "@$(jq .as_of <<<"$report")" +%FT%T)
    # sacct adds a second to an end that is the present one.
    is_past() { (($(date +%s) > $1)); }
    wait_until is_past "$(jq .as_of <<<"$report")"
    run -0 by_sacct User "$TODAY" "$until"
    says 'bob cpus' 'charlie gpus:a100'
    equal "$(counted <<<"$report")" "$output"
    equal "$(jq -r '.total.categories[0] | "\(.category) \(.usage)"' <<<"$report")" 'jobs 3'
}

@test "a period stands beside the one before it, with the trend, and over time" {
    local before now
    before=$(figure cpus usage --period "$SECOND")
    now=$(figure cpus usage --period "$(day "$SECOND" 1)")
    jq -en "$before > 0 and $now > 0"
    equal "$(figure cpus previous_usage --period "$(day "$SECOND" 1)")" "$before"
    equal "$(figure cpus usage_trend --period "$(day "$SECOND" 1)")" \
        "$(jq -n "($now / $before * 1000 | round) - 1000 | . / 10")"
    equal "$(usage root '[.rows[] | [.name, .categories[0].usage, .categories[0].previous_usage]]' --by day \
        --partition long --category cpus --from "$(day "$SECOND" 3)" --to "$(day "$SECOND" 4)")" \
        "[[\"$(day "$SECOND" 3)\",24,24],[\"$(day "$SECOND" 4)\",24,24]]"
    run -0 as root stenant usage --partition long --period "$(day "$SECOND" 2)"
    says "beside $(day "$SECOND" 1) to" 'cpus      CPU-hours   24.00   24.00  +0.0%'
}

@test "cost is exact, with a GPU type's price in place of that of all GPUs" {
    local cents
    cents=$(by_sacct Cluster "$SECOND" "$(day "$SECOND" 1)" | awk '{ seconds[$2] = $3 } END {
        mills = seconds["cpus"] * 100 + seconds["gpus:a100"] * 1000 + seconds["gpus:h100"] * 2505
        print int((mills + 18000) / 36000) }')
    ((cents > 10000))
    equal "$(usage root '.total.cost | tojson' --period "$SECOND")" "\"${cents%??}.${cents: -2}\""
    run -0 as root stenant usage --cost --by tenant --period "$SECOND"
    says 'in USD' " ${cents%??}.${cents: -2} "
}

@test "members and storage are metered by the day, and a shared directory is nobody's" {
    local days
    days=$(day "${TODAY%-*}-01 1 month" -1) days=${days##*-}
    equal "$(usage root '[.rows[] | [.name, (.categories[] | select(.unit | test("months")) | .category, .counted)]]' \
        --by tenant --period today)" '[["fire","users",2],["water","users",2,"service_accounts",1,"storage/disk",6]]'
    equal "$(figure users cost --period today --tenant fire)" "$(awk "BEGIN { printf \"%.2f\", 62 / $days }")"
    equal "$(figure storage/disk counted --period today --user bob)" 6
    equal "$(as bob stenant tenants water --json | jq -c '[.volumes[] | [.name, .stored_mib]]')" \
        '[["home",6],["shelf",null]]'
    grep -q "/srv/shelf is not metered, since it is not one tenant's alone" "$BATS_FILE_TMPDIR/tick"
}

@test "a site's own program measures storage; where it fails, the last size stands" {
    put /usr/local/bin/size 755 <<'END'
#!/bin/sh
[ "$1" != /srv/water/bob ] || exit 1
[ "$TENANCY_TENANT $TENANCY_USER $TENANCY_METERED_AS" = 'water alice disk' ] && echo 2147483648 || echo 0
END
    policy 'measure_storage: /usr/local/bin/size' | install_policy
    run -1 as root stenant tick --since "$TODAY"
    says 'cannot measure /srv/water/bob: /usr/local/bin/size failed; its last size stands'
    equal "$(figure storage/disk counted --period today)" 2054
    # Once a day is enough.
    as root stenant tick
}

@test "without prices no cost is shown; a new price changes today and no past day" {
    local cost
    policy '# no prices' | put "$POLICY"
    run -0 as root stenant usage --json --by tenant
    never_says cost currency
    run -2 as root stenant usage --cost
    says 'the policy has no prices'
    policy | put "$POLICY"
    cost=$(usage root '.total.cost | select(tonumber > 0)' --from "$SECOND" --to "$(day "$TODAY" -1)")
    policy 'prices: {currency: USD, per_hour: {cpus: 3600}}' | put "$POLICY"
    as root stenant tick --since "$(day "$TODAY" -2)"
    prints_same "$cost" usage root .total.cost --from "$SECOND" --to "$(day "$TODAY" -1)"
    prints true usage root '.total.categories[] | select(.category == "cpus")
        | .counted > 0 and .cost == "\(.counted).00"' --period today
    policy 'prices: {currency: EUR, per_hour: {cpus: 1}}' | put "$POLICY"
    run -0 as root stenant usage --cost --period "$SECOND"
    says 'the cost leaves out 2 days priced in another currency'
    policy | install_policy
}

@test "days that had no prices cost nothing, and the report says so" {
    as root sqlite3 /var/spool/ctld/tenancy/books.db \
        "update day set prices = 'null' where day = unixepoch('$FIRST') / 86400"
    run -0 as root stenant usage --cost --period "$FIRST"
    says 'the cost leaves out 1 day for which there were no prices' ' -100.0%'
}

@test "each caller sees their own, their tenant's totals, or the tenant that they administer" {
    local period=(--from "$FIRST" --to "$(day "$SECOND" 2)") names='[.rows[].name] | join(" ")'
    prints_same "$(used root --tenant water "${period[@]}")" used bob "${period[@]}"
    prints water usage bob "$names" --by tenant "${period[@]}"
    prints 'fire water' usage erin "$names" --by tenant "${period[@]}"
    prints bob usage bob "$names" --by user "${period[@]}"
    prints climate usage bob "$names" --by project "${period[@]}"
    prints '[]' usage bob .total.categories --project ocean "${period[@]}"
    prints 'alice bob erin' usage alice "$names" --by user "${period[@]}"
    prints water usage alice "$names" --by tenant --user erin "${period[@]}"
    prints '[]' usage alice .total.categories --project fire "${period[@]}"
    prints '[]' usage donna .total.categories "${period[@]}"
    prints 'alice bob charlie erin' usage frank "$names" --by user "${period[@]}"
    run -1 as bob stenant usage --user alice
    says 'only an administrator of their tenant'
    run -1 as alice stenant usage --tenant fire
    says 'you belong to no tenant called fire'
}

@test "a wrong period or grouping is refused by name" {
    run -2 as bob stenant usage --period fortnight
    says 'unknown period; write today'
    run -2 as bob stenant usage --from 2026-02-30
    says 'a date of the calendar'
    run -2 as bob stenant usage --by colour
    says "not by 'colour'"
    run -2 as root stenant tick --since yesterday
    says '--since takes a day'
}

@test "with no tick for a while a report catches up by itself, and a closed runaway stops counting" {
    sql -e 'update lab_job_table set time_end = time_start, state = 3 where id_job = 900'
    echo "901 bob climate =1+1 $(($(date +%s) - 2)) $(($(date +%s) - 1)) 7 1 0 -" | add_history
    age_books 61
    run -0 as bob stenant usage --csv --by partition --category cpus --period today
    says 'partition,category,part_of,unit,usage,previous_usage,usage_trend' \
        "\"'=1+1\",cpus,,CPU-hours,0.001944,0.000000,"
    prints '[]' usage root .total.categories --partition long --period today
    prints '[["jobs",1]]' usage root '[.total.categories[] | select(.usage > 0) | [.category, .usage]]' \
        --partition long --from "$(day "$FIRST" -2)" --to "$TODAY"
}

@test "a project that leaves the policy stays in its tenant's past" {
    local total
    total=$(used root --tenant water --period "$SECOND")
    policy | sed 's/, ocean: {members: \[alice\]}//' | apply_policy
    as root stenant tick --since "$(day "$SECOND" -1)"
    prints_same "$total" used root --tenant water --period "$SECOND"
}

@test "without slurmdbd a report says how old it is" {
    cluster stop slurmdbd
    age_books 600
    run -0 as root stenant usage
    says 'the books are 10 minutes behind' CPU-hours
}
