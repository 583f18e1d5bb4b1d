#!/usr/bin/env bats
# Tags, owners and caps for jobs that are waiting, as nodes come, go and change. n4 is dynamic, and
# twice the size of the others.

load common

GATE='NodeName=DEFAULT State=DRAIN Reason="tenancy: new node"'

setup_file() {
    start_cluster --conf MaxNodeCount=8 --conf PriorityWeightPartition=1000 --conf TreeWidth=65533 \
        --conf 'PartitionName=cpu Nodes=ALL Default=YES' --conf 'PartitionName=gpu Nodes=n[1-2]'
    printf '%s\n' -Z --conf 'CPUs=64 Sockets=2 CoresPerSocket=32 ThreadsPerCore=1 RealMemory=256000' |
        put /etc/default/n4
}

teardown() {
    cluster_teardown
    if as root scontrol show node n4 >/dev/null; then node_goes; fi
}

# with_nodes YAML
with_nodes() {
    cat <<END
version: 1
nodes: $1
tenants:
  water: {members: [alice, bob], limits: {per_job: {cpus: 40}}}
  fire: {members: [charlie, donna]}
END
}

state_of() { as root sinfo -hN -p cpu -n "$1" -o %T | tr -d '*'; }

# excludes JOB NODE,NODE...
excludes() { equal "$(as root scontrol show hostnames "$(job_field "$1" ExcNodeList)" | sort -u | paste -sd ,)" "$2"; }

node_comes() {
    cluster start n4
    wait_until plugin_status '.facts.nodes == 3'
}

delete_node() {
    as root scontrol update node=n4 state=down reason=leaving && as root stenant tick &&
        as root scontrol delete node=n4
}

# Under ReturnToService=2, a slurmd's last answer brings its node up again, and may be counted late.
node_goes() {
    cluster stop n4
    wait_until delete_node
    wait_until plugin_status '.facts.nodes == 2'
}

fill_old_nodes() {
    FILLER=$(submit donna -w n1,n2 --exclusive)
    await_job "$FILLER" RUNNING
}

@test "apply and doctor want dynamic nodes to arrive drained" {
    with_nodes '{n1: {tags: [ssd]}}' | install_policy
    run -1 as root stenant apply --reason test
    says 'a dynamic node would take waiting jobs' "$GATE"
    run -1 as root stenant doctor
    says 'A dynamic node would take waiting jobs'

    put /etc/slurm/gate.conf <<<"$GATE"
    cluster conf 'Include gate.conf'
    with_nodes '{n1: {tags: [ssd]}}' | apply_policy
    no_node_drained
    run as root stenant doctor
    says 'No new node takes jobs before it is looked at.'
}

@test "a node that comes takes no waiting job that needs a tag, or that it would put over a cap" {
    fill_old_nodes
    tagged=$(submit bob -C ssd)
    whole=$(submit bob --exclusive)
    excludes "$whole" '(null)'
    plain=$(submit alice)
    node_comes
    prints drained state_of n4
    run -0 as root stenant tick
    says "renew the excluded nodes of the waiting jobs" 'open the new node n4'
    await_job "$plain" RUNNING
    job_has "$plain" NodeList n4
    as alice scancel "$plain"
    excludes "$tagged" n2,n4
    excludes "$whole" n4
    prints n4 as charlie srun -Q --exclusive printenv SLURMD_NODENAME
    job_has "$tagged" JobState PENDING
    job_has "$whole" JobState PENDING
    prints '' as root stenant tick

    node_goes
    as root stenant tick
    excludes "$tagged" n2
    run ! as root scontrol --future show node n4
    as bob scontrol hold "$tagged"
}

@test "a node that comes with the tag takes the job that waits for it" {
    with_nodes '{n1: {tags: [ssd]}, n4: {tags: [ssd]}}' | apply_policy
    fill_old_nodes
    tagged=$(submit bob -C ssd)
    node_comes
    as root stenant tick
    await_job "$tagged" RUNNING
    job_has "$tagged" NodeList n4
}

@test "an owner's node goes to its owner when it comes, can be deleted, and is theirs again" {
    with_nodes '{n4: {owner: fire}}' | apply_policy
    fill_old_nodes
    others=$(submit bob)
    for _ in first second; do
        owners=$(submit charlie --nice=100)
        node_comes
        as root stenant tick
        await_job "$owners" RUNNING
        job_has "$owners" NodeList n4
        job_has "$others" JobState PENDING
        run -0 as root scontrol show reservation tenancy-tenant-fire
        says 'Nodes=n4 '
        as charlie scancel "$owners"
        node_goes
        as root stenant tick
        excludes "$others" '(null)'
    done
    as donna scancel "$FILLER"
    await_job "$others" RUNNING
}

@test "a waiting job gets a node that is shared again, and keeps its user's own exclusions" {
    with_nodes '{n2: {owner: fire}}' | apply_policy
    await_job "$(submit bob -w n1 --exclusive)" RUNNING
    waiting=$(submit bob)
    picky=$(submit bob -x n2)
    excludes "$waiting" n2
    with_nodes '{}' | apply_policy
    await_job "$waiting" RUNNING
    job_has "$waiting" NodeList n2
    excludes "$picky" n2
    job_has "$picky" JobState PENDING
}

@test "a waiting job follows a tag that moves, also after its user has changed what it excludes" {
    with_nodes '{n1: {tags: [ssd]}}' | apply_policy
    admitted bob -C ssd
    as bob scontrol update job "$JOB" ExcNodeList=
    as root stenant tick
    excludes "$JOB" n2
    with_nodes '{n2: {tags: [ssd]}}' | install_policy
    as root stenant tick
    as bob scontrol release "$JOB"
    await_job "$JOB" RUNNING
    job_has "$JOB" NodeList n2
    job_has "$JOB" AdminComment 'tenancy:v=1,role=member,kind=batch,priority=1,tags=ssd,off=n1'
}

@test "a job whose tag has left every node waits, and runs when it is back" {
    with_nodes '{n1: {tags: [ssd]}}' | apply_policy
    blocker=$(submit bob -w n1 --exclusive)
    await_job "$blocker" RUNNING
    tagged=$(submit bob -C ssd)
    with_nodes '{n9: {tags: [ssd]}}' | apply_policy
    as bob scancel "$blocker"
    prints n1 as alice srun -Q -w n1 --exclusive printenv SLURMD_NODENAME
    job_has "$tagged" JobState PENDING
    with_nodes '{n2: {tags: [ssd]}}' | apply_policy
    await_job "$tagged" RUNNING
    job_has "$tagged" NodeList n2
}

@test "an owner that is only written keeps no waiting job off" {
    with_nodes '{}' | apply_policy
    admitted bob
    with_nodes '{n2: {owner: fire}}' | install_policy
    as root stenant tick
    excludes "$JOB" '(null)'
    as root stenant apply --reason test
    excludes "$JOB" n2
}

@test "a node that Slurm hides is closed by its name" {
    with_nodes '{}' | apply_policy
    as root scontrol create nodename=n7 cpus=4 state=future
    with_nodes '{n1: {tags: [ssd]}}' | install_policy
    closed() { admitted charlie -C ssd && excludes "$JOB" n2,n7; }
    wait_until closed
}
