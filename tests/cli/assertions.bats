#!/usr/bin/env bats
# The tests can fail: their helpers refuse missing data, and a skip is never a pass. shellcheck finds
# the `! command` that bats ignores, and the failure that `local name=$(command)` hides.

load ../common

setup() { cd "$TENANCY_SOURCE" || return; }

@test "two empty texts are not equal, and no output is searched for none" {
    run -1 equal '' ''
    run -1 prints_same '' true
    run -1 prints ''
    said() { output=$1 "${@:2}"; }
    said words says word
    run -1 said words says
    run -1 said words says word ''
    said words never_says other
    run -1 said words never_says
    run -1 said '' never_says other
}

@test "a command prints nothing only if all parts of its pipes succeed" {
    sorted() { "$@" | sort; }
    prints '' sorted true
    run -1 prints '' sorted false
    run -1 prints '' sorted echo word
}

@test "jq -e holds nothing true of no input" {
    prints 1 jq -er .a <<<'{"a": 1}'
    run -1 jq -e .a <<<'{"a": false}'
    run -1 jq -e '.a == null' </dev/null
    run -1 jq -r -e '.[]' <<<'[]'
}

# Each line of the tests that has a form which passes by mistake, with what to write in its place.
weak_lines() {
    awk 'function weak(advice) { print FILENAME ":" FNR ": " advice }
        /^@test / { in_test = 1 }
        /^[a-z_]*teardown\(\) \{$/ { in_teardown = 1 }
        /^}/ { in_test = in_teardown = 0 }
        in_teardown && checked { weak("in a teardown only the last command counts") }
        { checked = /^ *(says|equal|prints|job_has|nothing_left|no_|(faults|volumes)_teardown( |$))/ }
        { bare = $0; gsub(/\047[^\047]*\047|"[^"]*"|\[\[.*\]\]|\(\(.*\)\)/, "_", bare) }
        /prints "\$(\{?[A-Za-z_]+\}?" |\()/ && !/prints "\$\((printf|seq|echo|cksum) / { weak("use prints_same") }
        /(as|on_node) [^ ]+ jq -[a-z]*e/ && !/jq -[a-z]*s/ { weak("pipe the text to jq, out here") }
        /\[\[ \$\(.*\) != [^*]*\]\]$/ { weak("an empty text differs too") }
        /command -v .*\|\| skip/ { weak("use lacks_tool") }
        in_test && bare ~ /^ *(_|says|never_says|equal|prints|shows|wait_until|await_|job_has|admitted|refused).* && / &&
            bare !~ /\|\|/ { weak("put each check on its own line") }
        unchecked && /^ *(never_says |run )/ { weak("give the run above its status") }
        { unchecked = /^ *run [^-!]/ }' "$@"
}

@test "no test has a form that passes by mistake" {
    local files
    mapfile -t files < <(find tests -name '*.bats' -o -name '*.bash' | grep -vxF tests/cli/assertions.bats)
    ((${#files[@]} > 60))
    prints '' weak_lines "${files[@]}"

    printf '%s\n' '@test "weak" {' 'prints "$before" cat file' 'as root jq -e .ready file' \
        '[[ $(cat file) != 0 ]]' 'command -v tool || skip why' 'says one && says two' 'run cat file' \
        'never_says secret' '}' 'teardown() {' no_node_drained true '}' >"$BATS_TEST_TMPDIR/weak"
    equal "$(weak_lines "$BATS_TEST_TMPDIR/weak" | cut -d : -f 2 | xargs)" '2 3 4 5 6 8 12'
}

@test "each scenario of tests/console is played" {
    equal "$(sed -n 's/^ *browse //p' tests/cluster/console*.bats | sort)" \
        "$(grep -oP '^export async function \K\w+(?=\(visit\))' tests/console/*.js |
            sed -E 's|.*/(.*)\.js:|\1 |' | sort)"
}

# tally BODY...: runs a file with a test for each, as tests/run does.
tally() {
    local file=$BATS_TEST_TMPDIR/some.bats number=0 body
    echo "load $TENANCY_SOURCE/tests/common" >"$file"
    for body; do echo "@test \"test $((++number))\" { $body; }"; done >>"$file"
    env -i PATH="${PATH//$BATS_LIBEXEC:/}" TENANCY_NO_TOOLS="$TENANCY_NO_TOOLS" \
        bash -ec 'source "$0"; cd "$1"; tally_begin logs; tally_files <<<some.bats; tally_end' \
        "$TENANCY_SOURCE/tests/tally.bash" "$BATS_TEST_TMPDIR" 3>&-
}

@test "a skip is named at the end with its reason, and fails without one or without any pass" {
    TENANCY_NO_TOOLS=
    run -0 tally true 'skip "too early"'
    says $'Skipped: some.bats: test 2 (too early)\n1 passed, 0 failed, 1 skipped'
    run -1 tally true skip
    says 'test 2 (for no reason' '1 passed, 1 failed, 0 skipped'
    run -1 tally 'skip "too early"'
    says '0 passed, 0 failed, 1 skipped'
}

@test "a missing tool fails its test, but for --no-tools" {
    TENANCY_NO_TOOLS=
    run -1 tally true 'lacks_tool "no browser"'
    says 'no browser' '1 passed, 1 failed, 0 skipped'
    TENANCY_NO_TOOLS=yes
    run -0 tally true 'lacks_tool "no browser"'
    says 'test 2 (no browser)' '1 passed, 0 failed, 1 skipped'
}
