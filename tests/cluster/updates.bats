#!/usr/bin/env bats
# scontrol update, scrontab and slurmrestd are held to the same limits as sbatch.

load common

# policy GPUS
policy() {
    cat <<END
version: 1
admins: [frank]
specs:
  small: {cpus: 2, memory: 4G}
tenants:
  water:
    members: [bob]
    limits: {per_job: {gpus: $1, "gpus:h100": 1, cpus: 16, memory: 32G}, max_time: 1h}
    partitions:
      cpu: {}
      gpu: {limits: {max_time: 30m}}
      whole: {}
    projects: {river: {}, lake: {}}
  fire: {members: [charlie, bob]}
END
}

setup_file() {
    start_cluster --restd bob --conf 'PartitionName=staff Nodes=n[1-2]' \
        --conf 'PartitionName=whole Nodes=n[1-2] OverSubscribe=EXCLUSIVE'
    policy 2 | apply_policy
}

update() { as bob scontrol update job "$JOB" "$@"; }

# denied TEXT CHANGE...: nothing changes. The reason is read from the log, which 22.05 has too.
denied() {
    local before logged
    before=$(as root scontrol show job "$JOB")
    logged=$(as root cat /var/log/slurm/slurmctld.log | wc -l)
    run update "${@:2}"
    ((status != 0)) || fail "expected refusal of: ${*:2}" || return
    [[ $(slurm_release) == 22.05 ]] || says "$1" || return
    run as root tail -n "+$((logged + 1))" /var/log/slurm/slurmctld.log
    says "$1" && prints_same "$before" as root scontrol show job "$JOB"
}

@test "time can be changed within the limit, and not past it" {
    admitted bob -A river -t 10
    update TimeLimit=60
    job_has "$JOB" TimeLimit 01:00:00
    denied 'a time limit of 1 hour 1 minute is over' TimeLimit=61
    denied 'an unlimited time is over' TimeLimit=UNLIMITED
}

@test "no spelling of an update gets more GPUs" {
    admitted bob -A river --gres=gpu:a100:1
    denied '3 GPUs' Gres=gpu:a100:3
    denied '3 GPUs' TresPerNode=gpu:a100:3
    denied '5 GPUs' TresPerJob=gpu:a100:5
    denied '5 GPUs' TresPerJob=gres/gpu:a100:5
    denied '3 GPUs' NumNodes=3
    denied '2 h100 GPUs' Gres=gpu:2
    update Gres=gpu:a100:2
    [[ $(job_field "$JOB" TresPerNode) == *gpu:a100:2 ]]
    denied '4 GPUs' NumTasks=2
    denied '4 GPUs' ReqNodeList=n[1-2]
}

@test "nor more CPUs or memory" {
    admitted bob -A river -n2
    denied '17 CPUs' NumCPUs=17
    denied '17 CPUs' NumTasks=17
    denied '18 CPUs' CPUsPerTask=9
    denied '17 CPUs' MinCPUsNode=17
    denied '17 CPUs' TasksPerNode=17
    denied '33G of memory' MinMemoryNode=33792
    denied '40G of memory' MinMemoryCPU=20480
    denied '125G of memory' MinMemoryNode=0
    update NumTasks=4
    job_has "$JOB" NumTasks 4
}

@test "what Slurm's record does not show still counts: the GPUs of --ntasks-per-gpu" {
    admitted bob -A river -n2 --ntasks-per-gpu=2
    denied '4 GPUs' NumTasks=8
}

@test "a narrowed job cannot be widened again" {
    admitted bob -A river -N1-2 --gres=gpu:2
    denied '4 GPUs' NumNodes=1-2
    admitted bob -A river --gres=gpu:2 -x n2
    denied '2 h100 GPUs' ExcNodeList=
}

@test "a new partition brings its own access, ceilings and whole nodes" {
    admitted bob -A river
    denied 'partition staff is not open' Partition=staff
    denied 'over the 30 minutes allowed in partition gpu' Partition=cpu,gpu
    denied '8 GPUs' Partition=whole
    update TimeLimit=30
    update Partition=gpu
    job_has "$JOB" Partition gpu
}

@test "an update whose first half alone would break a limit is refused" {
    admitted bob -A river
    denied 'make one change at a time' Partition=gpu TimeLimit=30
    update TimeLimit=20 NumTasks=2
}

@test "a job moves between its tenant's projects, and never to another tenant" {
    admitted bob -A river
    denied 'only to an account of its own tenant' Account=fire
    denied 'account nosuch is not a tenant' Account=nosuch
    denied 'account water of tenant water is not open' Account=water
    update Account=lake
    job_has "$JOB" Account lake
}

@test "the size of a spec or of a heterogeneous job is fixed, and its time is not" {
    admitted bob -A river --spec=small
    denied 'spec small sets this job'"'"'s size' NumCPUs=4
    update TimeLimit=5
    admitted bob -A river -G1 : -A river -G1
    JOB+=+1
    denied 'heterogeneous job are judged together' TresPerJob=gpu:a100:2
    update TimeLimit=5
}

@test "every task of an array is judged" {
    admitted bob -A river --array=1-3 -t 10
    denied 'is over the 1 hour' TimeLimit=120
    update TimeLimit=20
    prints 20:00 as root squeue -hj "$JOB" -o %l
}

@test "a waiting salloc can be updated, and a running job shortened" {
    as bob salloc -A river --hold -J waiting true >/dev/null 2>&1 3>&- &
    wait_until prints waiting as root squeue -ho %j
    JOB=$(as root squeue -ho %i)
    denied '17 CPUs' NumCPUs=17
    update NumCPUs=4
    JOB=$(submit bob -A river --export=NONE)
    await_job "$JOB" RUNNING
    update TimeLimit=5
}

@test "root and the platform's administrators can give a job more" {
    admitted bob -A river
    as root scontrol update job "$JOB" TimeLimit=3-0
    job_has "$JOB" TimeLimit 3-00:00:00
    as root sacctmgr -iQ add user frank,charlie account=root adminlevel=operator
    wait_until as frank scontrol update job "$JOB" TimeLimit=4-0
    run ! as charlie scontrol update job "$JOB" TimeLimit=5-0
    job_has "$JOB" TimeLimit 4-00:00:00
}

@test "after a cap is lowered, a waiting job can still be held, released, renamed and shortened" {
    admitted bob -A river --gres=gpu:a100:2 --begin=now+1hour
    policy 1 | install_policy
    as bob scontrol release "$JOB"
    as bob scontrol hold "$JOB"
    update JobName=renamed TimeLimit=10
    update Gres=gpu:a100:1
    policy 2 | install_policy
}

@test "scrontab's jobs are judged, and the log has the reason" {
    as root test -x /usr/bin/scrontab || skip 'Debian 12 does not package scrontab'
    printf '%s\n' '#SCRON -A river -G3' '@daily true' | put /tmp/over
    printf '%s\n' '#SCRON -A river -G1' '@daily true' | put /tmp/within
    run ! as bob scrontab /tmp/over </dev/null
    log_has slurmctld 'refused job of bob'
    prints '' as root squeue -h
    as bob scrontab /tmp/within
    prints 'river 1:00:00' as root squeue -ho '%a %l'
    as bob scrontab -r
}

# rest_job FIELDS-FOR-22.05 FIELDS-SINCE
rest_job() {
    local job='"account": "river", "current_working_directory": "/tmp", "hold": true'
    if [[ $(slurm_release) == 22.05 ]]; then
        job+=', "environment": {"PATH": "/bin"}, '$1
    else
        job+=', "environment": ["PATH=/bin"], '$2
    fi
    rest bob POST job/submit '{"script": "#!/bin/sh\ntrue", "job": {'"$job}}" | jq '.job_id // 0'
}

@test "so are slurmrestd's" {
    prints 0 rest_job '"gpus": "3"' '"tres_per_job": "gres/gpu:3"'
    prints 0 rest_job '"time_limit": 61' '"time_limit": {"set": true, "number": 61}'
    prints '' as root squeue -h
    JOB=$(rest_job '"gpus": "2"' '"tres_per_job": "gres/gpu:2"')
    job_has "$JOB" TimeLimit 01:00:00
    [[ $(job_field "$JOB" TresPerJob) == *gpu:a100:2 ]]
}
