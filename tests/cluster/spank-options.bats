#!/usr/bin/env bats
# --spec and --tenant-priority hold for the job that they are given to, and no other.

load common

setup_file() {
    start_cluster --no-dbd
    install_policy <<'EOF'
version: 1
defaults: {max_priority: 9}
specs: {small: {cpus: 2, memory: 1G}}
tenants: {water: {members: [bob]}}
EOF
}

# has_options JOB: its stamp names the spec and the priority.
has_options() {
    run -0 job_field "$1" AdminComment
    says spec=small priority=7
}

has_none() {
    run -0 job_field "$1" AdminComment
    says priority=1
    never_says spec=
}

@test "sbatch and srun inside a job inherit neither" {
    outer=$(submit bob --spec=small --tenant-priority=7 --wrap 'sbatch -Q --hold --wrap true
        env -u SLURM_JOB_ID -u SLURM_JOBID srun -Q true')
    await_job "$outer" COMPLETED
    has_options "$outer"
    has_none $((outer + 1))
    has_none $((outer + 2))
}

@test "sbatch inside salloc inherits neither" {
    run -0 as bob salloc -Q --spec=small --tenant-priority=7 sbatch --parsable --hold --wrap true
    inner=$output
    has_options $((inner - 1))
    has_none "$inner"
}

@test "the next component of a heterogeneous job inherits neither" {
    leader=$(as bob sbatch --parsable --hold --spec=small --tenant-priority=7 : -n1 --wrap true)
    has_options "$leader+0"
    has_none "$leader+1"
}

@test "--help shows the three options, and an empty value is an error" {
    run -0 as bob sbatch --help
    says --spec=NAME --tenant-priority=1..9 --volume=NAME
    refused '--spec needs a value' bob --spec=
}
