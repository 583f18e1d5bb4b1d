#!/usr/bin/env bats
# The JSON Schema and tenancy.yaml(5), against the loader's tables.

load ../common

SCHEMA=$TENANCY_SOURCE/etc/tenancy.schema.json

# validate <YAML
validate() {
    yq . >"$BATS_TEST_TMPDIR/policy.json" &&
        /usr/bin/jsonschema -i "$BATS_TEST_TMPDIR/policy.json" "$SCHEMA"
}

@test "the shipped schema is current" {
    stenant check --schema | cmp - "$SCHEMA" ||
        fail 'run: stenant check --schema >etc/tenancy.schema.json'
}

@test "a validator accepts the examples, and every recipe" {
    validate <"$TENANCY_SOURCE/etc/tenancy.yaml.example"
    validate <"$TENANCY_SOURCE/tests/cli/policies/version-1.yaml"
    { printf 'version: 1\ntenants: {}\n' && cat "$TENANCY_SOURCE/etc/tenancy.d/volume-templates.yaml"; } | validate
    prints 7 jq '.volume_templates | length' "$BATS_TEST_TMPDIR/policy.json"
    { printf 'version: 1\ntenants: {}\nrules:\n' &&
        sed -n '/^rules:/,/^[`t]/{/^ /p}' "$TENANCY_SOURCE/docs/from-lua.md"; } | validate
    (($(jq '.rules | length' "$BATS_TEST_TMPDIR/policy.json") > 40))
}

@test "a validator refuses what the loader refuses" {
    for slip in s/max_time/max_tiem/ 's/^mode: enforce/mode: on/' '/^version/d' \
        's/max_priority: 8/max_priority: 10/' 's/kinds: .batch/&es/' 's/when: {gpus/when: {gpu/'; do
        sed "$slip" "$TENANCY_SOURCE/etc/tenancy.yaml.example" >"$BATS_TEST_TMPDIR/slip.yaml"
        run -1 validate <"$BATS_TEST_TMPDIR/slip.yaml"
        never_says Traceback
        run -1 stenant check "$BATS_TEST_TMPDIR/slip.yaml"
    done
}

@test "the manual names every key" {
    mapfile -t keys < <(jq -r '[.. | .properties? | objects | keys[]] | unique[]' "$SCHEMA")
    ((${#keys[@]} > 80))
    for key in "${keys[@]}"; do
        grep -qF "*$key*" "$TENANCY_SOURCE/man/tenancy.yaml.5.scd" || fail "not in the manual: $key"
    done
}
