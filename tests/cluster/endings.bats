#!/usr/bin/env bats
# Members, rules and delegated changes that end by themselves.

load common
load books
load service

soon() { date -ud "+$1 seconds" +%FT%TZ; }
day() { TZ=Asia/Tokyo date -d "$1 days" +%F; }
await_time() { while (($(date +%s) < $(date -d "$1" +%s))); do sleep 0.2; done; }

# policy [MEMBER [LINE]]
policy() {
    cat <<END
version: 1
timezone: Asia/Tokyo
on_change: /usr/local/bin/hook
${2:-}
tenants:
  water:
    members: {alice: admin, bob: member${1:+, $1}}
    quota: {gpus: 4}
    limits: {per_job: {gpus: 2}}
  fire: {members: [charlie]}
END
}

told() { as root cat /var/tmp/events | jq -rs --arg name "$1" '.[] | select(.event == $name).summary'; }

setup_file() {
    start_cluster
    put /usr/local/bin/hook 755 <<<$'#!/bin/sh\ncat >>/var/tmp/events'
    policy | apply_policy
    stenant tick
    start_service
}

@test "an exception ends on time across a restart: for a job with no tick, and in Slurm with the next" {
    end=$(soon 20)
    run -0 stenant overlay set tenants water limits per_job gpus 8 --until "$end" --reason deadline
    says until
    stenant overlay set tenants water quota gpus 16 --until "$end" --reason deadline
    prints gres/gpu=16 setting water '' grptres
    cluster restart slurmctld
    await_policy
    job=$(submit bob -w n1 -G 8)
    await_job "$job" RUNNING
    run -0 as bob stenant me
    says tenants.water.quota.gpus
    run -0 as charlie stenant me
    never_says water
    cluster stop slurmctld
    await_time "$end"
    cluster start slurmctld
    await_policy
    refused 'tenant water allows 2' bob -G 8
    prints gres/gpu=16 setting water '' grptres
    run -0 stenant tick
    says 'has ended'
    prints gres/gpu=4 setting water '' grptres
    job_has "$job" JobState RUNNING
    prints 'overlay.expire overlay.expire' events --event overlay.expire
    stenant plan
}

@test "a lasting change is back when the exception to it ends" {
    stenant overlay set tenants water limits per_job gpus 3 --reason lasting
    end=$(soon 8)
    stenant overlay set tenants water limits per_job gpus 4 --until "$end" --reason brief
    await_policy
    admitted bob -G 4
    await_time "$end"
    wait_until -t 5 refused 'tenant water allows 3' bob -G 4
    stenant tick
    stenant overlay drop tenants water limits per_job gpus --reason over
    await_policy
    refused 'tenant water allows 2' bob -G 3
}

@test "a visitor's membership ends while slurmdbd is away, and Slurm follows when it is back" {
    end=$(soon 10)
    as alice stenant member add water donna --until "$end" --reason visit
    await_policy
    await_associations
    admitted donna
    cluster stop slurmdbd
    await_time "$end"
    wait_until -t 5 refused 'membership in water held until' donna
    run ! stenant tick
    cluster start slurmdbd
    cancel_jobs
    wait_until stenant tick
    wait_until eval "stenant tick && prints '0|0' setting water donna grpjobs,grpsubmitjobs"
    prints member.expire events --event member.expire
}

@test "a date in the written policy ends the same way, and is then only a warning" {
    end=$(soon 10)
    policy "erin: {until: $end}" "rules: [{name: soon, warn: The disks are full., until: $end},
        {name: later, refuse: We are closed., from: $end, when: {name: late}}]" | apply_policy
    warned 'The disks are full.' erin -J late
    await_time "$end"
    wait_until -t 5 refused 'We are closed.' bob -J late
    admitted bob
    refused 'held until' erin
    cancel_jobs
    stenant tick
    prints '0|0' setting water erin grpjobs,grpsubmitjobs
    run -0 stenant check
    says 'warning: the membership of erin in water has ended'
}

@test "the hook is told once, a week before" {
    policy "erin: {until: $(day 5), email: erin@example.org}, frank: {until: $(day 9)}" | apply_policy
    stenant tick
    stenant tick
    run -0 told member.expiring
    equal "$(grep -c "erin in water holds only until $(day 5)$" <<<"$output")" 1
    never_says frank
    run -0 as frank stenant me
    says "$(day 9)"
    never_says erin
    api_has alice /me '[.endings[].until] == ["'"$(day 5)"'", "'"$(day 9)"'"]'
}

@test "explain and test take a date" {
    policy "frank: {until: $(day 9)}" | apply_policy
    stenant explain --user frank --at "$(day 9) 23:59" -- -G 1
    run -1 stenant explain --user frank --at "$(day 10)" -- -G 1
    says 'held until'
    put /var/tmp/cases.yaml <<END
- {name: during, user: frank, sbatch: -G 1, expect: admitted, at: $(day 9)}
- {name: after, user: frank, sbatch: -G 1, expect: refused}
END
    stenant test --at "$(day 10)" /var/tmp/cases.yaml
    run -1 stenant test /var/tmp/cases.yaml
    says after
}

@test "an end that has passed or is ambiguous changes nothing, and neither does one past one's rights" {
    before=$(stenant overlay --json | jq -c .changes)
    run ! as alice stenant member add water donna --until 03/04/2027 --reason x
    says ambiguous
    run ! as alice stenant member add water donna --until 2020-01-01 --reason x
    says 'has passed'
    run ! as alice stenant overlay set tenants water quota gpus 16 --until 3d --reason x
    prints_same "$before" eval 'stenant overlay --json | jq -c .changes'
}
