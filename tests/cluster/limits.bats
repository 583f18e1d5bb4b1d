#!/usr/bin/env bats
# Per-job limits, through sbatch, srun and salloc. No slurmdbd: every one of them holds without it.
# Each node has 32 CPUs, 128000M and 8 GPUs: A100s on n1, H100s on n2.

load common

setup_file() {
    start_cluster --no-dbd \
        --conf 'PartitionName=whole Nodes=n[1-2] OverSubscribe=EXCLUSIVE' \
        --conf 'PartitionName=fat Nodes=n[1-2] MaxMemPerCPU=2000 DefCpuPerGPU=6' \
        --conf 'PartitionName=short Nodes=n[1-2] MaxTime=30'
    install_policy <<'END'
version: 1
contact: help@example.org
tenants:
  water:
    members: {bob: developer, alice: admin}
    limits: {per_job: {gpus: 2}, max_time: 1h}
    roles:
      developer: {}
      admin: {per_job: {gpus: 4, "gpus:h100": 1}}
  fire:
    members: [charlie]
    limits: {per_job: {cpus: 8, memory: 16G, nodes: 1}, default_time: 10m}
  earth:
    members: [donna]
    quota: {gpus: 2}
  air:
    members: [erin]
    quota: {"gpus:h100": 2}
END
}

@test "a job within its limits is admitted in silence, into its tenant's account, with a stamp" {
    admitted bob --gres=gpu:2
    job_has "$JOB" Account water
    job_has "$JOB" AdminComment tenancy:v=1,role=developer,kind=batch,priority=1
}

@test "a refusal says what was asked, what is allowed and by whom, with all reasons at once" {
    refused 'tenancy: this job asks for 4 GPUs (2 per node on 2 nodes); tenant water allows 2 per job.' \
        bob -N2 --gres=gpu:2 -t 3-0
    says 'tenancy: a time limit of 3 days is over the 1 hour allowed in tenant water.' \
        "tenancy: See your limits with 'stenant me'. Help: help@example.org"
    log_has slurmctld 'tenancy: refused job of bob'
}

@test "every way to ask for GPUs counts the same" {
    refused 'asks for 3 GPUs' bob -G3
    refused 'asks for 3 GPUs' bob --gpus-per-node=3
    refused 'asks for 3 GPUs' bob --gres=gpu:a100:3
    refused 'asks for 3 GPUs (1 per task for 3 tasks)' bob -n3 --gpus-per-task=1
    refused 'asks for 3 GPUs (6 tasks, 2 per GPU)' bob -n6 --ntasks-per-gpu=2
    refused 'asks for 4 GPUs (2 per node on 2 nodes)' bob --gres=gpu:2 -n40
    refused 'asks for 1024 GPUs' bob --gres=gpu:1k
    refused 'asks for 3 GPUs' bob --gres=gpu:1,gpu:3
    refused 'asks for 3 GPUs' bob --gres=gpu:3,gpu:0
    refused 'asks for 3 GPUs' bob --gres=gpu:a100:2,gpu:h100:1
    refused '4 GPUs (2 per socket on 2 sockets)' bob --gpus-per-socket=2 --sockets-per-node=1 -n20
    admitted bob --gres=gpu:3,gpu:1
    admitted bob --gres=gpu
    admitted bob --gres=gpu:a100
}

@test "a whole node holds all its GPUs, asked for or not" {
    refused 'could hold 8 GPUs (all there are on 1 whole node)' bob --exclusive -G1
    says 'Leave out --exclusive.'
    refused 'could hold 8 GPUs' bob --exclusive
    refused 'This partition gives out whole nodes.' bob -p whole
    admitted bob --exclusive=user -G1
}

@test "srun and salloc are held to the same" {
    run -1 as bob srun -G3 true
    says 'tenancy: this job asks for 3 GPUs'
    run -1 as bob salloc -G3 true
    says 'tenancy: this job asks for 3 GPUs'
    prints 0,1 as bob srun -G2 printenv CUDA_VISIBLE_DEVICES
}

@test "a range of nodes is narrowed to what fits, and Slurm keeps to it" {
    JOB=$(submit bob -N1-2 --gres=gpu:2)
    await_job "$JOB" RUNNING
    job_has "$JOB" NumNodes 1
}

@test "a job that could be spread over more nodes waits instead" {
    await_job "$(submit root -w n1 -n31)" RUNNING
    await_job "$(submit root -w n2 -n31)" RUNNING
    await_job "$(submit root -n2 --gres=gpu:2 --mem=1)" RUNNING
    as root scancel "$(as root squeue -ho '%i %D' | awk '$2 == 2 { print $1 }')"
    wait_until prints 2 as root sh -c 'squeue -h | wc -l'
    JOB=$(submit bob -n2 --gres=gpu:2 --mem=1)
    wait_until job_has "$JOB" Reason Resources
    as root scancel -w n2
    await_job "$JOB" RUNNING
    job_has "$JOB" NodeList n2
}

@test "a job that names no type never gets more of a capped one" {
    local blocker
    blocker=$(submit root --gres=gpu:a100:8)
    await_job "$blocker" RUNNING
    JOB=$(submit alice --gres=gpu:2)
    wait_until job_has "$JOB" Reason Resources
    as root scancel "$blocker"
    await_job "$JOB" RUNNING
    job_has "$JOB" NodeList n1
    prints n1 as alice srun --gres=gpu:2 printenv SLURMD_NODENAME
    prints n2 as alice srun --gres=gpu:1 -w n2 printenv SLURMD_NODENAME
    refused 'asks for 2 h100 GPUs; role admin in tenant water allows 1 per job.' alice --gpus=h100:2
    refused '2 h100 GPUs' alice --gres=gpu:2 -w n2
    refused '2 h100 GPUs' alice --gres=gpu:2 -x n1
    refused 'no node has a GPU of type H100' alice --gres=gpu:H100:2
}

@test "under a quota on a type, a job always names its type" {
    admitted erin --gres=gpu:1
    [[ $(job_field "$JOB" TresPerNode) == *gpu:a100:1 ]]
    admitted erin -G1 -w n2
    [[ $(job_field "$JOB" TresPerJob) == *gpu:h100:1 ]]
    admitted erin -n4 --ntasks-per-gpu=2
    [[ $(job_field "$JOB" TresPerJob) == *gpu:a100:2 ]]
    refused 'the quota of tenant air is 2' erin -G3 -w n2
}

@test "a job that could never fit its quota is refused, naming the quota" {
    refused 'asks for 3 GPUs; the quota of tenant earth is 2 for all its jobs together.' donna -G3
    refused 'the quota of tenant earth' donna --exclusive
    admitted donna -G2
}

@test "CPUs, memory and nodes count as Slurm would allocate them" {
    refused 'asks for 9 CPUs; tenant fire allows 8 per job.' charlie -n9
    refused '10 CPUs (5 per task for 2 tasks)' charlie -n2 -c5
    refused '12 CPUs (6 per GPU)' charlie --cpus-per-gpu=6 --gpus=2
    refused '12 CPUs (each node keeps CPUs for all the GPUs' charlie -N2 -G4 --cpus-per-gpu=2
    refused '12 CPUs' charlie --mincpus=12
    refused '10 CPUs' charlie --ntasks-per-node=5 -N2
    says 'asks for 2 nodes; tenant fire allows 1 per job.'
    refused 'asks for 17G of memory; tenant fire allows 16G per job.' charlie --mem=17G
    refused '20G of memory (5G per CPU)' charlie -n4 --mem-per-cpu=5G
    refused '18G of memory (9G per GPU)' charlie -G2 --mem-per-gpu=9G
    refused '125G of memory (all the memory of 1 node)' charlie --mem=0
    refused '125G of memory' charlie --mem-per-cpu=0
    admitted charlie -n8 --mem=16G
}

@test "what a partition adds to a job counts too, in each of several partitions" {
    refused '9 CPUs (one for each 2000M of its memory)' charlie -p fat --mem=16G
    refused '12 CPUs (6 per GPU)' charlie -p fat -G2
    refused '12 CPUs (6 per GPU)' charlie -p cpu,fat -G2
    admitted charlie -p cpu,gpu -G2
    refused 'there is no partition nosuch.' charlie -p nosuch
}

@test "time: unlimited is refused, and a job with none gets the default, else the most allowed" {
    refused 'an unlimited time is over the 1 hour allowed' bob -t 0
    refused 'a time limit of 1 hour 1 minute is over' bob -t 61
    refused 'a time limit of 2 hours is over' bob --time-min=120
    admitted bob
    job_has "$JOB" TimeLimit 01:00:00
    admitted bob -p short
    job_has "$JOB" TimeLimit 00:30:00
    admitted charlie
    job_has "$JOB" TimeLimit 00:10:00
}

@test "tasks that need two nodes count as two, though the job has one GPU" {
    refused 'asks for 2 nodes' charlie -n6 --ntasks-per-node=4 -G1 --cpus-per-gpu=1 -w n2
}

@test "each task of an array is a job" {
    refused 'asks for 3 GPUs' bob --array=1-4 -G3
    admitted bob --array=1-4 -G2
}

@test "the components of a heterogeneous job are summed" {
    refused 'asks for 3 GPUs in its components together' bob -G2 : -G1
    refused 'asks for 3 GPUs in its components together' bob -G1 : -n1 : -G2
    run -1 as bob srun -G2 true : -G1 true
    says 'asks for 3 GPUs in its components together'
    admitted bob -n2 --gres=gpu:1 : -n2 --gres=gpu:1
    admitted bob -G2
}

@test "a job is its user's, whoever submits it; root's own skip the limits" {
    refused 'asks for 3 GPUs' root --uid=bob -G3
    admitted root -G8 -t 0
}

@test "a user's text cannot forge a line in the log" {
    refused 'account x\x0aforged is not a tenant' bob -A $'x\nforged'
    run -1 as root grep -q '^forged' /var/log/slurm/slurmctld.log
}

# holds JOB TRES: it runs with that much, such as cpu=16.
holds() {
    await_job "$1" RUNNING
    run -0 as root squeue -hj "$1" -O tres-alloc:200
    [[ ,${output// /}, == *",$2,"* ]] || fail "expected $2 in: $output"
}

@test "GPUs per socket are bounded by the sockets on which the job has a task" {
    holds "$(submit bob --gpus-per-socket=2 --sockets-per-node=2 -o /dev/null)" cpu=1
    prints 0,1 as bob srun --gpus-per-socket=2 --sockets-per-node=2 -w n2 printenv CUDA_VISIBLE_DEVICES
}

@test "under CR_Socket a job fills one socket, or is refused" {
    cluster conf SelectTypeParameters=CR_Socket_Memory
    install_policy <<<'{version: 1, tenants: {water: {members: [bob], limits: {per_job: {cpus: 16}}}}}'
    wait_until plugin_status '.facts.stored | not'
    holds "$(submit bob -N1 -n2)" cpu=16
    holds "$(submit bob -c8 --gres=gpu:1)" cpu=16
    refused '32 CPUs (in whole sockets)' bob -N1 -n2 -m block:cyclic
    refused 'and no --ntasks' bob -n1 -c8 --gres=gpu:1
}
