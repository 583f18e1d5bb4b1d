#!/usr/bin/env bats
# What the installed library and plugins export, and what they bring into Slurm's daemons. Slurm
# exports bare names such as `error` and `list_create`, which would win over ours.

load ../common

installed() { find "$TENANCY_STAGE" -type f -name "$1"; }

exports() {
    nm -D --defined-only "$(installed "$1")" | awk '$2 != "A" { print $3 }' | LC_ALL=C sort
}

needs() {
    readelf -d "$(installed "$1")" | sed -nE 's/.*NEEDED.*\[lib([^.-]+).*/\1/p' | LC_ALL=C sort | xargs
}

@test "the library's public functions are these, for ever" {
    equal "$(exports 'libtenancy.so.*' | grep -v '^tenancy_.*@@TENANCY_PRIVATE$')" "$(
        printf 'tenancy_%s@@TENANCY_1\n' answer_account answer_free answer_message answer_result \
            close judge open open_fault
    )"
}

@test "job_submit/tenancy exports Slurm's names alone" {
    equal "$(exports job_submit_tenancy.so | xargs)" \
        "fini init job_modify job_submit plugin_name plugin_type plugin_version"
}

@test "spank_tenancy exports Slurm's names alone" {
    equal "$(exports spank_tenancy.so)" "$(
        printf '%s\n' plugin_{name,type,version} \
            slurm_spank_{init,init_post_opt,job_epilog,job_prolog,task_init,task_init_privileged} \
            spank_plugin_version
    )"
}

@test "no database, no HTTP and no second libslurm enters a daemon" {
    prints "c jansson nettle uuid yaml" needs 'libtenancy.so.*'
    prints "c jansson nettle uuid yaml" needs job_submit_tenancy.so
    prints c needs spank_tenancy.so
}

@test "nothing that slurmctld loads can end the process" {
    for object in 'libtenancy.so.*' job_submit_tenancy.so; do
        run -0 nm -D --undefined-only "$(installed "$object")"
        says " free"
        run -1 grep -E ' (_?exit|_Exit|abort|(slurm_)?fatal(_abort)?|__assert_fail)(@|$)' <<<"$output"
    done
}
