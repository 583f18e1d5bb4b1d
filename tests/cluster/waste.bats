#!/usr/bin/env bats
# What real jobs hold and do not use. Only n1 is watched, and its GPU readings are a stand-in's.

load common
load books
load service

setup_file() {
    start_cluster
    apply_policy <<'END'
version: 1
prices: {currency: USD, per_hour: {gpus: 3600}}
# With so short a time, nodes are sampled every second.
defaults: {recycle: [{idle_for: 4s, cpu_below: 1%, kinds: [interactive]}]}
tenants:
  water: {members: {alice: admin, bob: member}}
  fire: {members: [charlie]}
END
    install_nvml
    start_service
    start_watch n1 "${NVML[@]}"
    IDLE=$(submit bob -w n1 -J '=idle' -G 4 -c 8 --mem=16G -t 600 --wrap 'sleep 25')
    BUSY=$(submit alice -w n1 -G 1 --mem=100M --wrap 'echo $$ >pid; exec sleep 25')
    DARK=$(submit charlie -w n2 -G 2 --wrap 'sleep 25')
    export IDLE BUSY DARK
    wait_until as alice test -s pid
    set_gpu 0 100 "$(as alice cat pid)"
    for job in "$IDLE" "$BUSY" "$DARK"; do await_job "$job" COMPLETED; done
    wait_until eval 'stenant tick && waste_has ".total.gpus | .held > 0.04 and .unmeasured < 0.02"'
}

waste_has() { api_has root /waste "$1"; }

@test "tenants, users and jobs are ranked by what they wasted, with its cost" {
    waste_has "[.jobs[].job] == [$IDLE, $BUSY] and .users[0].user == \"bob\" and .tenants[0].tenant == \"water\""
    waste_has '.jobs[0] | (.gpus.idle + .gpus.unmeasured - .gpus.held | fabs) < 0.0001
        and ((.cost | tonumber) - .gpus.idle * 3600 | fabs) < 0.05 and .gpus.idle > 4 * 15 / 3600'
    waste_has '.jobs[1].gpus | .idle < .held / 4'
    run -0 stenant waste --csv
    says "'=idle"
}

@test "what was not measured is not called idle, nor used" {
    waste_has '.tenants[] | select(.tenant == "fire") | .cost == null and .gpus.idle == null
        and .gpus.unmeasured == .gpus.held'
    run -0 stenant waste
    grep -E '^fire .*unmeasured' <<<"$output"
    run -0 stenant jobs "$DARK"
    grep -E '^gpus +2 +unmeasured' <<<"$output"
    never_says 'would have done'
}

@test "a finished job shows its use, and a size that would have done" {
    run -0 as bob stenant jobs "$IDLE"
    says 'This would have done: 1 CPU, 128' '0 GPUs, a time limit of 5 minutes.'
    api_has alice "/jobs/$BUSY" '.job.would_have_done.gpus == 1'
}

@test "a member sees their own and their tenant's sum, and nothing of other tenants" {
    api_has bob /waste '[.users[].user, .jobs[].user, .tenants[].tenant] == ["bob", "bob", "water"]'
    api_has alice /waste '[.users[].user] == ["bob", "alice"]'
    api_has charlie /waste '.jobs == [] and [.tenants[].tenant] == ["fire"]'
    api_has charlie '/waste?user=bob' '.jobs == [] and .users == [] and .tenants == []'
}

@test "it is kept across a restart of the service, and without slurmdbd" {
    stop_service
    cluster stop slurmdbd
    start_service
    waste_has ".jobs[0].job == $IDLE"
    cluster start slurmdbd
}
