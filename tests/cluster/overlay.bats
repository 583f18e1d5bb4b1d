#!/usr/bin/env bats
# stenant member and stenant overlay, and the hooks that follow members and nodes.
# Only sendmail and ssh are stand-ins: one writes to a file, the other enters a node's namespace.

load common
load history

OVERLAY=/etc/slurm/tenancy.d/stenant-overlay.yaml

setup_file() {
    start_cluster
    put /usr/local/bin/keep-mail 755 <<'END'
#!/bin/sh
{ echo "sendmail $*"; cat; } >>/var/log/mail
END
    put /usr/local/bin/on-node 755 <<'END'
#!/bin/sh
node=$1
shift
exec nsenter -m -t "$(cat "/var/nodes/$node/holder")" -- "$@"
END
    put /etc/slurm/tenancy-hooks.conf <<'END'
HOOKS=(unix-group home netgroup wipe-node send-mail)
SENDMAIL=(keep-mail)
ON_NODE=(on-node)
WIPE_DIRS=(/tmp /local/cache /local/absent)
END
    as root sh -ec 'for user in gina hal u1 u2 u3; do useradd -l -M $user; done'
    policy | apply_policy
}

policy() {
    cat <<END
version: 1
on_change: $TENANCY_SOURCE/contrib/hooks/run-hooks
defaults: {max_time: ${1:-2d}}
tenants:
  water:
    group: rivers
    members: {alice: {role: admin, email: alice@example.org}, bob: {limits: {per_job: {gpus: 1}}}}
    quota: {members: 4}
    roles: {developer: {per_job: {gpus: 3}}}
  fire:
    members: ["@fire"]
  air:
    members: {frank: {role: admin, email: frank@example.org}}
    projects: {kite: {allocation: grant, su: 100, starts: $(date -d '-350 days' +%F)}}
END
}

in_force() { await_policy && await_associations; }
accounts_of() { as root sacctmgr -nP list associations user="$1" format=account | sort | xargs; }
default_of() { as root sacctmgr -nP list user "$1" format=defaultaccount; }

@test "a new member can run at once, and gets their group, home, netgroup and mail" {
    written=$(as root cat "$POLICY")
    run -2 as root stenant member add water gina
    says 'no change without a reason'
    run -0 as root stenant member add water gina --role developer --dry-run
    says 'add user gina to water'
    run ! as root test -e "$OVERLAY"

    run -0 as root stenant member add Water gina --role developer --email gina@example.org --reason 'new postdoc'
    says 'make gina a member of water, with role developer' 'add user gina to water'
    in_force
    prints water as gina srun -Q printenv SLURM_JOB_ACCOUNT
    refused 'role developer in tenant water allows 3' gina -G4
    prints_same "$written" as root cat "$POLICY"
    prints 'No changes.' as root stenant plan
    prints 'No changes.' as root stenant member add water gina --reason again
    run -0 as root stenant audit --user gina
    says 'new postdoc'

    prints 'gina rivers' as root id -Gn gina
    prints 'gina 700' as root stat -c '%U %a' /home/gina
    as gina test -O /home/gina/.profile
    run -0 as root getent netgroup water
    says '(-,alice,)' '(-,gina,)'
    run -0 as root cat /var/log/mail
    says 'sendmail -i -- gina@example.org' 'Subject: Welcome to water on lab' 'with the role developer'
}

@test "adding someone keeps their default account, and stays within the quota" {
    as root stenant member add water charlie --reason visiting
    prints 'fire water' accounts_of charlie
    prints fire default_of charlie
    in_force
    admitted charlie
    job_has "$JOB" Account fire

    run -1 as root stenant member add water hal --reason 'one more'
    says 'tenant water would have 5 members, and its quota allows 4'
    prints '' accounts_of hal
    run -1 as root stenant member add fire hal --role boss --reason typo
    says "unknown role 'boss'"
    run -1 as root stenant member add fire 'hal, x: {' --reason typo
    says 'holds a comma'
}

@test "a removed member gets no new jobs, and is pruned only once theirs are over" {
    in_force
    job=$(submit gina)
    await_job "$job" RUNNING
    run -0 as root stenant member remove water gina --reason left
    says 'take gina off the members of water' 'needs --prune'
    in_force
    refused tenancy: gina
    prints gina as root id -Gn gina
    run -0 as root getent netgroup water
    never_says gina
    run -1 as root stenant member remove water gina --prune --reason left
    says "not while it has jobs $job"

    cancel_jobs
    wait_until as root stenant member remove water gina --prune --reason left
    prints '' accounts_of gina
    run -1 as root grep gina "$OVERLAY"
    run -1 as root stenant member remove fire donna --reason left
    says 'donna is a member of fire through group fire'
}

@test "check and plan name a change that hides a written value, until it is dropped" {
    run -0 as root stenant member add water bob --role developer --reason promoted
    in_force
    refused 'allows 1' bob -G2
    for verb in check plan; do
        run -0 as root stenant "$verb"
        says "tenants.water.members.bob hides what is written at $POLICY:7"
    done

    # The change is now what makes the policy faulty.
    policy | sed /roles:/d | put "$POLICY"
    run -1 as root stenant check
    says stenant-overlay.yaml "unknown role 'developer'"
    as root stenant overlay drop tenants water members bob --reason 'the role is gone'
    run -0 as root stenant check
    never_says hides
    policy | install_policy
}

@test "writers at once lose nothing, and one who read an older policy is told" {
    digest=$(as root stenant overlay --json | jq -r .digest)
    as root bash -c 'for n in {1..3}; do stenant member add fire u$n --reason rush & done; wait'
    for n in {1..3}; do prints fire accounts_of "u$n"; done
    equal "$(as root stenant overlay --json | jq '[.changes[] | select(.path[1] == "fire")] | length')" 3

    run -1 as root stenant overlay set tenants fire quota gpus 2 --digest "$digest" --reason stale
    says 'changed since you read it'
    digest=$(as root stenant check --json | jq -r .digest)
    run -0 as root stenant overlay set tenants fire quota gpus 2 --digest "$digest" --reason fresh --json
    says 'GrpTRES:gres/gpu none -> 2'
    prints_same "$(as root stenant check --json | jq -r '.digest // empty')" jq -r .digest <<<"$output"
    prints 'No changes.' as root stenant plan
    run -1 as root stenant overlay set on_change /bin/true --reason unlisted
    says 'on_change can only be changed in the written policy'
}

@test "a tenant's administrator manages its members and tightens its limits, and no more" {
    as root sh -c 'setsid -f stenant serve >/var/log/slurm/serve.log 2>&1 </dev/null'
    wait_until as alice stenant overlay
    run -0 as alice stenant member add water hal --reason 'summer student'
    prints water accounts_of hal
    equal "$(as root stenant audit --user hal --event member.grant --json | jq -r '.events[0].actor')" alice
    run -1 as bob stenant member remove water hal --reason no
    run -1 as alice stenant member add fire hal --reason no
    run -1 as alice stenant overlay set tenants fire limits max_time 1h --reason no
    says 'you administer no tenant called fire'
    run -1 as alice stenant overlay set tenants water quota members 99 --reason no
    says "only the platform's administrators"
    run -1 as alice stenant overlay set tenants water limits max_time 3d --reason no
    says "can only tighten the platform's limit, which is 2d"
    run -1 as alice stenant overlay set tenants water members bob limits per_job gres/gpu 2 --reason no
    says 'which is 1'
    run -1 as alice stenant overlay set tenants water limits per_user gres/npu 1 --reason no
    says 'Slurm does not track gres/npu'
    run -0 as alice stenant overlay
    never_says fire

    as alice stenant overlay set tenants water limits max_time 1d --reason tidy
    as alice stenant overlay set tenants water limits per_user running_jobs 5 --reason tidy
    prints 5 as root sacctmgr -nP list associations user=hal format=maxjobs
    in_force
    refused 'over the 1 day allowed' hal -t 36:00:00
    policy 6h | install_policy
    refused 'over the 6 hours allowed' hal -t 12:00:00
}

@test "a tenant's administrators get mail when a grant nears its end, and when it runs low" {
    echo "900 frank kite cpu $(date -d '-3 hours' +%s) $(date +%s) 32 1 0 -" | add_history
    as root stenant tick
    run -0 as root cat /var/log/mail
    says 'sendmail -i -- frank@example.org' 'Subject: The grant of kite ends on 2' \
        'Subject: The balance of kite is low' 'of its 100'

    as root stenant audit --event allocation.low --json |
        jq '.events[0] | .version = 1 | .account = "x\nBcc: ${USER}"' |
        as root "$TENANCY_SOURCE/contrib/hooks/send-mail"
    run -0 as root cat /var/log/mail
    says 'Subject: The balance of x Bcc: ${USER} is low'
}

@test "a week before, a visitor is told of their end, and administrators of an exception's" {
    as root stenant member add air donna --email donna@example.org --until 3d --reason visit
    as root stenant overlay set tenants water limits max_time 9d --until 3d --reason deadline
    as root stenant tick
    run -0 as root cat /var/log/mail
    says 'sendmail -i -- donna@example.org' 'Your membership of air on lab holds until 2' \
        'The change of tenants.water.limits.max_time on lab ends after 2'
    as root stenant member remove air donna --prune --reason over
    as root stenant overlay drop tenants water limits max_time --reason over
}

@test "a node is wiped of users' files before it is handed over" {
    on_node n2 sh -ec 'mkdir -p /local/cache/water /local/keep; cd /local/cache/water
        install -o bob /dev/null "./-secret file"; install -o bob /dev/null /local/keep/data
        install -d -o bob -m 000 /tmp/locked; touch /tmp/locked/inner /tmp/system
        ln -s /local/keep /tmp/link; chown -h bob /tmp/link'
    on_node n1 install -o bob /dev/null /tmp/other
    as root stenant overlay set nodes n2 '{owner: fire}' --reason bought
    run -0 as root stenant apply --reason bought
    says 'hand over node n2 from the shared nodes to tenant fire'
    prints $'/local/cache/water\n/local/keep/data\n/tmp/system' \
        on_node n2 sh -c 'find /tmp /local/cache /local/keep -mindepth 1 | sort'
    on_node n1 test -e /tmp/other
    no_node_drained
}
