#!/usr/bin/env bats
# What ties the programs into a system: completion, pkg-config, and the check before removal.

load ../common

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# offers WORD...: what bash offers for the last word after `stenant`, sorted.
offers() {
    local COMP_WORDS=(stenant "$@") COMP_CWORD=$# COMPREPLY
    # shellcheck source=etc/bash-completion/stenant
    source "$TENANCY_SOURCE/etc/bash-completion/stenant"
    _stenant stenant "${COMP_WORDS[-1]}" || true
    printf '%s\n' "${COMPREPLY[@]}" | sort | xargs
}

@test "bash completes verbs, their options, their operands and users" {
    prints 'access apply audit' offers a
    prints --reason offers apply --re
    prints add offers member a
    prints '' offers member add a
    prints root offers explain --user roo
    prints root offers explain --user = roo
    prints '' offers nosuch --
}

@test "pkg-config names the installed header and library" {
    local file
    file=$(find "$TENANCY_STAGE" -name libtenancy.pc)
    [[ -e $TENANCY_STAGE$(pkg-config --variable=includedir "$file")/tenancy.h ]]
    [[ -e $TENANCY_STAGE$(pkg-config --variable=libdir "$file")/libtenancy.so ]]
    prints -ltenancy xargs <<<"$(pkg-config --libs-only-l "$file")"
    run -0 stenant --version
    says "$(pkg-config --modversion "$file")"
}

unused() { SLURM_CONF=$PWD/slurm.conf sh "$TENANCY_BUILD/etc/check-unused" "$1"; }

@test "the job_submit plugin is in use however slurm.conf names it" {
    local line
    for line in JobSubmitPlugins=tenancy 'jobsubmitplugins = lua,tenancy # why' \
        'JobSubmitPlugins="tenancy,lua"' $'JobSubmitPlugins=lua,\\\njob_submit/tenancy'; do
        printf %s "$line" >slurm.conf
        run -1 unused job_submit
        says "$PWD/slurm.conf: " 'slurmctld would not start'
    done
    echo 'Include site-%c.conf' >slurm.conf
    echo JobSubmitPlugins=tenancy >site-lab.conf
    run -1 unused job_submit
    says site-lab.conf
    for line in '#JobSubmitPlugins=tenancy' JobSubmitPlugins=lua,multitenancy 'include slurm.conf'; do
        echo "$line" >slurm.conf
        unused job_submit
    done
}

@test "the SPANK plugin is in use if the stack, or a file that it includes, requires it" {
    mkdir stack.d
    : >slurm.conf
    echo 'optional spank_tenancy.so' >plugstack.conf
    unused spank
    echo 'required /opt/spank_tenancy.so key=/x' >stack.d/tenancy.conf
    echo "include $PWD/stack.d/*.conf" >other.conf
    unused spank
    echo "PlugStackConfig=$PWD/other.conf" >slurm.conf
    run -1 unused spank
    says 'stack.d/tenancy.conf: required /opt/spank_tenancy.so'
}
