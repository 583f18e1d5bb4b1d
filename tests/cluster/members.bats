#!/usr/bin/env bats
# Tenants, roles, guests, partitions, QOS, specs, priorities and warn mode, with slurmdbd.

load common

# policy [TOP-LEVEL-LINE...]
policy() {
    printf '%s\n' 'version: 1' "$@"
    cat <<'END'
defaults: {max_time: 2d, max_priority: 3}
specs:
  small: {cpus: 2, memory: 4G}
  notebook: {cpus: 4, memory: 16G, "gpus:a100": 1}
  train: {cpus: 16, memory: 64G, gpus: 4, kinds: [batch]}
  retired: {cpus: 1, enabled: false}
tenants:
  water:
    members:
      "@water": developer
      alice: admin
      erin: {role: developer, limits: {max_priority: 8, per_job: {gpus: 1}}}
    limits: {qos: [normal, long], per_job: {cpus: 32}}
    roles:
      admin: {max_priority: 9, default_priority: 2}
      developer: {per_job: {gpus: 3}}
      guest: {max_time: 1h, kinds: [batch], specs: [small], require_spec: true}
    partitions:
      cpu: {}
      gpu:
        limits: {max_time: 1d}
        roles: {admin: {}, developer: {kinds: [batch]}}
  fire:
    members: ["@fire"]
    projects:
      furnace: {members: [charlie, erin]}
      ember: {default: true, members: [donna, erin]}
  ice: {members: [charlie], suspended: true}
END
}

setup_file() {
    start_cluster --conf 'PartitionName=staff Nodes=n[1-2]'
    as root useradd -m grace
    as root useradd -m heidi
    policy | apply_policy
    as root sacctmgr -iQ add qos long,urgent,brief
    as root sacctmgr -iQ modify qos brief set MaxWall=20
    as root sacctmgr -iQ modify user bob,donna set qos=normal,long,urgent,brief
    as root sacctmgr -iQ add account legacy
    as root sacctmgr -iQ add user frank account=water
    as root sacctmgr -iQ add user grace account=legacy
    as root sacctmgr -iQ modify user charlie set DefaultAccount=furnace
    await_associations
}

teardown() {
    cluster_teardown
    policy | cmp -s - <(as root cat "$POLICY") || policy | install_policy
}

# lands_in ACCOUNT USER
lands_in() {
    admitted "$2" && job_has "$JOB" Account "$1"
}

@test "the most specific setting of each key wins: member, role, tenant, defaults" {
    refused 'the entry of erin in tenant water allows 1 per job' erin -A water -G2
    refused 'role developer in tenant water allows 3 per job' bob -G4
    refused 'tenant water allows 32 per job' bob -n33
    refused 'over the 2 days allowed at this site' bob -t 3-0
    admitted alice -G8
    job_has "$JOB" AdminComment tenancy:v=1,role=admin,kind=batch,priority=2
}

@test "--account picks the tenant, in any case of letters; else Slurm's default account does" {
    admitted erin -A WATER
    job_has "$JOB" Account water
    as root sacctmgr -iQ modify user erin set DefaultAccount=furnace
    wait_until lands_in ember erin
    as root sacctmgr -iQ modify user erin set DefaultAccount=water
    wait_until lands_in water erin
}

@test "a job goes to the default project if its user may use it, else to their first" {
    admitted donna
    job_has "$JOB" Account ember
    admitted charlie -A fire
    job_has "$JOB" Account furnace
    refused 'account ember of tenant fire is not open to charlie.' charlie -A ember
}

@test "an account that is another's, or nobody's, is refused with the user's own" {
    refused 'bob is not a member of tenant fire. With --account, choose water.' bob -A ember
    refused 'account nosuch is not a tenant or a project of this cluster.' bob -A nosuch
    refused 'tenant ice is suspended' charlie -A ice
}

@test "a member whom apply has not reached is told so" {
    policy | sed 's/^      alice: admin/&\n      heidi: developer/' | install_policy
    refused 'not applied yet' heidi
}

@test "outsiders are refused, or run under the defaults alone" {
    refused 'grace is not a member of any tenant.' grace
    policy 'outsiders: allow' | install_policy
    admitted grace -G8 -p staff
    job_has "$JOB" Account legacy
    refused 'over the 2 days allowed at this site' grace -t 3-0
    refused 'account nosuch is not a tenant' bob -A nosuch -G8
}

@test "a guest is whoever Slurm lets use the account" {
    refused 'role guest in tenant water takes only jobs with --spec: small.' frank
    refused 'spec notebook is not open to role guest in tenant water' frank --spec=notebook
    admitted frank --spec=small
    job_has "$JOB" TimeLimit 01:00:00
    job_has "$JOB" AdminComment tenancy:v=1,role=guest,kind=batch,spec=small,priority=1
    refused 'charlie is not a member of tenant water' charlie -A water --spec=small
}

@test "partitions are open by tenant and role, each of several, and are a further ceiling" {
    refused 'partition staff is not open to tenant water, which may use cpu or gpu' bob -p staff
    refused 'partition staff is not open' bob -p cpu,staff
    refused 'partition gpu is not open to role guest in tenant water' frank -p gpu --spec=small
    refused 'a time limit of 2 days is over the 1 day allowed in partition gpu.' bob -p cpu,gpu -t 2-0
    admitted bob -p cpu,gpu
    job_has "$JOB" TimeLimit 1-00:00:00
    admitted donna -p staff
}

@test "a reservation cannot bring a closed partition with it" {
    as root scontrol create reservation=hall partition=staff nodes=n2 users=bob start=now duration=5
    refused 'with --reservation, give --partition too' bob --reservation=hall
    admitted bob --reservation=hall -p cpu
    cancel_jobs
    as root scontrol delete reservation=hall
}

@test "kinds: srun and salloc are interactive, and so is each component of theirs" {
    run -1 as bob srun -p gpu true
    says 'role developer in partition gpu allows no interactive jobs; use sbatch.'
    run -1 as bob salloc -p cpu : -p gpu true
    says 'allows no interactive jobs'
    admitted bob -p gpu : -p gpu
    as alice srun -p gpu true
}

@test "a QOS must be on the list, the user's default one too" {
    admitted bob --qos=LONG
    refused 'QOS urgent is not open to tenant water, which may use normal or long' bob --qos=urgent
    as root sacctmgr -iQ modify user bob set DefaultQOS=urgent
    wait_until refused 'QOS urgent, your default one, is not open' bob
    as root sacctmgr -iQ modify user bob set DefaultQOS=normal
    wait_until admitted bob
}

@test "the time that we give a job is never more than its QOS lets it start with" {
    JOB=$(submit donna --qos=brief)
    await_job "$JOB" RUNNING
    job_has "$JOB" TimeLimit 00:20:00
}

@test "a spec sets the size that the job runs with" {
    JOB=$(submit bob --spec=notebook)
    await_job "$JOB" RUNNING
    prints '4 16G n1' as root squeue -hj "$JOB" -o '%C %m %N'
    cancel_jobs
    prints $'4\n0' as bob srun --spec=notebook printenv SLURM_CPUS_ON_NODE CUDA_VISIBLE_DEVICES
    prints $'2\n2' as bob srun --spec=small -n2 printenv SLURM_CPUS_ON_NODE
}

@test "a spec is judged like any size, and takes no options that would change it" {
    refused 'asks for 4 GPUs; role developer in tenant water allows 3' bob --spec=train
    refused 'spec small sets the job'"'"'s whole size; leave out --mem' bob --spec=small --mem=100G
    refused 'leave out --gres and --gpus' bob --spec=small -G1
    refused 'leave out --ntasks' bob --spec=small -n3
    refused 'leave out --exclusive' bob --spec=small --exclusive
    refused 'there is no spec big' bob --spec=big
    refused 'spec retired is turned off' bob --spec=retired
    run -1 as alice srun --spec=train true
    says 'spec train is not for interactive jobs.'
}

@test "priority has a ceiling by role or member" {
    refused 'priority 4 is over the 3 that this site allows.' bob --tenant-priority=4
    refused 'priority 9 is over the 8 that the entry of erin' erin -A water --tenant-priority=9
    admitted alice --tenant-priority=9
}

@test "a greater priority starts first, and its owner cannot undo it" {
    local blocker low high middle
    blocker=$(submit root -N2 --exclusive)
    await_job "$blocker" RUNNING
    local job=(-w n1 --mem=0 -o /tmp/order --open-mode=append --wrap 'echo $SLURM_JOB_ID')
    low=$(submit bob "${job[@]}")
    high=$(submit bob --tenant-priority=3 "${job[@]}")
    middle=$(submit bob --tenant-priority=2 "${job[@]}")
    run ! as bob scontrol update job "$low" SiteFactor=9000
    as root scancel "$blocker"
    wait_until prints "$(printf '%s\n' "$high" "$middle" "$low")" on_node n1 cat /tmp/order
}

@test "warn mode warns where it would refuse, narrows nothing, and still fills in specs" {
    policy 'mode: warn' | install_policy
    warned 'tenancy: warning: this job asks for 4 GPUs' bob -G4 -t 3-0
    job_has "$JOB" TimeLimit 3-00:00:00
    log_has slurmctld 'tenancy: warned of job of bob'
    warned 'grace is not a member of any tenant' grace
    admitted bob -N1-2 --gres=gpu:2
    job_has "$JOB" NumNodes 1-2
    job_has "$JOB" TimeLimit 7-00:00:00
    admitted bob --spec=small
    job_has "$JOB" MinMemoryNode 4G
}

@test "in warn mode, a tenant that is not applied yet does not stop its members' jobs" {
    { policy 'mode: warn' && echo '  steam: {members: [grace]}'; } | install_policy
    warned 'not applied yet' grace
    job_has "$JOB" Account legacy
}
