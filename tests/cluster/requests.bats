#!/usr/bin/env bats
# Requests: who may ask, who may grant, what then holds, and who is told. sendmail is a stand-in.

load common
load books
load history
load service

setup_file() {
    start_cluster
    put /usr/local/bin/keep-mail 755 <<<$'#!/bin/sh\n{ echo "sendmail $*"; cat; } >>/var/log/mail'
    put /etc/slurm/tenancy-hooks.conf <<<'HOOKS=(send-mail) SENDMAIL=(keep-mail) MAIL_DOMAIN=example.org'
    as root useradd -l -m gina
    apply_policy <<END
version: 1
admins: [donna]
on_change: $TENANCY_SOURCE/contrib/hooks/run-hooks
defaults: {max_time: 1d}
tenants:
  science: {members: {frank: admin}, quota: {gpus: 8}}
  water:
    parent: science
    members: {alice: admin, "@water": member, bob: {email: robert@example.net}}
    quota: {gpus: 2, memory: 100G}
    projects: {rain: {allocation: grant, gpu_hours: 10}}
  fire: {members: {charlie: admin}}
END
    add_history <<<"9001 bob rain gpu $(date -d '-5 hours' +%s) $(date -d '-3 hours' +%s) 4 4096 2 a100"
    stenant tick
    start_service
}

# ask USER WORD...: prints the request's number.
ask() { as "$1" stenant request "${@:2}" --reason 'a deadline' --json | jq -e .request; }
listed() { as "$1" stenant request --json | jq -er ".requests[] | select(.id == $2) | $3"; }
new_mail() { as root sh -c 'cat /var/log/mail && : >/var/log/mail'; }

@test "a department grants more quota in one step, both sides are told, and it ends by itself" {
    new_mail
    id=$(ask bob quota water gpus 6 --until 7d)
    run -0 new_mail
    says 'sendmail -i -- frank@example.org' 'bob asks for a quota of 6 gpus for water until' "stenant request grant $id"
    run -0 as frank stenant request
    says 'open' '2 GPUs' '4 GPU-hours (unmeasured)' 'a deadline'
    # As if watch had seen one GPU for an hour, half idle.
    as root sqlite3 "$BOOKS" "INSERT INTO day_idle (day, tenant, user, currency, first_started, gpus, idle_gpus)
        SELECT max(day), 'water', 'bob', '', 0, 360000, 180000 FROM day"
    run -0 as frank stenant request
    says '4 GPU-hours (25% measured, of that 50% idle)'
    prints '[true,4]' listed frank "$id" '[.may_decide, .use[0].hours + 0] | tojson'
    prints '[false,null]' listed bob "$id" '[.may_decide, .use] | tojson'
    prints '[]' jq -c .requests < <(as charlie stenant request --json)

    for user in bob alice; do
        run -1 as $user stenant request grant "$id"
        says 'only an administrator of science can decide'
    done
    run -2 as charlie stenant request grant "$id"
    says "there is no request $id that you may see"
    as frank stenant request grant "$id" --until "$(date -ud '+12 seconds' +%FT%TZ)"
    prints gres/gpu=6,mem=100G setting water '' grptres
    run -0 new_mail
    says 'sendmail -i -- robert@example.net' "Your request $id is granted"
    run -1 as frank stenant request decline "$id" --reason late
    says 'no longer open'

    has_ended() { stenant tick && prints gres/gpu=2,mem=100G setting water '' grptres; }
    wait_until has_ended
    prints granted listed bob "$id" .state
}

@test "what is past the department's share goes to the platform, which may grant less or decline" {
    new_mail
    id=$(ask bob quota water gpus 12 --until 7d)
    run -0 new_mail
    says 'sendmail -i -- donna@example.org'
    run -1 as frank stenant request grant "$id"
    says "only the platform's administrators can decide"
    run -2 as donna stenant request decline "$id"
    says 'no change without a reason'
    as donna stenant request decline "$id" --reason 'the cluster is full'
    run -0 new_mail
    says robert@example.net 'declined' 'the cluster is full'

    id=$(ask bob budget rain 100 --until 7d)
    run -1 as frank stenant request grant "$id"
    as donna stenant request grant "$id" --amount 50 --until 3d
    (($(left rain) >= 46 * 3600 && $(left rain) <= 50 * 3600))
    prints 50 listed bob "$id" .amount
    stenant_at "$(date -ud '+4 days' '+%F %T')" tick
    (($(left rain) <= 10 * 3600))
}

@test "a member by group gets more time, and nobody else does" {
    refused 'over the 1 day allowed' erin -A water -t 2-0
    id=$(ask erin time water 3d --until 30d)
    run -1 as alice stenant request grant "$id"
    as donna stenant request grant "$id"
    await_policy
    admitted erin -A water -t 2-0
    refused 'over the 1 day allowed' bob -A water -t 2-0

    as alice stenant overlay set tenants water members bob limits max_time 1h --reason test
    id=$(ask bob time water 12h --until 30d)
    as alice stenant request grant "$id"
    id=$(ask bob time water 2d --until 30d)
    run -1 as alice stenant request grant "$id"
    says "can only tighten the platform's limit"
    prints open listed alice "$id" .state
    as bob stenant request withdraw "$id"
}

@test "a user asks to join and then runs, and learns nothing of which tenants exist" {
    run -0 as gina stenant request join fire --reason test
    real=${output//[0-9]/}
    run -0 as gina stenant request join nosuch --reason test
    equal "${output//[0-9]/}" "${real//fire/nosuch}"
    id=$(as charlie stenant request --json | jq -e '.requests | select(length == 1)[0].id')
    as charlie stenant request grant "$id"
    wait_until as gina srun -Q true
    run -1 as gina stenant request join fire --reason test
    says 'is a member of fire already'
    run -1 as donna stenant request grant $((id + 1))
    says 'there is no tenant nosuch'
    as donna stenant request decline $((id + 1)) --reason 'no such tenant'
}

@test "a request that makes no sense is refused, and open ones are limited" {
    wrong() {
        run ! as "$1" stenant request "${@:3}" --reason test
        says "$2"
    }
    wrong bob 'say until when' quota water gpus 4
    wrong bob 'has passed' quota water gpus 4 --until 2020-01-01
    wrong bob "'many' is not" quota water gpus many --until 1d
    wrong bob '100G of memory is allowed already' quota water memory 200 --until 1d
    wrong bob 'no quota of cpus; it has memory, gpus' quota water cpus 4 --until 1d
    wrong bob 'no tenant called fire' quota fire gpus 4 --until 1d
    wrong charlie 'no project called rain is open to you' budget rain 99 --until 1d
    wrong frank 'frank is no member of water' quota water gpus 4 --until 1d
    wrong gina 'is no name of a tenant' join 'a b'

    for name in a b c d e; do id=$(ask charlie join $name); done
    wrong charlie "your request $id asks for that" join e
    wrong charlie 'you have 5 open requests' join f
    run -1 as donna stenant request withdraw "$id"
    as charlie stenant request withdraw "$id"
    for ((i = 5; i < 20; i++)); do as charlie stenant request withdraw "$(ask charlie join f)"; done
    wrong charlie '20 requests in a day' join f
}

@test "with slurmdbd away a request is granted once, and waits for a tick" {
    id=$(ask bob quota water gpus 5 --until 30d)
    cluster stop slurmdbd
    run -2 as donna stenant request grant "$id"
    says 'waits for the next tick'
    prints granted listed bob "$id" .state
    cluster start slurmdbd
    wait_until stenant tick
    prints gres/gpu=5,mem=100G setting water '' grptres
}
