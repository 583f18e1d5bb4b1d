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

# equal ACTUAL EXPECTED
equal() {
    [[ $1 == "$2" ]] || fail "expected: $2" "but got:  $1"
}

# says TEXT...: the output of the last `run` holds each text.
says() {
    local text
    for text; do
        [[ $output == *"$text"* ]] || fail "expected: $text" "in: $output" || return
    done
}

never_says() {
    local text
    for text; do
        [[ $output != *"$text"* ]] || fail "did not expect: $text" "in: $output" || return
    done
}

# prints TEXT COMMAND...: the command succeeds, and prints exactly that.
prints() {
    local printed
    printed=$("${@:2}") && equal "$printed" "$1"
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
