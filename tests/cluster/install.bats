#!/usr/bin/env bats
# The documented installation, done inside a cluster that has no part of slurm-tenancy yet.

load common

setup() {
    export CLUSTER=install-$$
    cluster up --owner $$ --no-dbd
}

teardown() {
    cluster_teardown
    stop_cluster
}

# What a clone has, with changes that are not yet committed.
clone() {
    git -C "$TENANCY_SOURCE" rev-parse 2>/dev/null || skip "the source is no git checkout"
    git -C "$TENANCY_SOURCE" ls-files -z --cached --others --exclude-standard |
        tar -C "$TENANCY_SOURCE" -c --null --ignore-failed-read -T - |
        as root sh -ec 'mkdir origin; cd origin; tar -x --no-same-owner; git init -q; git add -A
            git -c user.name=test -c user.email=test@example.org commit -qm source
            cd; git clone -q origin clone; rm -rf origin'
}

# works PREFIX: follows what `stenant init` prints, and uses both plugins.
works() {
    run -0 as root "$1/bin/stenant" init
    grep -o 'required .*' <<<"$output" | put /etc/slurm/plugstack.conf
    mapfile -t settings < <(grep -oE '(JobSubmitPlugins|PrologFlags)=.*' <<<"$output")
    put "$POLICY" <"$TENANCY_SOURCE/contrib/demo.yaml"
    cluster conf "${settings[@]}"
    wait_until plugin_status .ready
    refused "allows 3 per job" bob --gpus=4
    prints /mnt/tmp as bob srun --spec=cpu-small --volume=tmp sh -c 'cd "$TMPDIR" && pwd'
    run as root "$1/bin/stenant" doctor
    says "The plugins are built for this Slurm." "This policy is the one in force."
    as root test -s "$1/share/man/man5/tenancy.yaml.5"
}

@test "installed from a clone to the default prefix, it runs with the clone deleted" {
    clone
    as root sh -ec 'cd clone; autoreconf -i; ./configure -q CFLAGS=-O0; make -s; make -s install' >/dev/null
    as root rm -rf clone
    works /usr/local
}

@test "installed from the tarball to another prefix, it runs with the source deleted" {
    clone
    as root sh -ec 'cd clone; autoreconf -i; ./configure -q; make -s dist; cd; tar -xf clone/*.tar.gz' >/dev/null
    prints '' as root sh -c 'cd slurm-tenancy-*; git -C ~/clone ls-files | while read -r file; do
        [ "$file" = .gitignore ] || [ -e "$file" ] || echo "not in the tarball: $file"; done'
    as root sh -ec 'rm -rf clone; cd slurm-tenancy-*
        ./configure -q --prefix=/opt/tenancy CFLAGS=-O0; make -s; make -s install
        cd; rm -rf slurm-tenancy-*' >/dev/null
    works /opt/tenancy
}
