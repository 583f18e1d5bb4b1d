# Helpers for all shell tests. `load ../common` in tests/cli; tests/cluster/common.bash loads it too.
# TENANCY_BUILD is the build directory, and TENANCY_STAGE what its `make install` made.
# shellcheck disable=SC2154 # bats sets status and output

bats_require_minimum_version 1.5.0

TENANCY_SOURCE=$(realpath "${BASH_SOURCE[0]%/*}/..")
: "${TENANCY_BUILD:=$TENANCY_SOURCE/build}" "${TENANCY_STAGE:=$TENANCY_BUILD/stage}"
export TENANCY_SOURCE TENANCY_BUILD TENANCY_STAGE PATH=$TENANCY_BUILD:$PATH

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# equal ACTUAL EXPECTED: never of two empty texts, which is what two commands that failed would give.
equal() {
    [[ $2 ]] || fail "there is nothing to compare with; got: $1" || return
    [[ $1 == "$2" ]] || fail "expected: $2" "but got:  $1"
}

# Every text holds the empty one, and a loop over no texts looks at nothing.
are_texts() {
    local text
    for text in "${@:-}"; do
        [[ $text ]] || fail "there is no text to look for in: $output" || return
    done
}

# says TEXT...: the output of the last `run` holds each text.
says() {
    local text
    are_texts "$@" || return
    for text; do
        [[ $output == *"$text"* ]] || fail "expected: $text" "in: $output" || return
    done
}

# never_says TEXT...: there is output, and it holds none of them.
never_says() {
    local text
    are_texts "$@" || return
    [[ $output ]] || fail "there is no output to search for: $*" || return
    for text; do
        [[ $output != *"$text"* ]] || fail "did not expect: $text" "in: $output" || return
    done
}

# prints TEXT COMMAND...: the command succeeds, and prints exactly that. For the text '', all parts of
# its pipes must succeed.
prints() {
    local printed
    (($# > 1)) || fail "prints needs a text and a command: $*" || return
    if [[ $1 ]]; then
        prints_same "$@"
    else
        printed=$(set -o pipefail && "${@:2}") || return
        [[ -z $printed ]] || fail "expected nothing, but got: $printed"
    fi
}

# prints_same TEXT COMMAND...: for a text that another command gave, which must not be empty.
prints_same() {
    local printed
    printed=$("${@:2}") && equal "$printed" "$1"
}

# With -e it fails on an empty input, as jq itself does only since 1.7.
jq() {
    local printed status=0
    if [[ ! " $* " =~ \ -[a-zA-Z]*e[a-zA-Z]*\  ]]; then
        command jq "$@"
        return
    fi
    printed=$(command jq "$@") || status=$?
    [[ $printed ]] || fail "no result from: jq $*" || return
    printf '%s\n' "$printed"
    return $status
}

# lacks_tool REASON: fails the test, or skips it under `tests/run --no-tools`.
lacks_tool() {
    [[ ${TENANCY_NO_TOOLS:-} ]] || fail "$1" 'With TENANCY_NO_TOOLS=yes this test is skipped.' || return
    skip "$1"
}

# wait_until [-t SECONDS] COMMAND...: tries until it succeeds, for PATIENCE_SECONDS or a minute.
wait_until() {
    local end=$((SECONDS + ${PATIENCE_SECONDS:-60})) last pause=0.05
    if [[ $1 == -t ]]; then
        end=$((SECONDS + $2))
        shift 2
    fi
    until last=$("$@" 2>&1); do
        ((SECONDS <= end)) || fail "gave up waiting for: $*" "$last" || return
        sleep $pause
        pause=0.2
    done
}
