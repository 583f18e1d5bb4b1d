#!/usr/bin/env bats
# One policy for two clusters, lab and lab2, on one slurmdbd.

load common
load books

setup_file() {
    start_cluster --second
}

# on_lab2 USER COMMAND...
on_lab2() { as "$1" env SLURM_CONF=/etc/slurm/lab2.conf "${@:2}"; }

# policy_with_pilot_on CLUSTER
policy_with_pilot_on() {
    install_policy <<END
version: 1
clusters: {lab: {region: eu}, lab2: {}}
tenants:
  water:
    members: [bob]
    quota: {cpus: 32}
    projects:
      pilot: {allocation: grant, su: 100, starts: $(date -d yesterday +%F), cluster: $1}
      open: {}
  fire: {members: [charlie], clusters: [lab2]}
END
}

@test "one apply reaches every cluster, and each tenant only its own" {
    policy_with_pilot_on lab
    run -0 stenant apply --reason both
    says 'add tenant water on lab:' 'add tenant water on lab2:' 'add tenant fire on lab2'
    prints 'cpu=32' setting water '' grptres lab2
    prints charlie users_of fire lab2
    prints '' users_of fire lab
    prints '' users_of pilot lab2
    prints 'No changes.' on_lab2 root stenant apply --reason both

    await_associations
    refused 'account fire is not on cluster lab; use cluster lab2' charlie -A fire
    wait_until on_lab2 charlie srun -t 1 true
    run ! on_lab2 bob srun -A pilot -t 1 true
    says 'account pilot is not on cluster lab2'
    run -1 on_lab2 root stenant credit pilot 5 --reason twice
    says 'run this on the controller of cluster lab'
}

@test "a balance that moves to another cluster is not spent twice" {
    job=$(submit bob -A pilot -c 30 -t 1 --wrap 'sleep 2')
    # In Slurm 22.05 a short job's end can reach slurmdbd before its start, which has its account.
    wait_until prints COMPLETED as root sacct -nPXj "$job" -A pilot -o state
    wait_until as root sh -c "sacct -nPXj $job -o alloctres | grep -q billing=30"
    spent=$((30 * $(as root sacct -nPXj "$job" -o elapsedraw)))
    ((spent > 0))

    policy_with_pilot_on lab2
    on_lab2 root stenant apply --reason move
    prints 'billing=0' setting pilot '' grptresmins lab
    prints "billing=$(((360000 - spent) / 60))" setting pilot '' grptresmins lab2

    # The first controller still has the old terms in its books.
    run -0 stenant tick
    says 'project pilot stays shut here while it is open on cluster lab2'
    prints 'billing=0' setting pilot '' grptresmins lab
    stenant apply --prune --reason move
    prints '' users_of pilot lab
    on_lab2 root stenant tick
    prints "billing=$(((360000 - spent) / 60))" setting pilot '' grptresmins lab2
}

@test "a job on another cluster stops a removal there, and a tenant can have a cluster to itself" {
    job=$(on_lab2 bob sbatch --parsable --hold -A open --wrap true)
    install_policy <<<'{version: 1, outsiders: allow, clusters: {lab: {}, lab2: {owner: fire}},
        tenants: {water: {members: [bob]}, fire: {members: [charlie]}}}'
    run -1 stenant apply --prune --reason isolate
    says "remove tenant water on lab2: not while it has jobs ${job%;*} (refused)"
    on_lab2 root scancel "${job%;*}"
    wait_until stenant apply --prune --reason isolate
    prints '' users_of water lab2
    prints bob users_of water lab
    prints '' users_of fire lab
    outsider_refused() { on_lab2 frank sbatch --hold --wrap true 2>&1 | grep 'for one tenant alone'; }
    wait_until outsider_refused
}
