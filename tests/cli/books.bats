#!/usr/bin/env bats
# The books, and the options of the verbs that use them, with no daemon running.

load ../common

setup() {
    export SLURM_CONF=$BATS_TEST_TMPDIR/slurm.conf TZ=UTC
    STATE=$BATS_TEST_TMPDIR/state
    BOOKS=$STATE/tenancy/books.db
    mkdir -p "${BOOKS%/*}"
    printf '%s\n' ClusterName=lab SlurmctldHost=localhost "StateSaveLocation=$STATE" >"$SLURM_CONF"
    echo '{version: 1, tenants: {}}' >"$BATS_TEST_TMPDIR/tenancy.yaml"
    sqlite3 "$BOOKS" <"$BATS_TEST_DIRNAME/books-v1.sql"
}

ids() { stenant audit --json "$@" | jq -r '[.events[].id] | join(" ")'; }

@test "books of version 1 open, and audit filters them" {
    run -0 stenant audit
    says 'credit pilot with 25 SU' 'ticket 2' alice
    prints '1 2 3 4 5 6' ids --tenant WATER --actor alice
    prints '3 5 6' ids --event allocation
    prints '' ids --event alloc
    prints '4' ids --user bob --account pilot
    prints '5 6' ids --last 2
    prints '6' ids --since 2021-01-05
    prints '1 2 3 4 5' ids --until 2021-01-04
    prints '' ids --until '2021-01-04 09:59'
    prints '' ids --since '7 days'
}

@test "a time or a count that is none is refused" {
    for time in 2021-02-30 2021 2021-01 12:00 yesterday ''; do
        run -2 stenant audit --since "$time"
        says 'is not a time'
    done
    run -2 stenant audit --last few
    says 'is not a count'
}

@test "books of a later release, or damaged ones, are refused and left as they are" {
    sqlite3 "$BOOKS" 'PRAGMA user_version = 999'
    run -2 stenant tick
    says 'from a later release'
    echo 'these are not the books, though the file has their name' >"$BOOKS"
    run -2 stenant apply --reason x
    says 'cannot use the books' 'not a database'
    grep -q 'these are not' "$BOOKS"
}

@test "no link among the books is followed" {
    mv "$BOOKS" "$BATS_TEST_TMPDIR/elsewhere"
    ln -s "$BATS_TEST_TMPDIR/elsewhere" "$BOOKS"
    run -2 stenant tick
    says 'cannot write the books'
    run -2 stenant audit
}

@test "reading creates no books; off the controller, or without slurmdbd, it says so" {
    rm -r "${BOOKS%/*}"
    prints '' ids
    [[ ! -e ${BOOKS%/*} ]]
    run -2 stenant plan
    says 'this needs slurmdbd'
    rmdir "$STATE"
    run -2 stenant plan
    says 'run this on the controller'
}

@test "credit takes an amount as people write it, and no other" {
    for amount in 0 0.001 1,5 1e3 ten '' unlimited 1000000000001 99999999999999999999999; do
        run -2 stenant credit pilot "$amount" --reason x
        says 'is not a number of service units'
    done
    for amount in 1,000 +5 12.25 '500 SU'; do
        run -2 stenant credit pilot "$amount" --reason x
        says 'this needs slurmdbd'
    done
    run -2 stenant credit pilot 5 --reason "$(printf 'x%.0s' {1..1001})"
    says 'longer than 1000 bytes'
}
