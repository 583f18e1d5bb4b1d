#!/usr/bin/env bats
# plan and apply: accounts, associations and limits.

load common
load books

setup_file() { start_cluster; }

teardown() {
    cluster_teardown
    start_afresh
}

@test "apply makes what plan shows, and a second apply changes nothing" {
    put "$POLICY" <<'END'
version: 1
tenants:
  water:
    title: "O'Brien's \\ \"Wässer\" Lab; DROP TABLE x"
    parent: science
    fairshare: 10
    members: {"@water": member, alice: admin}
    quota: {gpus: 8, "gpus:a100": 4, cpus: 48, memory: 200G, running_jobs: 20, queued_jobs: 50}
    limits: {per_user: {gpus: 2, running_jobs: 5, queued_jobs: 9}}
    roles: {admin: {per_user: {gpus: unlimited}}}
  fire:
    parent: water
    members: ["@fire"]
    projects:
      furnace: {members: [charlie], quota: {nodes: 1}, fairshare: 3}
      forge: {default: true}
END
    run -1 stenant plan --check
    says '+ add tenant water' '+ add user bob to water' '+ add account science'
    planned=$output
    prints '' as root sacctmgr -nP list associations account=water
    run -0 stenant plan --json
    equal "$(jq -c '.changes[] | select(.account == "furnace" and .user == null)
        | [.event, .status, .details.settings["GrpTRES:node"].to]' <<<"$output")" '["project.add","due","1"]'

    prints_same "$planned" stenant apply --reason 'first light'
    prints 'root' setting science '' parentname
    prints 'science|10|20|50' setting water '' parentname,share,grpjobs,grpsubmit
    prints 'cpu=48,gres/gpu:a100=4,gres/gpu=8,mem=200G' setting water '' grptres
    prints 'water' setting fire '' parentname
    prints 'fire|3|node=1' setting furnace '' parentname,share,grptres
    prints 'gres/gpu=2|5|9' setting water bob grptres,maxjobs,maxsubmit
    prints '|5' setting water alice grptres,maxjobs
    prints 'alice bob erin' users_of water
    prints '' users_of fire
    prints 'charlie' users_of furnace
    prints 'charlie donna erin' users_of forge
    prints 'forge' default_account charlie
    prints 'O'\''Brien'\''s \ "Wässer" Lab; DROP TABLE x' \
        as root sacctmgr -nP list account water format=description

    transactions=$(as root sacctmgr -nP list transactions)
    prints 'No changes.' stenant plan --check
    prints 'No changes.' stenant apply --reason again
    prints_same "$transactions" as root sacctmgr -nP list transactions
}

@test "a job over its tenant's or its user's quota waits, and then runs" {
    apply_policy <<'END'
version: 1
tenants:
  water:
    members: ["@water"]
    quota: {gpus: 4}
    limits: {per_user: {running_jobs: 1}}
    projects: {rain: {}, snow: {}}
END
    first=$(submit alice -A rain --gpus=3 -t 5)
    await_job "$first" RUNNING
    second=$(submit bob -A snow --gpus=2 -t 5)
    third=$(submit alice -A rain -t 5)
    wait_until job_has "$second" Reason AssocGrpGRES
    wait_until job_has "$third" Reason AssocMaxJobsLimit
    as root scancel "$first"
    await_job "$second" RUNNING
    await_job "$third" RUNNING
}

@test "our limits are cleared when they leave the policy, and the site's own stay" {
    as root sacctmgr -iQ add account legacy GrpTRES=cpu=3
    as root sacctmgr -iQ add user bob account=legacy
    as root sacctmgr -iQ modify user bob set adminlevel=operator
    apply_at_once <<'END'
version: 1
tenants:
  water: {members: [bob], parent: legacy, fairshare: 7, quota: {gpus: 4, cpus: 8, running_jobs: 3}}
END
    prints legacy default_account bob
    prints Operator as root sacctmgr -nP list user bob format=adminlevel
    as root sacctmgr -iQ modify account water set GrpTRES=node=1 MaxWall=60
    as root sacctmgr -iQ add user frank account=water

    put "$POLICY" <<<'{version: 1, tenants: {water: {members: [bob], quota: {cpus: 9}}}}'
    run -0 stenant apply --prune --reason looser
    says 'GrpTRES:cpu 8 -> 9' 'GrpTRES:gres/gpu 4 -> none' 'user frank is in account water' \
        'water has MaxWall=60, which the policy does not set'
    prints 'root|1|cpu=9,node=1||01:00:00' setting water '' parentname,share,grptres,grpjobs,maxwall
    prints 'bob frank' users_of water
    prints 'cpu=3' setting legacy '' grptres
    prints legacy default_account bob

    # Bob's default moves before its association goes.
    as root sacctmgr -iQ modify user bob set defaultaccount=water
    put "$POLICY" <<<'{version: 1, tenants: {water: {members: [alice]}}}'
    run -0 stenant apply --prune --reason 'bob left'
    says '- remove user bob from water' 'their default account'
    prints legacy default_account bob
    as root sacctmgr -iQ remove user bob
    as root sacctmgr -iQ remove account legacy
}

@test "warn mode makes accounts and sets no limits" {
    limited='tenants: {water: {members: [bob], quota: {gpus: 1}, limits: {per_user: {cpus: 1}},
        projects: {pilot: {allocation: grant, su: 1}}}}'
    apply_at_once <<<"{version: 1, mode: warn, $limited}"
    prints bob users_of pilot
    prints '' setting water '' grptres
    prints '' setting pilot '' grptresmins
    apply_at_once <<<"{version: 1, $limited}"
    prints 'gres/gpu=1' setting water '' grptres
    prints 'cpu=1' setting pilot bob grptres
    prints 'billing=60' setting pilot '' grptresmins
    apply_at_once <<<"{version: 1, mode: warn, $limited}"
    prints '' setting water '' grptres
    prints '' setting pilot bob grptres
    prints '' setting pilot '' grptresmins
}

@test "a suspended tenant gets no new jobs from Slurm itself, and keeps those it has" {
    apply_policy <<<'{version: 1, tenants: {water: {members: [bob], quota: {queued_jobs: 5}}}}'
    job=$(submit bob -t 5)
    await_job "$job" RUNNING
    apply_policy <<<'{version: 1, exempt: [bob], tenants: {water: {members: [bob], suspended: true}}}'
    refused AssocGrpSubmitJobsLimit bob
    job_has "$job" JobState RUNNING
    apply_policy <<<'{version: 1, tenants: {water: {members: [bob]}}}'
    admitted bob
}

@test "guests get per_user limits, and a site's association for one partition is not widened" {
    as root sacctmgr -iQ add account water
    as root sacctmgr -iQ add user frank account=water
    as root sacctmgr -iQ add user bob account=water partition=gpu
    apply_at_once <<'END'
version: 1
tenants:
  water: {members: [bob], limits: {per_user: {cpus: 4}}, roles: {guest: {per_user: {cpus: 1}}}}
END
    prints 'cpu=1' setting water frank grptres
    prints 'gpu|cpu=4' setting water bob partition,grptres
    prints 'No changes.' stenant plan
    apply_at_once <<<'{version: 1, tenants: {water: {members: [bob]}}}'
    prints 'water|' setting water frank account,grptres
}

@test "plan shows changes made behind its back, and the jobs that a change would strand" {
    apply_policy <<<'{version: 1, tenants: {water: {members: [alice, bob], quota: {gpus: 4}}}}'
    as root sacctmgr -iQ modify account water set GrpTRES=gres/gpu=64
    as root sacctmgr -iQ remove user alice
    run -1 stenant plan --check
    says 'GrpTRES:gres/gpu 64 -> 4 (changed outside stenant)' 'add user alice to water' \
        '(removed outside stenant)'
    stenant apply --reason restore
    prints 'gres/gpu=4' setting water '' grptres

    admitted bob --gpus=2
    admitted bob --gpus=3
    put "$POLICY" <<<'{version: 1, tenants: {water: {members: [alice, bob], quota: {gpus: 2}}}}'
    prints "~ change tenant water: GrpTRES:gres/gpu 4 -> 2; this strands the pending jobs $JOB" \
        stenant plan
}

@test "removal needs --prune, is refused while there are jobs, and keeps history" {
    apply_policy <<<'{version: 1, tenants: {water: {members: [alice, bob]},
        fire: {members: [charlie, donna], projects: {forge: {}}}}}'
    job=$(submit charlie -t 5)
    await_job "$job" RUNNING
    install_policy <<<'{version: 1, tenants: {water: {members: [alice], roles: {guest: {}}}}}'
    run -0 stenant apply --reason tidy
    says '- remove user bob from water (needs --prune)' "remove tenant fire: not while it has jobs $job"
    prints 'alice bob' users_of water
    refused AssocGrpSubmitJobsLimit bob -A water

    run -1 stenant apply --prune --reason tidy
    says "- remove tenant fire: not while it has jobs $job (refused)"
    prints alice users_of water
    prints 'charlie donna' users_of forge

    cancel_jobs
    wait_until stenant apply --prune --reason tidy
    prints '' as root sacctmgr -nP list account fire,forge
    prints 'charlie|forge' as root sacct -nPX -j "$job" -o user,account
    prints 'No changes.' stenant plan
    prints 'tenant.remove project.remove member.remove member.remove' \
        events --tenant fire --since 1h --last 4
}

@test "a tick follows groups, but no edit that is not applied" {
    apply_policy <<<'{version: 1, tenants: {water: {members: ["@water", gina]}}}'
    put "$POLICY" <<<'{version: 1, tenants: {water: {members: ["@water", gina, donna], quota: {cpus: 1}}}}'
    prints '' stenant tick
    as root gpasswd -a frank water
    as root gpasswd -d bob water
    as root useradd gina
    run -0 stenant tick
    says '+ add user frank to water' '+ add user gina to water' 'close user bob in water'
    prints 'alice bob erin frank gina' users_of water
    prints '0' setting water bob grpsubmit
    prints '' setting water '' grptres
    wait_until submit gina --hold

    as root gpasswd -M alice,bob,erin water
    stenant tick
    prints '' setting water bob grpsubmit
    prints '' stenant tick
}

@test "a name service that fails, or gives an empty group, removes nobody" {
    as root groupadd -U alice,bob crew
    apply_at_once <<<'{version: 1, tenants: {water: {members: ["@crew", frank]}}}'
    as root gpasswd -M '' crew
    run -0 stenant apply --prune --reason empty
    says 'No changes.' 'group crew is empty, so its 2 earlier members stay'
    as root groupdel crew
    run -0 stenant tick
    says 'group crew does not exist'

    # The group lists its users, whom the service for users has lost.
    as root groupadd -U alice,bob crew
    run -0 as root unshare -m sh -c 'grep -vE "^(bob|frank):" /etc/passwd >/tmp/passwd &&
        mount --bind /tmp/passwd /etc/passwd && stenant apply --prune --reason lost'
    says 'No changes.'

    # Nor does a group that has never been seen with its members.
    put "$POLICY" <<<'{version: 1, tenants: {water: {members: ["@renamed"]}}}'
    run -1 stenant apply --prune --reason renamed
    says 'remove user bob from water: not while group renamed shows no members'
    prints 'alice bob frank' users_of water
    prints '' setting water bob grpsubmit
}

@test "what cannot be applied is named, and nothing changes" {
    put "$POLICY" <<<'{version: 1, tenants: {water: {members: [bob], quota: {gres/npu: 1}}}}'
    run -2 stenant apply --reason npu
    says 'the policy limits gres/npu, which Slurm does not track' AccountingStorageTRES
    put "$POLICY" <<<'{version: 1, timezone: Europe/Berlim, tenants: {water: {members: [bob]}}}'
    run ! stenant apply --reason zone
    says Europe/Berlim
    put "$POLICY" <<<'{version: 1, clusters: {lab: {}, far: {}}, tenants: {water: {members: [bob]}}}'
    run -2 stenant apply --reason far
    says 'slurmdbd does not know cluster far'
    put "$POLICY" <<<'{version: 1, tenants: {water: {members: [bob]}}}'
    run -2 stenant apply
    says 'no change without a reason'
    run -2 stenant apply --reason ' '
    run -2 as bob stenant apply --reason mine
    says 'run this as root or as SlurmUser'
    prints '' as root sacctmgr -nP list associations account=water
}

@test "a coop that becomes a grant loses its high priority, and its QOS when the type does" {
    as root sacctmgr -iQ add qos long
    apply_at_once <<<'{version: 1, allocation_types: {coop: {qos: [normal, long]}},
        tenants: {water: {members: [bob], projects: {rain: {allocation: coop, su_per_quarter: 9}}}}}'
    prints long,normal as root sacctmgr -nP list associations account=rain user=bob format=qos
    apply_at_once <<<'{version: 1,
        tenants: {water: {members: [bob], projects: {rain: {allocation: grant, su: 2}}}}}'
    prints normal as root sacctmgr -nP list associations account=rain user=bob format=qos
    prints billing=0 setting rain-hi '' grptresmins
    apply_at_once <<<'{version: 1, tenants: {water: {members: [bob], projects: {rain: {}}}}}'
    prints '' setting rain '' grptresmins
}

@test "one apply moves a default account and removes another user altogether" {
    apply_at_once <<<'{version: 1, tenants: {water: {members: [bob, erin]}}}'
    put "$POLICY" <<<'{version: 1, tenants: {fire: {members: [bob]}}}'
    stenant apply --prune --reason 'bob moves, and erin leaves'
    prints fire default_account bob
    prints '' as root sacctmgr -nP list associations users=erin
}

@test "removing a tree of accounts does not make slurmdbd use memory that it has freed" {
    cluster stop slurmdbd
    as root env GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=165 slurmdbd >/dev/null 2>&1
    wait_until as root sacctmgr -n list clusters
    apply_at_once <<<'{version: 1, tenants: {water: {members: [bob], projects: {rain: {}}}}}'
    put "$POLICY" <<<'{version: 1, tenants: {}}'
    stenant apply --prune --reason 'three levels go at once'
    prints '' as root sacctmgr -nP list associations accounts=water,rain
    cluster restart slurmdbd
}
