#!/usr/bin/env bats
# docs/install.md, step by step and in order, on a cluster that has running jobs.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load common

PREFIX=/opt/tenancy

setup_file() {
    export CLUSTER=install-$$ TARBALL=$BATS_FILE_TMPDIR/source.tar.gz RUNNING WAITING
    make -s -C "$TENANCY_BUILD" dist-gzip GZIP_ENV=-1 >/dev/null
    mv "$TENANCY_BUILD"/slurm-tenancy-*.tar.gz "$TARBALL"
    cluster up --owner $$ --conf AccountingStorageEnforce=
    RUNNING=$(submit bob --gpus=6 --wrap 'until [ -e end ]; do sleep 1; done')
    WAITING=$(submit charlie --dependency="afterok:$RUNNING" --wrap 'srun true')
    await_job "$RUNNING" RUNNING
}

teardown() { [[ -n ${BATS_TEST_COMPLETED:-} ]] || cluster logs 12; }

stenant() { as root "$PREFIX/bin/stenant" "$@"; }

# policy MODE
policy() {
    put "$POLICY" <<END
version: 1
mode: $1
volume_templates:
  job-tmp: {type: scratch, source: /local/scratch, target: /mnt/tmp}
tenants:
  water:
    members: ["@water"]
    quota: {gpus: 8}
    limits: {per_job: {gpus: 4}}
    volumes: {tmp: {template: job-tmp}}
  fire: {members: ["@fire"]}
END
    wait_until plugin_status ".ready and .policy.digest == $(stenant check --json | jq .digest)"
}

@test "the tarball has every file of the source" {
    [[ -e $TENANCY_SOURCE/.git ]] || skip "the source is no git checkout"
    run -0 git -C "$TENANCY_SOURCE" ls-files --cached --others --exclude-standard
    says configure.ac
    prints '' comm -23 <(grep -v '\.gitignore$' <<<"$output" | sort) \
        <(tar -tf "$TARBALL" | cut -d / -f 2- | sort)
}

@test "it installs to a prefix of one's choice, with the manuals and every guide" {
    as root tar -xz <"$TARBALL"
    as root sh -ec 'cd slurm-tenancy-*
        ./configure -q --prefix="$0" ${1:+--with-slurm="$1"} --disable-dependency-tracking CFLAGS=-O0
        make -s install
        cd; mv slurm-tenancy-* moved' "$PREFIX" "${TENANCY_SLURM:-}" >/dev/null
    as root test -s "$PREFIX/share/man/man5/tenancy.yaml.5"
    as root diff -r --exclude=local.mk moved/docs "$PREFIX/share/doc/slurm-tenancy/docs"
}

@test "with what init prints it is turned on, refuses nobody, and a running job goes on" {
    local settings
    run -0 stenant init
    grep -o 'required .*' <<<"$output" | put /etc/slurm/plugstack.conf
    mapfile -t settings < <(grep -oE '(JobSubmitPlugins|PrologFlags)=.*' <<<"$output")
    cluster conf "${settings[@]}"
    wait_until plugin_status .ready
    run -0 stenant doctor
    says "The plugins are built for this Slurm." "This policy is the one in force."
    as frank srun --gpus=8 true
    job_has "$RUNNING" JobState RUNNING
}

@test "in warn mode, a job over a limit runs with a warning, before and after apply" {
    policy warn
    run -0 as bob srun --gpus=5 true
    says 'allows 4 per job'
    stenant apply --reason 'first policy'
    await_associations
    run -0 as bob srun --gpus=5 true
    says 'allows 4 per job'
}

@test "enforced, it is refused and a quota holds, while jobs from before go on" {
    cluster conf AccountingStorageEnforce=associations,limits,qos,safe
    policy enforce
    stenant apply --reason enforce
    stenant doctor
    refused 'allows 4 per job' bob --gpus=5
    as bob srun --volume=tmp touch /mnt/tmp/file
    job_has "$RUNNING" JobState RUNNING
    as bob touch end
    await_job "$WAITING" COMPLETED
    await_job "$(submit bob --gpus=4)" RUNNING
    await_job "$(submit alice --gpus=4)" RUNNING
    wait_until job_has "$(submit bob --gpus=1)" Reason AssocGrpGRES
}

@test "back in warn mode, what waited for the quota runs" {
    policy warn
    stenant apply --reason 'back out'
    wait_until prints '' as root squeue -h --states=PENDING
}

@test "removed, it leaves running jobs, the policy and the books, and no other file" {
    put /etc/slurm/plugstack.conf </dev/null
    cluster conf JobSubmitPlugins= AccountingStorageEnforce=
    as root make -s -C moved uninstall >/dev/null
    prints '' as root find "$PREFIX" ! -type d
    prints '' as root find /usr/lib ${TENANCY_SLURM:+"$TENANCY_SLURM"} -name '*_tenancy.*'
    as root test -s "$POLICY" -a -s /var/spool/ctld/tenancy/books.db
    prints $'R\nR\nR' as root squeue -ho %t
    as frank srun --gpus=5 true
    cancel_jobs
    no_node_drained
}
