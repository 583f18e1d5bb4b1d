#!/usr/bin/env bats
# How a change reaches Slurm: through an outage, past a fault in the files, and for those who leave.

load common
load books
load service

PART=/etc/slurm/tenancy.d/fire.yaml

policy() {
    cat <<END
version: 1
tenants:
  water:
    members: {alice: admin, bob: member}
    quota: {gpus: 4, cpus: ${CPUS:-20}}
  air:
    members: ["@crew"]
    limits: {per_user: {cpus: ${CPUS:-20}}}
    projects: {kite: {allocation: grant, su: 100}}
END
}

setup_file() {
    start_cluster
    as root groupadd -U donna,erin crew
    put $PART <<<'tenants: {fire: {members: [charlie]}}'
    policy | apply_policy
}

dbd_back() {
    cluster start slurmdbd
    wait_until as root sacctmgr -n list clusters
}

teardown() {
    cluster_teardown
    stop_service
    as root pgrep -x slurmdbd >/dev/null || dbd_back
    as root rm -f /etc/slurm/tenancy.d/stenant-overlay.yaml
    as root gpasswd -M donna,erin crew
    put $PART <<<'tenants: {fire: {members: [charlie]}}'
    policy | install_policy
    wait_until stenant apply --prune --reason 'end of test'
    await_associations
}

why() { stenant jobs --json | jq -r --argjson id "$1" '.jobs[] | select(.id == $id) | .why'; }

# finished USER: prints the id of a job that has run.
finished() {
    local job
    job=$(submit "$1" -t 1 --wrap true) && await_job "$job" COMPLETED && echo "$job"
}

# stays_out USER JOB TEXT: it is held with that reason, and its owner cannot help it.
stays_out() {
    run ! as "$1" scontrol release "$2"
    job_has "$2" JobState PENDING
    job_has "$2" Reason JobHeldAdmin
    run -0 job_field "$2" AdminComment
    says "$3"
    prints "$3" why "$2"
}

@test "a quota that is saved while slurmdbd is away shows as waiting, until a tick has finished it" {
    start_service
    cluster stop slurmdbd
    run -2 stenant overlay set tenants water quota gpus 2 --reason 'fewer paid for'
    says 'set tenants.water.quota.gpus to 2 (waiting)' 'the change is recorded'
    run -0 stenant overlay
    says 'waiting: cannot reach slurmdbd'
    run -2 stenant plan
    says 'set tenants.water.quota.gpus to 2 (waiting)'
    run -1 stenant doctor
    says 'A change is waiting to reach Slurm: set tenants.water.quota.gpus to 2'
    api_has alice /overlay '.changes[0].waiting != null and [.waiting[].status] == ["waiting"]'
    api_has alice /tenants/water/settings '.changes[0].waiting != null'
    api_has charlie /overlay '.changes == [] and .waiting == []'
    run -2 stenant tick

    CPUS=30 policy | put "$POLICY"
    dbd_back
    prints cpu=20,gres/gpu=4 setting water '' grptres
    run -0 stenant tick
    says 'GrpTRES:gres/gpu 4 -> 2'
    prints cpu=20,gres/gpu=2 setting water '' grptres
    api_has alice /overlay '.changes[0].waiting == null and .waiting == []'
    run -0 stenant audit --event tenant.change --last 1
    says 'fewer paid for'
    prints '' stenant tick
    wait_until job_has "$(submit bob --gpus=2 -t 1)" JobState RUNNING
    wait_until job_has "$(submit alice --gpus=1 -t 1)" Reason AssocGrpGRES
}

@test "changes that wait are finished in their order, and an apply replaces the one before it" {
    cluster stop slurmdbd
    put $PART <<<'tenants: {fire: {members: []}}'
    run -2 stenant apply --prune --reason slip
    put $PART <<<'tenants: {fire: {members: [charlie], quota: {cpus: 3}}}'
    run -2 stenant apply --reason mended
    says 'for: mended (waiting)'
    never_says slip
    run -2 stenant overlay set tenants water quota gpus 6 --reason more
    run -2 stenant overlay drop tenants water --reason 'not after all'
    run -2 stenant member add water frank --reason new
    run -0 stenant overlay
    says 'waiting: drop the changes of tenants.water'
    put $PART <<<'tenants: {fire: {members: [charlie], quota: {cpus: 9}}}'
    dbd_back
    stenant tick
    prints charlie users_of fire
    prints cpu=3 setting fire '' grptres
    prints cpu=20,gres/gpu=4 setting water '' grptres
    prints 'alice bob frank' users_of water
    prints '~ change tenant fire: GrpTRES:cpu 3 -> 9' stenant plan
}

@test "a tick gives a group's newcomer the limits that were applied, and undoes nothing done by hand" {
    CPUS=30 policy | put "$POLICY"
    as root sacctmgr -iQ modify account water set GrpTRES=cpu=7
    as root gpasswd -a frank crew
    run -0 stenant tick
    says 'add user frank to kite'
    prints cpu=20 setting kite frank grptres
    prints cpu=7,gres/gpu=4 setting water '' grptres
}

@test "a removed member's waiting, held and requeued jobs do not start, until they are back" {
    local reason='bob may no longer use account water of tenant water'
    done=$(finished bob)
    running=$(submit bob -t 5)
    await_job "$running" RUNNING
    waiting=$(submit bob -t 5 --dependency="afterany:$running")
    held=$(submit bob -t 5 --hold)
    array=$(submit bob -t 5 --array=1-3%1)
    wait_until prints RUNNING as root squeue -hj "${array}_1" -o %T
    stopped=$(submit bob -t 5 --hold)
    as root scontrol hold "$stopped"
    other=$(submit alice -t 5 --hold)

    run -0 stenant member remove water bob --reason left
    says "hold job $waiting: $reason"
    stays_out bob "$waiting" "$reason"
    stays_out bob "$held" "$reason"
    prints $'PENDING JobHeldAdmin\nRUNNING None' as root squeue -hj "$array" -S t -o '%T %r'
    job_has "$other" Reason JobHeldUser
    job_has "$running" JobState RUNNING

    # Before any tick, the closed association keeps these back.
    as bob scontrol requeue "$done,$running"
    for job in "$done" "$running"; do
        await_job "$job" PENDING
        as bob scontrol update job "$job" StartTime=now
        wait_until job_has "$job" Reason AssocGrpJobsLimit
    done
    stenant tick
    stays_out bob "$done" "$reason"
    prints '' stenant tick

    run -0 stenant member add water bob --reason back
    says "release job $waiting"
    await_job "$done" COMPLETED
    await_job "$running" RUNNING
    job_has "$held" Reason JobHeldUser
    job_has "$stopped" Reason JobHeldAdmin
    run -0 job_field "$held" AdminComment
    says role=member
    never_says tenancy:held
}

@test "nor do they while slurmdbd is away, whoever removes them, or if they have left a group" {
    start_service
    done=$(finished bob)
    held=$(submit bob -t 5 --hold)
    leaver=$(submit erin -t 5 --hold)
    stayer=$(submit donna -t 5 --hold)
    cluster stop slurmdbd
    run -2 as alice stenant member remove water bob --reason left
    says 'take bob off the members of water (waiting)' "hold job $held"
    as bob scontrol requeue "$done"
    as root gpasswd -d erin crew
    run -2 stenant tick
    for job in "$held" "$done"; do
        run ! as bob scontrol release "$job"
        job_has "$job" Reason JobHeldAdmin
    done
    job_has "$leaver" Reason JobHeldAdmin

    # A group that seems empty has lost nobody.
    as root gpasswd -M '' crew
    run -2 stenant tick
    job_has "$stayer" Reason JobHeldUser
    as root gpasswd -M donna crew

    dbd_back
    wait_until stenant tick
    prints '0|0' setting water bob grpsubmit,grpjobs
    stays_out erin "$leaver" 'erin may no longer use account kite of tenant air'
    job_has "$stayer" Reason JobHeldUser
}

@test "while a file has a fault, every verb works from the policy in force, and names the fault" {
    local fault="$PART:1:"
    put $PART <<<'tenants: {fire: {membres: [charlie]}}'
    wait_until plugin_status '.policy.faults != []'
    run -1 stenant check
    run -1 stenant apply --reason slip
    says "$fault"
    run -1 stenant plan --check
    for verb in usage tenants overlay plan 'me --user charlie' 'access login' \
        'explain --user charlie -- -c1' 'credit kite 5 --reason gift'; do
        # shellcheck disable=SC2086 # words
        run -0 stenant $verb
        says "$fault" 'the last good policy stays in force'
    done
    as root gpasswd -a frank crew
    run -1 stenant tick
    says 'add user frank to kite' "$fault"

    start_service
    run -0 as charlie stenant me
    says fire "$fault"
    api_has alice /tenants/water/settings ".policy_fault | startswith(\"$fault\")"
    as root chmod 640 $PART
    as root chgrp slurm $PART
    api_has alice /caller '.policy_fault == "a file of the policy has a fault"'
}

@test "members come and go during a fault, past a restart too, and stay so once it is mended" {
    put $PART <<<'tenants: {fire: {members: [charlie}}'
    start_service
    run -0 as alice stenant member add water frank --reason new
    says "$PART:1:" 'add user frank to water'
    wait_until admitted frank
    api_has frank /caller '.tenants[0].name == "water"'
    stenant member remove water bob --reason left
    cluster restart slurmctld
    wait_until refused 'bob is not a member of' bob
    admitted charlie
    cluster stop slurmctld
    run stenant overlay drop tenants water --reason 'as it was'
    says 'drop the changes of tenants.water'
    sleep 3 # so that the plugin reads the overlay as it starts, before it is in control
    cluster start slurmctld
    wait_until admitted bob
    refused 'frank is not a member of' frank

    # A file that cannot be read is a fault too.
    as root ln -sf nowhere $PART
    stenant member add water frank --reason again
    wait_until admitted frank
    put $PART <<<'tenants: {fire: {members: [charlie]}}'
    await_policy
    admitted frank
    prints 'No changes.' stenant plan
    api_has frank /caller 'has("policy_fault") | not'
}

@test "where Slurm would not enforce a limit, apply does its work and fails with the fix" {
    cluster conf AccountingStorageEnforce=associations,nosteps PriorityType=priority/basic
    CPUS=30 policy | put "$POLICY"
    run -1 stenant apply --reason more
    says 'AccountingStorageEnforce=associations,limits,safe,nosteps in slurm.conf' \
        PriorityType=priority/multifactor
    prints cpu=30,gres/gpu=4 setting water '' grptres
    never_says '(waiting)'

    # The lines are not enough before the restart.
    as root sed -i 's/^AccountingStorageEnforce=.*/AccountingStorageEnforce=associations,limits,safe/' \
        /etc/slurm/slurm.conf
    run -1 stenant apply --reason more
    says 'Slurm ignores them' 'restart slurmctld'
    cluster conf AccountingStorageEnforce=limits PriorityType=priority/multifactor AccountingStorageTRES=
    run -1 stenant apply --reason more
    says 'would start jobs that a balance cannot cover' 'slurmctld does not count gres/gpu'
    { echo 'mode: warn' && policy; } | put "$POLICY"
    stenant apply --reason 'no limits'
    cluster conf AccountingStorageEnforce=associations,limits,qos,safe AccountingStorageTRES=gres/gpu
    policy | put "$POLICY"
    stenant apply --reason enforced
}
