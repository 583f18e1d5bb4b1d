#!/usr/bin/env bats
# Members by group: from local files, and from a stand-in for SSSD that lists nobody.

load common
load unlisted

# policy GPUS [MORE-MEMBERS]
policy() {
    cat <<EOF
version: 1
outsiders: allow
tenants:
  water: {members: ["@water", "@frank"], limits: {per_job: {gpus: 1}}}
  earth: {members: ["@earth", nobody-yet${2:+, $2}], limits: {per_job: {gpus: $1}}}
EOF
}

# remote_job UID GID SBATCH-OPTION...: from a process that has no group but GID.
remote_job() {
    run as root setpriv --reuid "$1" --regid "$2" --clear-groups \
        sbatch -H -D /tmp --parsable "${@:3}" --wrap true
}

# meets_cap UID GID GPUS
meets_cap() {
    remote_job "$1" "$2" --gpus=8
    says "tenant earth allows $3"
}

setup_file() {
    start_cluster --no-dbd
    install_name_service
    policy 2 | install_policy
}

use_directory_service() {
    as root rm -f /etc/unlisted/hang /etc/unlisted/down
    if ! as root grep -q unlisted /etc/nsswitch.conf; then
        as root sed -i -E 's/^(passwd|group):.*/& unlisted/' /etc/nsswitch.conf
        cluster restart slurmctld
    fi
    policy 2 name | install_policy
}

@test "a local group counts as a secondary and as a primary one" {
    refused 'tenant water allows 1' alice --gpus=2
    refused 'tenant water allows 1' frank --gpus=2
    admitted charlie --gpus=2
}

@test "a change of /etc/group is followed, and so is a user who is added later" {
    as root sed -i 's/^water:.*/&,charlie/' /etc/group
    wait_until refused 'tenant water allows 1' charlie --gpus=2
    as root sh -c 'echo nobody-yet:x:5000:100::/tmp:/bin/sh >>/etc/passwd'
    meets_cap 5000 100 2
}

@test "members count from their first job where nobody is listed" {
    use_directory_service
    run -0 as root getent passwd
    never_says seco
    prints earth:x:7000: as root getent group earth
    meets_cap 6001 7000 2
    meets_cap 6002 100 2
    meets_cap 6005 100 2
    refused 'tenant earth allows 2' donna --gpus=8
    remote_job 6003 100 --gpus=8
    equal "$status" 0
    run as root stenant explain --user seco -- --gpus=8
    says 'tenant earth allows 2'
}

@test "a name service that hangs stops no reload, and lets no newcomer pass as an outsider" {
    use_directory_service
    meets_cap 6002 100 2
    as root touch /etc/unlisted/hang
    policy 3 name | put "$POLICY"
    wait_until meets_cap 6002 100 3
    policy 4 name | put "$POLICY"
    wait_until meets_cap 6002 100 4
    remote_job 6004 100 --gpus=8
    says 'try again'
    as root rm /etc/unlisted/hang
    wait_until meets_cap 6004 100 4
}

@test "earlier answers outlast an outage, and a restart during it" {
    use_directory_service
    meets_cap 6002 100 2
    as root touch /etc/unlisted/down
    policy 3 name | install_policy
    plugin_status '.names.failures > 0'
    meets_cap 6002 100 3
    cluster restart slurmctld
    meets_cap 6005 100 3
    refused 'tenant earth allows 3' donna --gpus=8
    meets_cap 6002 100 3
    remote_job 6006 100 --gpus=8
    says 'try again'
    log_has slurmctld 'its earlier answers are kept'
}

@test "a name service that hangs refuses nobody who has been seen, member or not, after a restart" {
    use_directory_service
    policy 2 'name, "@nosuch"' | install_policy
    meets_cap 6002 100 2
    remote_job 6003 100 --gpus=8
    wait_until as root grep -q outs /var/spool/ctld/tenancy/visitors
    as root touch /etc/unlisted/hang
    cluster restart slurmctld
    meets_cap 6002 100 2
    remote_job 6003 100 --gpus=8
    equal "$status" 0
    remote_job 6006 100 --gpus=8
    says 'try again'
}
