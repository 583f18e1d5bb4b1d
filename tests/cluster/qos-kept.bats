#!/usr/bin/env bats
# The QOS that the policy makes and keeps, and who gets them.

load common
load service

policy() {
    cat <<'END'
version: 1
qos:
  long: {max_time: 5d, per_user: {running_jobs: 1, gpus: 3}}
  debug: {max_time: 15m, per_job: {gpus: 1}, priority: 100, slurm: {Flags: [NoDecay, denyonlimit], MinTRES:mem: 100M}}
  scavenger: {outside_quota: true, preemptible: true, usage_factor: 0}
tenants:
  science:
    limits: {qos: [normal, long, scavenger]}
  water:
    parent: science
    quota: {gpus: 4}
    roles: {tester: {qos: [normal, debug], default_qos: debug}}
    members: {alice: admin, bob: tester}
  fire:
    members: {charlie: admin}
  air:
    members: [donna]
    limits: {qos: [long, debug], default_qos: long}
END
}

dump() { as root sh -c 'sacctmgr -nP list associations; sacctmgr -nP list qos' | sort; }

setup_file() {
    start_cluster --conf PreemptType=preempt/qos --conf PreemptMode=REQUEUE
    as root sacctmgr -iQ >/dev/null <<'END'
add qos long MaxWall=2-0 Priority=7
add qos vip Priority=1000
add account air
add user donna Account=air
END
    dump >"$BATS_FILE_TMPDIR/before"
    policy | apply_policy
    start_service
}

qos_has() { prints "$3" as root sacctmgr -nP list qos "$1" format="$2"; }

@test "apply makes each QOS with the settings that are written, and leaves the others" {
    qos_has long maxwall,maxjobspu,maxtrespu,priority '5-00:00:00|1|gres/gpu=3|7'
    qos_has debug maxwall,maxtres,priority,mintres,flags '00:15:00|gres/gpu=1|100|mem=100M|DenyOnLimit,NoDecay'
    qos_has scavenger usagefactor,preempt '0.000000|'
    qos_has vip priority,preempt '1000|scavenger'
    prints 'No changes.' as root stenant plan --check
    run as root stenant audit --event qos.add --json
    equal "$(jq -c '[.events[].details.qos]' <<<"$output")" '["debug","scavenger"]'
}

@test "a tenant gets the QOS that it lists or inherits, and its default" {
    admitted alice --qos=long -t 5-0
    refused 'QOS debug is not open to tenant science' alice --qos=debug
    refused 'QOS long allows 3 per user at one time' alice --qos=long -G4
    admitted bob
    job_has "$JOB" QOS debug
    admitted donna
    job_has "$JOB" QOS long
    refused 'Invalid qos specification' charlie --qos=long
}

@test "a tenant's administrator can give their tenant no QOS that the platform has not" {
    as charlie stenant overlay set tenants fire limits qos '[normal, vip]' --reason test
    run as charlie stenant overlay set tenants fire limits default_qos vip --reason test
    says 'among the QOS that the platform lists for it'
    as root stenant apply --reason test
    refused 'Invalid qos specification' charlie --qos=vip

    as alice stenant overlay set tenants water limits default_qos long --reason test
    await_policy
    admitted alice
    job_has "$JOB" QOS long
    as root stenant overlay drop tenants --reason test
    await_policy
    admitted alice
    job_has "$JOB" QOS normal
}

@test "a QOS outside the quota takes jobs past it, and a preemptible one gives way" {
    local scavenger other
    scavenger=$(submit alice --qos=scavenger -N2 --gres=gpu:8)
    await_job "$scavenger" RUNNING
    other=$(submit charlie --gres=gpu:1)
    await_job "$other" RUNNING
    await_job "$scavenger" PENDING
}

@test "plan shows drift in a QOS and in who has it, and the jobs that a lower limit strands" {
    as root sacctmgr -iQ >/dev/null <<'END'
modify qos debug set Priority=5 Flags=OverPartQOS
modify account science set QOS-=long
END
    run -1 as root stenant plan --check
    says 'change qos debug: ' 'Priority 5 -> 100' 'Flags OverPartQOS -> DenyOnLimit,NoDecay' 'QOS:long none -> yes' 'changed outside stenant'
    as root stenant apply --reason test
    prints 'No changes.' as root stenant plan --check

    admitted alice --qos=long -t 4-0
    policy | sed 's/max_time: 5d/max_time: 3d/' | put /root/draft.yaml
    run as root stenant plan --policy /root/draft.yaml
    says "MaxWall 7200 -> 4320; this strands the pending jobs $JOB"
}

@test "a QOS that has left is pruned only when it has no jobs, and backing out leaves Slurm as it was" {
    admitted alice --qos=scavenger
    policy | sed '/^  scavenger/d; s/, scavenger//' | install_policy
    run -1 as root stenant apply --prune --reason test
    says 'remove qos scavenger: not while it has jobs'
    cancel_jobs

    printf 'version: 1\nmode: warn\ntenants: {}\n' | install_policy
    wait_until as root stenant apply --prune --reason 'back out'
    prints_same "$(<"$BATS_FILE_TMPDIR/before")" dump
}
