#!/usr/bin/env bats
# stenant init and doctor where there is no Slurm.

load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export SLURM_CONF=$PWD/slurm.conf
}

@test "init writes a policy that passes the check, and a private key" {
    run -0 stenant init
    says "Created $PWD/tenancy.yaml" "Created $PWD/tenancy.key" JobSubmitPlugins=tenancy
    prints $'600 tenancy.key\n644 tenancy.yaml' stat -c '%a %n' -- *
    run -0 stenant check
}

@test "the starter policy's example passes the check too" {
    stenant init
    sed -i -E '/^tenants/d; s/^#(tenants|  )/\1/' tenancy.yaml
    run -0 stenant check
    says "1 tenant"
}

@test "init never replaces a file, nor writes through a link" {
    echo mine >tenancy.yaml
    ln -s elsewhere tenancy.key
    run -0 stenant init
    says "Kept $PWD/tenancy.yaml" "Kept $PWD/tenancy.key"
    prints mine cat tenancy.yaml
    [[ ! -e elsewhere ]]
}

@test "init names a directory that is missing" {
    run -2 stenant init --policy nowhere/tenancy.yaml
    says "cannot create nowhere/tenancy.yaml: No such file or directory"
}

@test "doctor does not pass a cluster that it cannot see" {
    stenant init
    run -2 stenant doctor --json
    equal "$(jq -c '[.healthy, .checks[-1].check, .checks[-1].result]' <<<"$output")" \
        '[false,"controller","unchecked"]'
}
