# The helpers of tests/cluster, on a whole machine. tests/machine/run starts these tests.
# shellcheck disable=SC2016,SC2034 # scripts for the machine are in single quotes

# shellcheck source=tests/cluster/volumes/common.bash
source "${BASH_SOURCE[0]%/*}/../cluster/volumes/common.bash"

# The machine is emulated, and slow.
PATIENCE_SECONDS=180

cluster() { "$TENANCY_SOURCE/contrib/machine/machine" "$1" "$CLUSTER" "${@:2}" 3>&-; }
on_node() { as root "${@:2}"; }
teardown() { cluster_teardown; }

start_machine() {
    CLUSTER=$(basename "$BATS_TEST_FILENAME" .bats)-$$
    export CLUSTER
    cluster up --owner $$ ${TENANCY_SLURM:+--slurm "$TENANCY_SLURM"} \
        ${TENANCY_KERNEL:+--kernel "$TENANCY_KERNEL"}
}

install_packages() {
    if [[ ${TENANCY_SLURM:-} ]]; then
        tar -C "$TENANCY_STAGE" -c . | as root tar -xC / --no-overwrite-dir --keep-directory-symlink
        as root systemctl daemon-reload
        return
    fi
    (cd "$TENANCY_DEBS" && tar -c libtenancy1_*.deb slurm-tenancy*.deb) |
        as root sh -ec 'tar -x; dpkg --install ./*.deb' >/dev/null
}

# turn_on <POLICY: the install guide's steps in short, up to enforcing.
turn_on() {
    install_packages </dev/null
    put "$POLICY"
    put /etc/slurm/plugstack.conf <<<'required spank_tenancy.so'
    as root stenant init >/dev/null
    cluster conf JobSubmitPlugins=tenancy PrologFlags=Alloc,Contain AccountingStorageTRES=gres/gpu \
        AccountingStorageEnforce=associations,limits,qos,safe "$@"
    await_policy
    as root stenant apply --reason test >/dev/null
}

# join GROUP USER: in the directory alone. SSSD is not told.
join() {
    printf '%s\n' "dn: cn=$1,dc=lab" 'changetype: modify' 'add: memberUid' "memberUid: $2" |
        as root ldapmodify -QY EXTERNAL -H ldapi:/// >/dev/null
}

# session USER SALLOC-ARGUMENT...: prints the id of an allocation that goes on.
session() {
    as "$1" setsid -f sh -c 'exec salloc -K "$@" </dev/null >salloc.log 2>&1' - "${@:2}"
    wait_until job_of "$1"
    job_of "$1"
}

job_of() { as root squeue -h -u "$1" -t R -o '%A %r' | sed -n 's/ None$//p' | grep -m 1 .; }

# measured JOB FILTER: `stenant watch`, with no word of which node this is, says so of the job.
measured() {
    as root stenant watch --once | jq -e ".jobs[] | select(.id == $1) | $2"
}

# A script that works for a third of the time.
WORK='while :; do timeout 0.5 sh -c "while :; do :; done"; sleep 1; done'
