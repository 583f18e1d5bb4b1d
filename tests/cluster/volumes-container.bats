#!/usr/bin/env bats
# Volumes beside job_container/tmpfs, and from slurmrestd, which needs slurmdbd.
# shellcheck disable=SC2016,SC2030,SC2031 # jobs' scripts are in single quotes; each test has its JOB

load volumes/common

setup_file() {
    start_volume_cluster --restd alice --conf AccountingStorageEnforce=
    put /etc/slurm/job_container.conf <<'EOF'
AutoBasePath=true
BasePath=/local/containers
EOF
    cluster conf JobContainerType=job_container/tmpfs PrologFlags=Alloc,Contain
    await_policy
}

@test "a script and its steps have both Slurm's private /tmp and their volumes, on every node" {
    on_node n1 touch /tmp/hosts
    batch COMPLETED alice -N2 --ntasks-per-node=2 --volume=data --volume=config --volume=shm,DISK_SIZE=2M \
        'touch /tmp/script /mnt/tmp/script
        srun sh -c "echo \$SLURMD_NODENAME \$(cat /mnt/data/hello /mnt/config/token; ls /tmp; ls \$TMPDIR
            df --output=size -k /dev/shm | tail -n 1; grep -c \" /mnt/data \" /proc/self/mountinfo)"'
    equal "$(sort <<<"$output" | uniq -c | xargs)" \
        '2 n1 water data water secret script script 2048 1 2 n2 water data water secret 2048 1'
}

@test "neither the host nor another job sees them" {
    started bob -w n1 --volume=data true
    prints '' on_node n1 ls /mnt
    prints '' as charlie srun -w n1 ls /mnt
}

@test "a scratch volume can take the place of Slurm's /tmp, and be the working directory" {
    started bob -w n1 --volume=tmp,TMP_PATH=/tmp 'echo x >/tmp/f'
    prints x on_node n1 sh -c 'cat /local/scratch/*/files/f'
    run -0 as bob srun --volume=data -D /mnt/data cat hello
    says 'water data'
}

@test "a mount that fails ends the job with the reason" {
    fails 'volume here: /local/only-here does not exist' bob --volume=here
}

@test "a job from slurmrestd gets its always volumes, and those of spank_environment" {
    job='"current_working_directory": "/home/alice", "standard_output": "/home/alice/rest.out"'
    if [[ $(slurm_release) == 22.05 ]]; then
        job+=', "environment": {"PATH": "/bin"}' expected=tmp # it has no spank_environment
    else
        job+=', "environment": ["PATH=/bin"], "spank_environment": ["TENANCY_VOLUMES=data\ncache"]'
        expected=$'cache\ndata\ntmp'
    fi
    finish "$(rest alice POST job/submit '{"script": "#!/bin/sh\nls /mnt", "job": {'"$job"'}}' |
        jq -e .job_id)" COMPLETED
    equal "$output" "$expected"
}

@test "a node that job_container.conf leaves out has volumes too" {
    [[ $(slurm_release) != 22.05 ]] || skip 'Slurm 22.05 has no BasePath=none'
    printf 'NodeName=%s\n' 'n1 AutoBasePath=true BasePath=/local/containers' 'n2 BasePath=none' |
        put /etc/slurm/job_container.conf
    cluster restart
    await_policy
    run -0 as bob srun -w n2 --volume=data sh -c 'cat /mnt/data/hello; touch /tmp/on-host'
    says 'water data'
    on_node n2 test -e /tmp/on-host
    prints '' on_node n2 ls /mnt
}
