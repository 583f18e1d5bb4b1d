# Runs tests and counts them, for tests/run and its like. TEST_JOBS files run at a time.

# tally_begin DIRECTORY: for the logs.
tally_begin() {
    export LOGS=$1
    rm -rf "$LOGS"
    mkdir -p "$LOGS"
}

# Prints "PASSED FAILED SKIPPED" for a TAP log. A test that never reported has failed, and so has
# a program that ended badly with no failure to show for it.
count() {
    awk -v status="$2" '
        /^1\.\.[0-9]+$/ { planned = substr($0, 4) + 0 }
        /^ok [0-9]+.*# skip/ { skipped++; next }
        /^ok [0-9]+/ { passed++ }
        /^not ok [0-9]+/ { failed++ }
        END {
            if (planned - passed - skipped > failed) failed = planned - passed - skipped
            if (!failed && (status || !(passed + skipped))) failed = 1
            print passed + 0, failed + 0, skipped + 0
        }' "$1"
}

# report NAME LOG STATUS [SECONDS]
report() {
    local passed failed skipped
    read -r passed failed skipped < <(count "$2" "$3")
    echo "$passed $failed $skipped $1" >>"$LOGS/counts"
    {
        flock 9
        printf '%-4s %s: %s of %s%s\n' "$( ((failed)) && echo FAIL || echo ok)" "$1" "$passed" \
            $((passed + failed + skipped)) "${4:+ in $4 s}"
        if ((failed)); then grep -avE '^ok [0-9]+' "$2" | head -n 300; fi
        grep -aE '^ok [0-9]+.*# skip' "$2" || true
    } 9>"$LOGS/lock"
}

run_file() {
    local log=$LOGS/${1//\//-}.log status=0
    timeout -k 10 "${FILE_SECONDS:-900}" bats --tap --print-output-on-failure "$1" >"$log" 2>&1 || status=$?
    report "$1" "$log" $status $SECONDS
}

# tally_units BUILD-DIRECTORY
tally_units() {
    local program programs status
    programs=$(make -s -C "$1" -j "$(nproc)" unit-tests)
    for program in $programs; do
        status=0
        CK_TAP_LOG_FILE_NAME=- UBSAN_OPTIONS=print_stacktrace=1 \
            make -s -C "$1" check-TESTS TESTS="$program" >/dev/null 2>&1 || status=$?
        report "$program" "$1/$program.log" $status
    done
}

# The bats files that are named on standard input.
tally_files() {
    export -f count report run_file
    xargs -n 1 -P "${TEST_JOBS:-$(($(nproc) < 4 ? 2 * $(nproc) : 8))}" bash -c 'run_file "$0"'
}

# Prints the sums, and fails if a test did.
tally_end() {
    awk '{ passed += $1; failed += $2; skipped += $3 }
        $2 { print "Failed: " $4 }
        END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped; exit failed > 0 }' \
        "$LOGS/counts"
}
