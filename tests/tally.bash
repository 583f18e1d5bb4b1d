# Runs tests and counts them, for tests/run and its like. TEST_JOBS files run at a time.

# tally_begin DIRECTORY: for the logs.
tally_begin() {
    export LOGS=$1
    rm -rf "$LOGS"
    mkdir -p "$LOGS"
    touch "$LOGS"/{counts,skips}
}

# Prints "PASSED FAILED SKIPPED" for a TAP log. A test that never reported has failed, and so has
# one that is skipped for no reason, and a program that ended badly with no failure to show for it.
count() {
    awk -v status="$2" '
        /^1\.\.[0-9]+$/ { planned = substr($0, 4) + 0 }
        /^ok [0-9]+.* # skip *$/ { failed++; next }
        /^ok [0-9]+.* # skip / { skipped++; next }
        /^ok [0-9]+/ { passed++ }
        /^not ok [0-9]+/ { failed++ }
        END {
            if (planned - passed - skipped > failed) failed = planned - passed - skipped
            if (!failed && (status || !(passed + skipped))) failed = 1
            print passed + 0, failed + 0, skipped + 0
        }' "$1"
}

# skips NAME LOG: a line for each test that was skipped.
skips() {
    awk -v name="$1" 'sub(/^ok [0-9]+ /, "") && match($0, / # skip( |$)/) {
        why = substr($0, RSTART + RLENGTH)
        print "Skipped: " name ": " substr($0, 1, RSTART - 1) " (" (why ? why : "for no reason, so it fails") ")"
    }' "$2"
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
        skips "$1" "$2" | tee -a "$LOGS/skips"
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
    [[ $programs ]] || { echo "$1 names no unit tests" >&2 && return 1; }
    for program in $programs; do
        status=0
        CK_TAP_LOG_FILE_NAME=- UBSAN_OPTIONS=print_stacktrace=1 \
            make -s -C "$1" check-TESTS TESTS="$program" >/dev/null 2>&1 || status=$?
        report "$program" "$1/$program.log" $status
    done
}

# The bats files that are named on standard input.
tally_files() {
    export -f count skips report run_file
    xargs -n 1 -P "${TEST_JOBS:-$(($(nproc) < 4 ? 2 * $(nproc) : 8))}" bash -c 'run_file "$0"'
}

# Names what was skipped or has failed, and prints the sums. Fails if a test did, or if none passed.
tally_end() {
    sort "$LOGS/skips"
    awk '{ passed += $1; failed += $2; skipped += $3 }
        $2 { print "Failed: " $4 }
        END {
            printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
            exit failed || !passed
        }' "$LOGS/counts"
}
