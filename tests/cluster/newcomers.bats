#!/usr/bin/env bats
# Accounts for the members of a group that a stand-in for SSSD does not list. tests/machine has SSSD.

load common
load unlisted

setup_file() {
    start_cluster
    install_name_service
    as root sed -i -E 's/^(passwd|group):.*/& unlisted/' /etc/nsswitch.conf
    cluster restart slurmdbd slurmctld
    apply_policy <<<'{version: 1, tenants: {earth: {members: ["@earth", bob], quota: {members: 4}}}}'
}

is_stored() { as root grep -qF "\"$1\"" /var/spool/ctld/tenancy/visitors; }
is_member() { as root sacctmgr -nP list associations account=earth format=user | grep -qx "$1"; }

@test "a first sbatch makes a member known, says so, and the next tick lets them in" {
    run ! is_member seco
    refused 'seco is new in group earth, and can use account earth within a minute' seco
    wait_until is_stored seco
    run -0 as root stenant tick
    says 'add user seco to earth'
    wait_until admitted seco
    prints '' as root stenant tick
}

@test "so does 'stenant me', for a primary group too, and no job is left" {
    run -0 as prim stenant me
    says 'prim has the role member in tenant earth' 'prim is new in group earth'
    prints '' as root squeue -h
    wait_until is_stored prim
    as root stenant tick
    wait_until admitted prim
    run -0 as prim stenant me
    never_says 'is new'
}

@test "an outsider gets no account, and is let in once they have joined" {
    refused 'if you have just joined a group, try again in a minute' outs
    prints '' as root stenant tick
    as root sed -i 's/$/,outs/' /etc/unlisted/group
    wait_until -t 20 refused 'outs is new in group earth' outs
    let_in() { as root stenant tick && is_member outs; }
    wait_until -t 20 let_in
}

@test "those who were found count against the tenant's quota of members" {
    run -1 as root stenant member add earth frank --reason test
    says 'would have 5 members'
}

@test "someone who came while slurmdbd was away gets their account afterwards, across a restart" {
    cluster stop slurmdbd
    refused 'late is new in group earth' late
    wait_until is_stored late
    run -2 as root stenant tick
    cluster start slurmdbd
    cluster restart slurmctld
    wait_until as root stenant tick
    is_member late
    wait_until admitted late
}

@test "someone who leaves the group loses the account, and a damaged file of visitors harms nobody" {
    cluster stop slurmctld
    printf 'slurm-tenancy visitors 1\n[1,2\n[6002,100,"seco",["x"]]\nnull\n' |
        as root tee /var/spool/ctld/tenancy/visitors >/dev/null
    as root sed -i 's/,outs//' /etc/unlisted/group
    cluster start slurmctld
    run -0 as root stenant tick
    says outs
    never_says seco prim
    wait_until admitted seco
    refused 'not a member' outs
}
