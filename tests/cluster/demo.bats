#!/usr/bin/env bats
# contrib/demo, on this build. It starts a cluster of its own.

load ../common

@test "the demo admits and refuses what it says, offers a shell on a terminal, and leaves nothing" {
    run -0 script -qec "$TENANCY_SOURCE/contrib/demo" /dev/null 3>&- \
        <<<'su - bob -c "srun printenv SLURM_JOB_ACCOUNT" </dev/null | sed s/^/mine:/; echo "$0@$(hostname)"; exit'
    says "No changes." "this job asks for 6 GPUs" "/mnt/tmp/result" "AssocGrpGRES" "No gaps." \
        "Your turn" mine:water bash@ctl
    name=$(grep -aoE 'demo-[0-9]+' <<<"$output" | tail -n 1)
    [[ -n $name && ! -e /run/tenancy-cluster/$name ]]
}
