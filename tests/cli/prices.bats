#!/usr/bin/env bats
# The policy's `prices`.

load ../common

# check_prices YAML
check_prices() {
    printf 'version: 1\ntenants: {water: {}}\nprices: %s\n' "$1" >"$BATS_TEST_TMPDIR/tenancy.yaml"
    run stenant check "$BATS_TEST_TMPDIR/tenancy.yaml"
}

# faulty YAML TEXT...
faulty() {
    check_prices "$1"
    equal "$status" 1 && says "${@:2}"
}

@test "prices are decimal numbers, quoted or not" {
    check_prices '{currency: €, per_hour: {cpus: .02, memory: "0.000001", "gpus:1g.10gb+me": 1.2000000,
        gres/npu: 0}, per_month: {users: 5, service_accounts: " 1 "}}'
    equal "$status" 0
}

@test "a price that could be misread is a fault, and all are told at once" {
    faulty '{currency: USD, per_hour: {cpus: "1,20", memory: 0.0000001, gpus: -1, nodes: 1e3,
        gres/a: 99999999999999999999999}, per_month: {storage: {disk: $3}}}' \
        "tenancy.yaml:3:42: cpus: '1,20' is not a price" 'has more than six decimal places' \
        'is negative' "'1e3' is not a price" 'is too large' "storage/disk: '\$3' is not a price"
}

@test "prices need a currency and known keys, each once" {
    faulty '{per_hour: {cpus: 1}}' currency
    faulty '{currency: USD, per_hour: {cpu: 1}}' "did you mean 'cpus'"
    faulty '{currency: USD, per_hour: {"gpus:a b": 1}}' 'is not a resource'
    faulty '{currency: USD, per_hour: {"gpus:A100": 1, "gres/gpu:a100": 2}}' \
        "duplicate price of 'gpus:a100'"
}
