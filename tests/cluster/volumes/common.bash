# Helpers for the tests of volumes, on top of ../common.bash.
# shellcheck disable=SC2016,SC2154 # scripts for the cluster are in single quotes; bats sets status

# shellcheck source=tests/cluster/common.bash
source "${BASH_SOURCE[0]%/*}/../common.bash"

FIXTURES=$TENANCY_SOURCE/tests/cluster/volumes

# start_volume_cluster [OPTION...]: with the shipped templates, and the directories that they name.
start_volume_cluster() {
    start_cluster "$@"
    as root sh -ec '
        find /mnt -mindepth 1 -delete
        for tenant in water fire; do
            install -d -g $tenant -m 2770 /srv/tenants/$tenant
            install -d -m 700 /etc/tenants/$tenant/config/sub /etc/tenants/$tenant/secrets
            echo "$tenant data" >/srv/tenants/$tenant/hello
            echo "$tenant setting" >/etc/tenants/$tenant/config/sub/setting
            echo "$tenant secret" >/etc/tenants/$tenant/secrets/token
            chmod 600 /etc/tenants/$tenant/secrets/token
        done
        chmod 700 /srv/tenants
        install -d -m 1777 /srv/open /srv/reference'
    # The cluster's own loopback address stands in for the NFS server.
    sed 's/nfs.example.org/127.0.0.1/' "$TENANCY_SOURCE/etc/tenancy.d/volume-templates.yaml" |
        put /etc/slurm/tenancy.d/volume-templates.yaml
    install_policy <"$FIXTURES/policy.yaml"
}

# finish JOB STATE: waits for the job to end in that state, and sets `output` to what it wrote.
finish() {
    wait_until prints '' as root squeue -hj "$1" -t PD,R,CF,CG -o %T
    run job_output "$1"
    job_has "$1" JobState "$2" || fail "$output"
}

# batch STATE USER SBATCH-OPTION... SCRIPT: runs the script as a batch job. Sets JOB and output.
batch() {
    JOB=$(submit "$2" "${@:3:$#-3}" --wrap "${!#}")
    finish "$JOB" "$1"
}

# fails TEXT USER SBATCH-OPTION...: the job fails with that text, and its script never runs.
fails() {
    batch FAILED "${@:2}" 'echo the script ran'
    says "tenancy: " "$1"
    never_says 'the script ran'
    job_has "$JOB" Restarts 0
}

# started USER SBATCH-OPTION... SCRIPT: runs the script in a job that then goes on. Sets JOB.
started() {
    JOB=$(submit "$1" "${@:2:$#-2}" --wrap "${!#} && echo started && exec sleep 600")
    wait_until has_started "$JOB"
}

has_started() { job_output "$1" | grep -qx started; }

# step USER JOB SCRIPT: in a job that is running.
step() { as "$1" srun --jobid "$2" --overlap sh -ec "$3"; }

leftovers() {
    on_node "$1" sh -c '
        find /local/scratch /run/tenancy-volumes -mindepth 1 -maxdepth 1 \
            ! -name lock ! -name slurmd ! -name stage 2>/dev/null
        grep -E "tenancy-volumes/|/mnt|nsfs| tenancy " /proc/self/mountinfo
        true'
}

nothing_left() {
    wait_until prints '' leftovers n1
    wait_until prints '' leftovers n2
}

# After every test: no node is drained, and nothing of its jobs is left.
volumes_teardown() {
    cluster_teardown
    nothing_left && no_node_drained
}

teardown() { volumes_teardown; }

# Stands in for mount.nfs, as the kernel of a test machine may have no NFS client. The script on
# standard input gets SOURCE DIRECTORY -n -o OPTIONS. tests/machine has the real one.
mock_mount_nfs() {
    { echo '#!/bin/sh' && cat; } | put /sbin/mount.nfs 755
}
