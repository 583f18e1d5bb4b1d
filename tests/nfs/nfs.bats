#!/usr/bin/env bats
# Volumes of type nfs, with a real server inside the cluster. tests/nfs/run gives it a kernel.
# shellcheck disable=SC2016,SC2030,SC2031 # jobs' scripts are in single quotes; each test has its JOB

load ../cluster/volumes/common

DATASETS=--volume=datasets,MOUNT_POINT=/mnt/sets

setup_file() {
    start_volume_cluster --no-dbd
    as root sh -ec '
        mkdir /export; mount -t tmpfs -o mode=755 export /export
        mount -t tmpfs state /var/lib/nfs; mkdir /var/lib/nfs/v4recovery; touch /var/lib/nfs/etab
        install -d -m 1777 /export/datasets /export/models
        echo served >/export/datasets/hello
        install -m 4755 /usr/bin/id /export/datasets/id
        mkdir /srv/top; mount -t tmpfs -o mode=755 top /srv/top
        mkdir /srv/top/export; mount --bind /export /srv/top/export
        mount -t nfsd nfsd /proc/fs/nfsd
        exportfs -o ro,fsid=0,no_subtree_check 127.0.0.0/8:/srv/top
        exportfs -o rw,fsid=1,no_subtree_check 127.0.0.0/8:/srv/top/export
        rpc.mountd --foreground -N 3 >/dev/null 2>&1 &
        echo $! >/run/mountd.pid
        rpc.nfsd -N 3 --grace-time 10 --lease-time 10 2' </dev/null
    put /etc/slurm/tenancy.d/writable.yaml <<'EOF'
volume_templates:
  writable:
    type: nfs
    source: 127.0.0.1:/export/${NAME}
    target: /mnt/rw
    variables: {NAME: {choices: [models, missing]}}
EOF
    sed 's/^      here:.*/      rw: {template: writable}/' "$FIXTURES/policy.yaml" | install_policy
}

@test "the shipped template mounts the export read-only, nosuid and nodev, on every node" {
    run -0 as bob srun -N2 $DATASETS sh -c 'cd /mnt/sets
        echo $(cat hello; ./id -un; findmnt -no FSTYPE,VFS-OPTIONS .; touch new 2>&1)'
    equal "$(grep -c '^served bob nfs4 ro,nosuid,nodev.* Read-only file system$' <<<"$output")" 2
    run -1 on_node n1 findmnt --list -t nfs4
}

@test "what a job writes to a writable export reaches the server, as the user's" {
    batch COMPLETED bob --volume=rw,NAME=models 'echo trained >/mnt/rw/model'
    prints $'trained\nbob' as root sh -c 'cat /export/models/model; stat -c %U /export/models/model'
}

@test "an export that the server lacks fails the job with the server's answer" {
    fails 'volume rw: cannot mount 127.0.0.1:/export/missing' bob --volume=rw,NAME=missing
    says 'No such file or directory'
}

@test "a server that hangs fails the job after the stated time" {
    as root sh -c 'kill -STOP $(cat /run/mountd.pid); exportfs -f'
    fails 'volume datasets: no answer from its file system within 20 seconds' bob $DATASETS
    as root sh -c 'kill -CONT $(cat /run/mountd.pid)'
}

@test "a job ends and is cleaned up although its server has gone" {
    started bob $DATASETS 'cat /mnt/sets/hello >/mnt/tmp/copy'
    as root rpc.nfsd 0
    cancel_jobs
    nothing_left
}
