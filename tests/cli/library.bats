#!/usr/bin/env bats
# The public interface, as installed.

load judging

setup_file() {
    LIBRARY=$(find "$TENANCY_STAGE" -name libtenancy.so)
    HEADER=$(find "$TENANCY_STAGE" -name tenancy.h)
    export LIBRARY HEADER PROGRAM=$BATS_FILE_TMPDIR/library
    cc -std=c99 -pedantic -Wall -Werror -I"${HEADER%/*}" -o "$PROGRAM" "$BATS_TEST_DIRNAME/library.c" \
        -L"${LIBRARY%/*}" -Wl,-rpath,"${LIBRARY%/*}" -ltenancy
}

@test "a program gets verdicts, which outlive the policy" {
    prints 'account water' "$PROGRAM" tenancy.yaml someone g-water -G2
    run -1 "$PROGRAM" tenancy.yaml u-bob none -G3 -t 90
    says '3 GPUs' '1 hour 30 minutes'
    run -2 "$PROGRAM" tenancy.yaml u-bob none --gups
    says 'unknown option --gups'
}

@test "a faulty or missing policy gives its faults, and no verdict" {
    echo 'mdoe: warn' >>tenancy.yaml
    run -2 "$PROGRAM" tenancy.yaml u-bob none
    says "tenancy.yaml:18:1: unknown key 'mdoe'"
    run -2 "$PROGRAM" nosuch.yaml u-bob none
    says 'nosuch.yaml' 'No such file'
}

@test "TENANCY_1 has the functions of release 0.1, and every other name is private" {
    exported=$(nm -D --defined-only "$LIBRARY" | awk '$2 != "A" && $3 !~ /^tenancy_.*@@TENANCY_PRIVATE$/ {print $3}')
    equal "$(LC_ALL=C sort <<<"$exported" | xargs)" "$(printf 'tenancy_%s@@TENANCY_1\n' answer_account answer_free \
        answer_message answer_result close judge open open_fault | xargs)"
}
