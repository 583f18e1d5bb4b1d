#!/usr/bin/env bats
# An error is shown with its whole cause.

load ../common

setup() {
    DEEP=$BATS_TEST_TMPDIR$(printf '/%0200d' 1 2 3 4 5 6 7 8 9 10 11 12)
    mkdir -p "$DEEP"
    echo '{version: 1, tenants: {}}' >"$DEEP/tenancy.yaml"
    export SLURM_CONF=$DEEP/slurm.conf
}

@test "a long path is named whole, with what is wrong with it" {
    run -2 stenant check --live "$DEEP/tenancy.yaml"
    says "cannot read $SLURM_CONF: No such file or directory"
    for verb in audit tick usage; do
        run -2 stenant "$verb"
        says "cannot read $SLURM_CONF: No such file or directory"
    done
}

@test "a long cause comes whole out of the books" {
    printf '%s\n' ClusterName=lab SlurmctldHost=localhost "StateSaveLocation=$DEEP/state" \
        >"$SLURM_CONF"
    touch "$DEEP/state"
    run -2 stenant audit
    says "$DEEP/state/tenancy" 'Not a directory'
}
