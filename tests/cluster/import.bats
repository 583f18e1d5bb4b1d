#!/usr/bin/env bats
# stenant import on a tree made with sacctmgr; what tenants can see; stenant access under real PAM.

load common

PRIVATE=accounts,jobs,reservations,usage,users

setup_file() {
    start_cluster --conf PrivateData=$PRIVATE
    as root sacctmgr -iQ >/dev/null <<'END'
add qos long MaxWall=7-0 MaxJobsPU=2 Priority=10
add qos spare UsageFactor=0.5 Flags=NoReserve,NoDecay GraceTime=30 PreemptMode=requeue GrpWall=90 MaxTRESPA=mem=8G
modify qos long set Preempt=spare
modify account root set MaxSubmitJobs=500
add account science Description="faculty of science: #1" Fairshare=50 GrpTRES=cpu=60,mem=200G MaxWall=2-0
add account water Parent=science Fairshare=10 GrpTRES=gres/gpu=8,gres/gpu:a100=4,billing=500 GrpJobs=20 MaxTRES=gres/gpu=4
add account no Parent=water Fairshare=parent GrpTRESMins=cpu=90000 MaxJobs=7 GrpSubmitJobs=0
add account fire QOS=normal,long DefaultQOS=long
add user alice Account=water MaxJobs=3 GrpTRES=cpu=8 MaxWall=12:00:00 Fairshare=5
add user bob Account=water QOS=+spare
add user bob Account=no
add user charlie Account=fire Partition=cpu MaxJobs=2
add user charlie Account=fire Partition=gpu MaxJobs=1
add user donna,null Account=fire
add user frank Account=root
END
}

dump() { as root sacctmgr -nP list associations; }

@test "plan on an imported policy says No changes, and apply changes nothing" {
    before=$(dump)
    as root sh -c 'stenant import >/root/imported.yaml'
    run -0 --separate-stderr as root stenant plan --check --policy /root/imported.yaml
    equal "$output" 'No changes.'
    as root cat /root/imported.yaml | apply_policy
    prints_same "$before" dump
    run -0 --separate-stderr as root stenant import
    equal "$output" "$(as root cat /root/imported.yaml)"
}

@test "it carries the tree, shares and limits, and names the rest" {
    run -0 --separate-stderr as root stenant import --json
    equal "$(jq -cS .policy.tenants.water <<<"$output")" "$(jq -cS <<<'{
        "parent": "science", "fairshare": 10, "quota": {"gpus": 8, "running_jobs": 20},
        "limits": {"per_job": {"gpus": 4}}, "roles": {"guest": {}},
        "slurm": {"GrpTRES:billing": 500, "GrpTRES:gres/gpu:a100": 4},
        "members": {"bob": {"limits": {"qos": ["normal", "spare"]}}, "alice": {"slurm": {"Fairshare": 5},
            "limits": {"max_time": "12 hours", "per_user": {"cpus": 8, "running_jobs": 3}}}}}')"
    equal "$(jq -c '.policy.tenants.science | [.title, .quota.memory, .limits.max_time]' <<<"$output")" \
        '["faculty of science: #1","200G","2 days"]'
    equal "$(jq -cS '.policy | [.slurm, .tenants.no.slurm, .tenants.fire.limits]' <<<"$output")" "$(jq -cS <<<'[
        {"MaxSubmitJobs": 500}, {"Fairshare": "parent", "GrpTRESMins:cpu": 90000, "MaxJobs": 7},
        {"qos": ["long", "normal"], "default_qos": "long"}]')"
    equal "$(jq -cS .policy.qos <<<"$output")" "$(jq -cS <<<'{
        "long": {"max_time": "7 days", "priority": 10, "per_user": {"running_jobs": 2}, "preempts": ["spare"], "outside_quota": true},
        "spare": {"usage_factor": "0.5", "slurm": {"Flags": "NoReserve,NoDecay", "GraceTime": "30s",
            "PreemptMode": "requeue", "GrpWall": "1 hour 30 minutes", "MaxTRESPA:mem": "8G"}}}')"
    # Only what is for one partition, and a user outside of all tenants.
    equal "$(jq -c '[.not_expressed[] | split(" ")[1]] | unique' <<<"$output")" '["charlie","frank"]'
    run -0 as root cat /root/imported.yaml
    says 'user charlie in account fire, partition gpu: MaxJobs=1' 'user frank in account root'
}

@test "jobs run under the imported policy as they did" {
    admitted bob -A water -G4
    admitted frank
    admitted charlie -p gpu
    refused 'allows 4' bob -A water -G5
    refused 'over the 12 hours' alice -t 1-0
}

@test "PrivateData hides jobs and accounts, but not what the guide says that Slurm reveals" {
    as root sh -c "echo PrivateData=$PRIVATE >>/etc/slurm/slurmdbd.conf"
    cluster restart slurmdbd
    await_job "$(submit donna)" RUNNING
    run -0 as bob sh -ec 'squeue -a; sacct -a; sacctmgr -P list associations; sshare -a'
    says bob
    never_says donna
    for command in 'sacctmgr -P show transactions' sdiag; do
        run -0 as bob sh -c "$command"
        says donna
    done
    # Slurm 22.05 gives the uid alone.
    run -0 as bob scontrol show assoc_mgr flags=qos
    grep -Eq "^ +(donna\()?$(as donna id -u)\)?$" <<<"$output"
}

# let_in ARGUMENT...: the users whom pam_access lets in under the rules of `stenant access`.
let_in() {
    as root stenant access "$@" | put /etc/security/tenancy.conf
    as root sh -c 'for user in root alice bob charlie donna erin frank; do
        su -c "echo $user" $user 2>/dev/null; done; true' | xargs
}

@test "pam_access lets members into their tenant's login nodes, and only administrators elsewhere" {
    put /etc/pam.d/su <<'END'
auth sufficient pam_rootok.so
account required pam_access.so nodefgroup accessfile=/etc/security/tenancy.conf
session required pam_permit.so
END
    install_policy <<'END'
version: 1
admins: [frank]
tenants:
  water: {members: ["@water"]}
  fire: {members: [charlie]}
  ember: {parent: fire, members: [donna]}
END
    prints 'root alice bob erin frank' let_in login water
    prints 'root charlie donna frank' let_in login Fire
    prints 'root alice bob charlie donna erin frank' let_in login
    prints 'root frank' let_in compute
    prints 'root frank' let_in controller
}
