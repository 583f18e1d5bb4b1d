#!/usr/bin/env bats
# A kill at steps of each changing verb, and slurmdbd away for each: after one tick, the policy, the
# books, the audit trail and Slurm agree. The work is in kills/run.
# KILL_POINTS=all tries every step, and KILL_SEED picks others.

load common

CASES=(apply prune add remove set unset drop node credit tick)

kills() { as root "$TENANCY_SOURCE/tests/cluster/kills/run" "$@"; }

setup_file() {
    start_cluster
    put_library /var/tmp/kills/steps.so kills/steps.c
    kills setup
    await_policy
    await_associations
    submit bob --begin=now+1day
}

# The waiting job stays for all tests.
teardown() { [[ -n ${BATS_TEST_COMPLETED:-} ]] || cluster logs 8; }

# survives CASE...
survives() {
    local case
    for case; do
        run kills kill "$case" "${KILL_SEED:-1}" "${KILL_POINTS:-4}"
        ((status == 0)) || fail "$output"
        echo "# $case: ${lines[-1]}" >&3
    done
}

@test "apply and apply --prune survive a kill" { survives apply prune; }

@test "member add and member remove survive a kill" { survives add remove; }

@test "overlay set, remove and drop survive a kill" { survives set unset drop; }

@test "a node's hand-over survives a kill" { survives node; }

@test "credit and tick survive a kill" { survives credit tick; }

controller_has_caught_up() { as root sdiag | grep -q 'DBD Agent queue size: 0'; }

@test "with slurmdbd away each says that it waits, and the first tick afterwards finishes it" {
    for case in "${CASES[@]}"; do
        kills before "$case"
        cluster stop slurmdbd
        run -0 kills away "$case"
        says 'cannot reach slurmdbd'
        [[ $case == tick ]] || says '(waiting)'
        cluster start slurmdbd
        wait_until controller_has_caught_up
        kills after "$case"
    done
}
