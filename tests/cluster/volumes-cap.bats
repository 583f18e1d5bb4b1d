#!/usr/bin/env bats
# Scratch with a size. The disk of n1 is 256 MiB of memory.
# shellcheck disable=SC2016,SC2030,SC2031 # jobs' scripts are in single quotes; each test has its JOB

load volumes/common

setup_file() {
    start_volume_cluster --no-dbd
    on_node n1 sh -ec 'mkdir -p /local/scratch; mount -t tmpfs -o size=256M,mode=755 disk /local/scratch'
    install_policy <<<'{version: 1, tenants: {water: {members: ["@water"], volumes: {disk: {template: job-disk}}}}}'
}

fill_beside_neighbour() {
    started alice -w n1 --volume=disk,SIZE=64M 'echo mine >$TMPDIR/f'
    neighbour=$JOB
    started bob -w n1 --volume=disk,SIZE=64M '! head -c 100M /dev/zero >$TMPDIR/big'
    run job_output "$JOB"
    says 'No space left on device'
    step bob "$JOB" 'size=$(stat -c %s $TMPDIR/big); test $size -gt 55000000; test $size -le 67108864'
    prints mine step alice "$neighbour" 'head -c 50M /dev/zero >$TMPDIR/more; cat $TMPDIR/f'
}

@test "a job that writes past its scratch gets ENOSPC while its neighbour runs on" {
    fill_beside_neighbour
}

@test "it is empty, the user's own, and gives no way to root" {
    batch COMPLETED bob -w n1 --volume=disk,SIZE=16M \
        'echo "$(stat -c "%U %a" $TMPDIR) [$(ls -A $TMPDIR)]"; findmnt -no VFS-OPTIONS $TMPDIR; ls /local/scratch/* || true'
    says 'bob 700 []' nosuid,nodev 'Permission denied'
}

@test "a scratch that does not fit fails with the reason, drains nothing, and fits when there is room" {
    started alice -w n1 --volume=disk,SIZE=200M true
    fails 'do not fit: /local/scratch has' bob -w n1 --volume=disk,SIZE=100M
    no_node_drained
    cancel_jobs
    nothing_left
    wait_until eval '(($(on_node n1 df -m --output=used /local/scratch | tail -n 1) == 0))'
    batch COMPLETED bob -w n1 --volume=disk,SIZE=100M true
}

@test "a size that holds no file system, or is past the most, is refused" {
    refused 500G bob --volume=disk,SIZE=1T
    batch COMPLETED bob -w n1 --volume=disk,SIZE=1M 'echo x >$TMPDIR/f'
}

@test "beside job_container/tmpfs, a script and its steps have the same one" {
    put /etc/slurm/job_container.conf <<<$'AutoBasePath=true\nBasePath=/local/containers'
    cluster conf "$(namespace_line tmpfs)" PrologFlags=Alloc,Contain
    await_policy
    fill_beside_neighbour
}
