#!/usr/bin/env bats
# The API's description, from which the console's types are made.

load ../common

@test "serve --openapi prints the description, with no Slurm and no policy" {
    SLURM_CONF=$BATS_TEST_TMPDIR/none run -0 stenant-serve serve --openapi
    jq -e '.openapi == "3.1.0" and .paths["/me"].get' <<<"$output"

    run -0 jq -rf "$TENANCY_SOURCE/console/answers.jq" <<<"$output"
    says 'export type Amount = number | string;' 'export type Entries = { [key: string]: Value };' \
        '  partitions: Array<string> | null;' '  policy_fault?: string;'
}
