#!/usr/bin/env bats
# Nodes: owners, hand-overs, tags and GPU sharing. n1 has A100s and n2 H100s.

load common

setup_file() {
    start_cluster --second --conf PriorityWeightPartition=1000 --conf PrivateData=accounts,jobs,reservations,usage,users
    put /usr/local/bin/hook 755 <<'END'
#!/bin/sh
event=$(cat)
case $event in *'"node.handover"'*) ;; *) exit 0 ;; esac
echo "$event" >>/var/log/handovers
sinfo -hN -p cpu -o '%N %T' >/var/log/states
test ! -e /run/hook-interrupts || kill -KILL $PPID
test ! -e /run/hook-fails
END
    as root touch /var/log/handovers
}

# with_nodes YAML [LIMITS]: a policy with those nodes.
with_nodes() {
    cat <<END
version: 1
on_change: /usr/local/bin/hook
nodes: $1
tenants:
  water: {members: [alice, bob], limits: ${2:-{\}}}
  fire: {members: [charlie, donna], projects: [furnace]}
END
}

# runs_on NODES USER OPTION...
runs_on() {
    prints "$1" as "$2" timeout 30 srun -Q "${@:3}" sh -c 'test $SLURM_PROCID != 0 || echo $SLURM_JOB_NODELIST'
}

# Without the star of a node that has not yet answered a restarted slurmctld.
state_of() { as root sinfo -hN -p cpu -n "$1" -o %T | tr -d '*'; }
reserved() { as root scontrol -o show reservations | sed -nE 's/^ReservationName=([^ ]+) .* Nodes=([^ ]+) .*State=ACTIVE.*/\1 \2/p' | sort; }
handovers() { as root jq -sc 'map([.details.node, .details.from.tenant, .details.to.tenant // .details.to.user])' /var/log/handovers; }

@test "a node drains, its jobs finish, on_change runs, and only then is it handed over" {
    with_nodes '{}' | apply_policy
    running=$(submit bob -w n2)
    await_job "$running" RUNNING
    stranded=$(submit bob --hold --gres=gpu:h100:1)
    waiting=$(submit bob --hold)

    with_nodes '{n2: {owner: fire}}' | install_policy
    run -1 as root stenant plan --check
    says "hand over node n2 from the shared nodes to tenant fire, after the jobs $running" \
        "strand the pending jobs $stranded"
    never_says "jobs $stranded, $waiting"
    run -0 as root stenant tick
    prints mixed state_of n2

    run -0 as root stenant apply --reason 'fire bought it'
    says '(draining)'
    prints draining state_of n2
    job_has "$running" JobState RUNNING
    prints '[]' handovers
    prints '' reserved

    as root touch /run/hook-fails
    as bob scancel "$running"
    wait_until prints drained state_of n2
    run -1 as root stenant tick
    says 'exited with 1, so it stays drained'
    prints drained state_of n2
    prints '' reserved

    as root mv /run/hook-fails /run/hook-interrupts
    run ! as root stenant tick
    prints drained state_of n2

    as root rm /run/hook-interrupts
    run -0 as root stenant tick
    equal "$(handovers | jq -c '[length, unique]')" '[3,[["n2",null,"fire"]]]'
    as root grep -x 'n2 drained' /var/log/states
    prints 'tenancy-tenant-fire n2' reserved
    no_node_drained
    prints 'No changes.' as root stenant plan
    run -0 as root stenant audit --event node.handover
    says 'fire bought it'

    # A job from before the change is kept off by Slurm alone.
    as bob scontrol release "$stranded"
    runs_on n2 charlie -w n2
    job_has "$stranded" JobState PENDING
}

@test "a job that fits only another's node is refused, and the owner may use both kinds" {
    refused 'reserved for another tenant or user (n2)' bob -w n2
    refused 'reserved for another' bob -N2
    refused 'reserved for another' bob --gres=gpu:h100:1
    refused 'reserved for another' bob -n 40
    refused 'reserved for another' bob -C h100
    admitted bob
    run ! as bob scontrol update job "$JOB" ReqNodeList=n2 ExcNodeList=n1
    warned 'needs shared nodes beside your own' charlie -N2
    as charlie scontrol release "$JOB"
    as root stenant tick
    await_job "$JOB" RUNNING
    job_has "$JOB" NodeList 'n[1-2]'
    runs_on n1 donna --gres=gpu:a100:1
}

# fill NODE USER: prints the id of a job that has all of it.
fill() {
    local job
    job=$(submit "$2" -w "$1" --exclusive)
    await_job "$job" RUNNING && echo "$job"
}

is_flex() {
    local shown
    shown=$(as root scontrol show reservation tenancy-tenant-fire) || return
    grep -c FLEX <<<"$shown" || true
}

@test "an owner's job waits its turn on the shared nodes, and has its own at once" {
    as root stenant tick
    blocker=$(fill n1 bob)
    others=$(submit bob --exclusive)
    shared_only=$(submit charlie --exclusive --gres=gpu:a100:1 --nice=100)
    at_home=$(submit charlie --exclusive --nice=200)
    await_job "$at_home" RUNNING
    job_has "$at_home" NodeList n2
    anywhere=$(submit charlie --exclusive --nice=100)
    as bob scancel "$blocker"
    await_job "$others" RUNNING
    job_has "$shared_only" JobState PENDING
    job_has "$anywhere" JobState PENDING
}

@test "a job that needs both kinds gets them only when it is first in line, and brings no others" {
    blocker=$(fill n1 bob)
    first=$(submit bob --exclusive)
    both=$(submit charlie -N2 --exclusive --nice=100 2>/dev/null)
    last=$(submit bob --exclusive --nice=200)
    as root stenant tick
    prints 0 is_flex
    as bob scancel "$blocker"
    await_job "$first" RUNNING

    at_home=$(fill n2 donna)
    behind=$(submit donna --nice=300)
    as root stenant tick
    prints 1 is_flex
    job_has "$behind" ExcNodeList n1
    as root scontrol hold "$behind" "$last"
    as root scancel "$at_home" "$first"
    await_job "$both" RUNNING
    as root stenant tick
    prints 0 is_flex
    job_has "$behind" ExcNodeList '(null)'
    job_has "$both" JobState RUNNING
    prints 'No changes.' as root stenant plan
}

@test "a job is narrowed only to nodes that it can get" {
    with_nodes '{n2: {owner: fire}}' '{per_job: {"gpus:a100": 1}}' | install_policy
    refused 'could hold 2 a100 GPUs' bob --gres=gpu:2
}

@test "ownership outlives a restart, and a reservation deleted by hand comes back without a wipe" {
    with_nodes '{n2: {owner: fire}}' | install_policy
    as root scontrol reconfigure
    cluster restart slurmctld
    await_policy
    prints 'tenancy-tenant-fire n2' reserved
    runs_on n2 charlie -w n2

    wait_until as root scontrol delete reservation=tenancy-tenant-fire
    run -0 as root stenant plan
    says 'put right the reservation of tenant fire, to hold n2'
    run -0 as root stenant tick
    prints 'tenancy-tenant-fire n2' reserved
    as root scontrol update reservation=tenancy-tenant-fire accounts=water users=bob
    run -0 as root stenant tick
    run -0 as root scontrol show reservation
    says 'Users=(null)' 'Accounts=fire '
    prints 'No changes.' as root stenant plan
    equal "$(handovers | jq length)" 3
}

@test "a node goes to a user while its old owner runs elsewhere, and two owners stay apart" {
    elsewhere=$(submit charlie -w n1)
    await_job "$elsewhere" RUNNING
    with_nodes '{n2: {owner_user: alice}}' | apply_policy
    prints 'tenancy-user-alice n2' reserved
    equal "$(handovers | jq -c last)" '["n2","fire","alice"]'
    runs_on n2 alice -w n2
    refused 'reserved for another' bob -w n2
    refused 'reserved for another' charlie -w n2
    job_has "$elsewhere" JobState RUNNING
    earlier=$(submit alice --hold -N2 2>/dev/null)
    as charlie scancel "$elsewhere"
    wait_until prints idle state_of n1

    with_nodes '{n1: {owner: fire}, n2: {owner_user: alice}}' | apply_policy
    as alice scontrol release "$earlier"
    runs_on n1 charlie
    runs_on n2 alice
    job_has "$earlier" JobState PENDING
    refused 'reserved for another' bob
}

@test "a node that an administrator drained stays drained, and a hand-over can be called off" {
    job=$(submit charlie)
    await_job "$job" RUNNING
    as root scontrol update node=n2 state=drain reason='bad fan'
    with_nodes '{}' | apply_policy
    prints 'bad fan' as root sinfo -hN -p cpu -n n2 -o %E
    prints draining state_of n1
    count=$(handovers | jq length)

    with_nodes '{n1: {owner: fire}}' | apply_policy
    prints mixed state_of n1
    equal "$(handovers | jq length)" "$count"
    equal "$(reserved | cut -d' ' -f2)" n1
    as root scontrol update node=n2 state=resume
    cancel_jobs
    wait_until prints reserved state_of n1
    with_nodes '{}' | apply_policy
    prints '' reserved
    runs_on 'n[1-2]' bob -N2
}

@test "tags and GPU models work with --constraint, beside Slurm's own features" {
    as root sed -i '/^NodeName=n1 /s/$/ Features=fast/' /etc/slurm/slurm.conf
    as root sed -i -E '/^NodeName=/s/Gres=[^ ]+/&,shard:16/; s/^GresTypes=.*/&,shard/' /etc/slurm/slurm.conf
    as root sh -c 'printf "NodeName=%s Name=shard Count=16\n" n1 n2 >>/etc/slurm/gres.conf'
    cluster restart
    with_nodes '{"n[1-2]": {tags: [ib]}, n1: {tags: {rack: r1}}, n2: {tags: {rack: r2}, gpu_sharing: true}, n9: {owner: fire}}' |
        install_policy
    runs_on n2 bob -C rack=r2
    runs_on n2 bob -C h100
    runs_on n2 root -C 'ib&gpu=h100'
    runs_on n1 bob -C 'fast&(rack=r1|rack=r2)'
    runs_on 'n[1-2]' bob -C 'fast|h100' -N2
    refused 'no node has rack=r7' bob -C rack=r7
    refused 'does not fit on the nodes that have rack=r1' bob -C rack=r1 -N2
    refused 'cannot follow' bob -C '[rack=r1|rack=r2]'
    refused 'Invalid feature' bob -C 'a100&nosuch'
    run -0 as root stenant plan
    says 'No changes.' 'nodes that Slurm does not show: n9'
}

@test "shards are given only where gpu_sharing allows" {
    wait_until admitted bob --gres=shard:1
    runs_on n2 bob --gres=shard:1
    refused 'gpu_sharing is off (n1)' bob --gres=shard:1 -w n1
    admitted bob --gres=shard:1
    run ! as bob scontrol update job "$JOB" ExcNodeList=
    job_has "$JOB" ExcNodeList n1
    admitted bob
    run ! as bob scontrol update job "$JOB" Gres=shard:1
    runs_on n1 bob --gres=gpu:1 -w n1
}

@test "each cluster hands over its own nodes" {
    { with_nodes '{n3: {cluster: lab2, owner: fire}}' && echo 'clusters: {lab: {}, lab2: {}}'; } | install_policy
    run -0 as root stenant apply --reason second
    says 'the nodes of cluster lab2 are handed over by an apply there'
    prints '' reserved
    run -0 as root env SLURM_CONF=/etc/slurm/lab2.conf stenant apply --reason second
    says 'hand over node n3 from the shared nodes to tenant fire'
    prints n3 as charlie env SLURM_CONF=/etc/slurm/lab2.conf timeout 30 srun -Q printenv SLURMD_NODENAME
    run ! as bob env SLURM_CONF=/etc/slurm/lab2.conf sbatch --wrap true
    says 'reserved for another tenant or user (n3)'
}
