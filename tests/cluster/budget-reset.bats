#!/usr/bin/env bats
# A budget when Slurm's usage counters are reset. In partition dear a CPU costs an SU a second.

load common
load books

setup_file() {
    start_cluster --conf 'PartitionName=dear Nodes=n[1-2] TRESBillingWeights=CPU=3600'
    apply_policy <<'END'
version: 1
tenants:
  water:
    members: [bob]
    projects:
      first: {allocation: grant, su: 60}
      second: {allocation: grant, su: 60}
      short: {allocation: grant, su: 1, starts: 2025-08-31, lasts: 6 months}
      leap: {allocation: grant, su: 1, starts: 2023-08-29, lasts: 6 months}
END
    wait_until plugin_status .balances.as_of
}

count() { as root squeue -rhA "$1" -t "$2" -o %i | wc -l; }

# limit_in_force ACCOUNT
limit_in_force() {
    as root scontrol -o show assoc_mgr flags=assoc "accounts=$1" | grep ' UserName= ' |
        grep -oP 'GrpTRESMins=\S*billing=\K[0-9]+'
}

# Leaves the project 6 SU and a counter of at least 120, with 30 jobs of 2 SU, of which 3 run.
spend_most() {
    local job used
    job=$(submit bob -A "$1" -p dear -t 1 --wrap 'sleep 3')
    wait_until prints COMPLETED as root sacct -nPXa -A "$1" -o state
    used=$(as root sacct -nPXj "$job" -o elapsedraw)
    stenant credit --reason 'spent elsewhere' -- "$1" $((used - 54))
    prints $((6 * 3600)) left "$1"
    wait_until prints $(($(counter "$1") + 360)) limit_in_force "$1"
    (($(counter "$1") >= 120))
    ARRAY=$(submit bob -A "$1" -t 120 --array=1-30)
    wait_until prints 3 count "$1" running
}

# The scheduler has been through the jobs since the counter was reset.
only_three_run() {
    wait_until prints 0 counter "$1"
    wait_until prints 360 limit_in_force "$1"
    await_job "$(submit root --nice=1000 --wrap true)" COMPLETED
    prints 3 count "$1" running
    prints 27 count "$1" pending
    wait_until prints AssocGrpBillingMinutes as root squeue -hj "$ARRAY" -t pending -o %r
}

@test "a reset of an account's usage starts only the jobs that its balance covers" {
    spend_most first
    as root sacctmgr -iQ modify account first set RawUsage=0
    only_three_run first
    stenant credit first 3 --reason more
    wait_until prints 4 count first running
}

@test "so does PriorityUsageResetPeriod, at a restart and with slurmdbd away" {
    spend_most second
    cluster stop slurmdbd
    cluster conf PriorityUsageResetPeriod=NOW
    cluster restart slurmctld
    only_three_run second
    cluster start slurmdbd
}

@test "a grant of months ends with the month that lacks its starting day" {
    refused 'its last day was 2026-02-28' bob -A short -t 1
    refused 'its last day was 2024-02-28' bob -A leap -t 1
}
