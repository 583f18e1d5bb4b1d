#!/usr/bin/env bats
# per_user holds over all of a tenant's accounts.

load common
load lending

policy() {
    cat <<END
version: 1
qos: {free: {outside_quota: true}}
defaults: {qos: [normal, free]}
tenants:
  water:
    members: {alice: admin, bob: member, donna: member}
    limits: {per_user: {$1}}
    projects:
      rain: {default: true}
      snow: {members: [alice, bob], allocation: coop, su_per_quarter: 9000000}
  fire: {members: [alice], limits: {per_user: {gpus: 4}}}
END
}

setup_file() {
    start_cluster
    policy 'gpus: 4' | apply_policy
}

licences() { as root sacctmgr -nP list resource format=count | sort -n | xargs; }

known_licences() { as root scontrol -o show licenses | sed -nE 's/.* Total=([0-9]+).*/\1/p' | sort -n | xargs; }

await_licences() { wait_until prints "$1" known_licences; }

@test "two projects and a coop's -hi account share one limit, which is each user's and tenant's own" {
    await_licences '4 4'
    local first second
    first=$(submit alice -A rain -G 3 -t 5)
    await_job "$first" RUNNING
    second=$(submit alice -A snow-hi -G 2 -t 5)
    await_why "$second" 'tenant water allows each user 4 GPUs at one time; with 3 GPUs in use'
    await_job "$(submit alice -A snow -G 1 -t 5)" RUNNING
    await_job "$(submit bob -A snow -G 4 -t 5)" RUNNING
    await_job "$(submit alice -A fire -G 4)" RUNNING
    await_job "$(submit alice -A rain -G 2 --qos free)" RUNNING
    as alice scontrol update job "$second" Licenses=
    as alice scontrol update job "$first" Licenses=
    [[ $(job_field "$first" Licenses) == tenancy.*:3 && $(job_field "$second" Licenses) == tenancy.*:2 ]]
    job_has "$second" JobState PENDING
    as alice scancel "$first"
    await_job "$second" RUNNING
}

@test "someone with one account needs no licence, and nobody can take another's" {
    admitted alice -A rain -G 1
    admitted donna -G 1 -L "$(job_field "$JOB" Licenses)"
    job_has "$JOB" Licenses '(null)'
}

@test "a tick counts a running job as what it holds" {
    as root scontrol update node=n2 state=drain reason=test
    JOB=$(submit alice -A rain -N 1-2 --gres=gpu:2)
    await_job "$JOB" RUNNING
    as root scontrol update node=n2 state=resume
    [[ $(job_field "$JOB" Licenses) == *:4 ]]
    as root stenant tick
    [[ $(job_field "$JOB" Licenses) == *:2 ]]
    await_job "$(submit alice -A snow -G 2 -t 5)" RUNNING
    as alice stenant me --json | jq -e '[.tenants[] | select(.name == "water").quotas[].used] | unique == [4]'
}

@test "a change of the limit reaches Slurm, and jobs that are older than it" {
    local running waiting
    running=$(submit bob -A rain -G 1)
    await_job "$running" RUNNING
    admitted bob -A snow -t 5
    waiting=$JOB
    as root stenant overlay set tenants water limits per_user running_jobs 1 --reason test
    await_licences '1 1 4 4'
    as root stenant tick
    as bob scontrol release "$waiting"
    wait_until job_has "$waiting" Reason Licenses
    as root stenant overlay drop tenants --reason test
    await_job "$waiting" RUNNING
    policy 'gpus: 6' | apply_policy
    await_licences '6 6'
    as root stenant plan --check
}

@test "queued_jobs is counted over them too" {
    policy 'queued_jobs: 3' | apply_policy
    prints '' licences
    admitted alice -A rain --array=1-2
    refused 'you have 2 queued jobs in the accounts of tenant water' alice -A snow -t 5 --array=1,5
    admitted alice -A snow -t 5
    refused 'tenant water allows 3 per user' alice -A snow-hi -t 5
}
