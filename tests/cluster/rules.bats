#!/usr/bin/env bats
# Site rules beside limits, updates and job_submit.lua. recipes.bats has the fields.

load common

setup_file() {
    local shape='NodeHostname=ctl Sockets=2 CoresPerSocket=16 RealMemory=128000'
    start_cluster --no-dbd --conf Licenses=matlab:10 --conf 'PartitionName=big Nodes=n[1-2]' \
        --conf "NodeName=n1 Port=17001 $shape Gres=gpu:a100:8 Feature=old,ssd" \
        --conf "NodeName=n2 Port=17002 $shape Gres=gpu:h100:8 Feature=new,ssd"
}

@test "the site's rules run before the tenant's, and each sees what the last one set" {
    install_policy <<'END'
version: 1
rules:
  - {set: {comment: site}}
  - {when: {comment: site, tenant: water}, set: {comment: "${COMMENT}-${ROLE}"}}
tenants:
  water:
    members: {bob: admin}
    rules: [{when: {account: unset}, set: {comment: "${COMMENT}-${ACCOUNT}"}}]
  fire: {members: [charlie]}
END
    admitted bob
    job_has "$JOB" Comment site-admin-water
    admitted bob -A water
    job_has "$JOB" Comment site-admin
    admitted charlie
    job_has "$JOB" Comment site
    admitted root
    job_has "$JOB" Comment ''
}

@test "no rule lifts a limit, and a new account brings its own" {
    install_policy <<'END'
version: 1
rules:
  - {when: {name: greedy}, set: {gpus: 4, time: 2h}}
  - {when: {name: moved}, set: {account: fire}}
tenants:
  water: {members: [bob], limits: {per_job: {gpus: 2}, max_time: 1h}}
  fire:
    members: [bob]
    limits: {per_job: {gpus: 1}}
    rules: [{name: hot, when: {time: unset}, refuse: Fire needs a time.}]
END
    refused 'asks for 4 GPUs' bob -A water -J greedy
    says 'a time limit of 2 hours'
    refused 'tenant fire allows 1' bob -A water -J moved -G2
    says 'Fire needs a time. (rule hot)'
}

@test "rules see a spec's size" {
    install_policy <<'END'
version: 1
specs: {train: {cpus: 4, memory: 8G, gpus: 2}}
rules: [{when: {spec: train, gpus: 2, cpus_per_gpu: 2, memory: 8G}, set: {partition: gpu}}]
tenants: {water: {members: [bob]}}
END
    admitted bob --spec=train
    job_has "$JOB" Partition gpu
}

# allocated FIELD=VALUE... -- OPTION...: what Slurm gives bob's salloc.
allocated() {
    local fields=() field
    while [[ $1 != -- ]]; do fields+=("$1") && shift; done
    JOB=$(as bob salloc --no-shell --immediate=30 "${@:2}" 2>&1 | sed -n 's/.*Granted job allocation //p')
    for field in "${fields[@]}"; do job_has "$JOB" "${field%%=*}" "${field#*=}" || return; done
    cancel_jobs
}

@test "Slurm allocates the size that a rule sets, in place of the job's own" {
    install_policy <<'END'
version: 1
rules:
  - {when: {name: wide}, set: {nodes: 2, tasks: 4, cpus: 12, memory: 3G}}
  - {when: {name: small}, set: {nodes: 1, tasks: 1, cpus_per_task: unset, memory_per_cpu: 1G}}
  - {when: {name: gpus}, set: {gpus_per_node: 2, cpus_per_gpu: 3, gpu_type: h100}}
  - {when: {name: plain}, set: {gpus: 0, exclusive: false, nodelist: unset, exclude: n1}}
tenants: {water: {members: [bob]}}
END
    allocated NumNodes=2 NumTasks=4 NumCPUs=12 MinMemoryNode=3G -- -J wide -c20 --mem-per-cpu=1G
    allocated NumNodes=1 NumCPUs=1 MinMemoryCPU=1G -- -J small -N2 -n8 -c4 --mem=8G
    allocated NodeList=n2 NumCPUs=6 -- -J gpus -G5 -c9
    allocated NodeList=n2 NumCPUs=1 TresPerJob= -- -J plain -G1 --cpus-per-gpu=4 --exclusive -w n1
}

@test "explain names the rules that fire, with their lines" {
    install_policy <<'END'
version: 1
rules:
  - {name: route, when: {partition: cpu, gpus: ">0"}, set: {partition: gpu}}
  - {name: idle, when: {gpus: 0}, warn: No GPU.}
tenants: {water: {members: [bob]}}
END
    run -0 as root stenant explain --user bob -- -G1
    says 'rule route sets partition to gpu' 'tenancy.yaml:3'
    never_says idle
    run -0 as root stenant explain --user bob -- -c1
    says 'No GPU.' 'tenancy.yaml:4'
}

@test "partition: allowed leaves out a partition that a rule refuses, before or after it" {
    local refusal='{when: {partition: gpu}, unless: {user: bob}, refuse: x}' order
    local routing='{when: {partition: unset}, set: {partition: allowed}}'
    for order in "$refusal, $routing" "$routing, $refusal"; do
        install_policy <<<"{version: 1, rules: [$order], tenants: {water: {members: [alice, bob]}}}"
        admitted alice
        job_has "$JOB" Partition cpu,big
        admitted bob
        job_has "$JOB" Partition cpu,gpu,big
        refused 'x (rule site#' alice -p gpu
    done
}

@test "no later rule, and none of a tenant's, takes a job where a rule refuses it" {
    install_policy <<'END'
version: 1
rules:
  - {name: bobs, when: {partition: gpu}, unless: {user: bob}, refuse: Only for bob.}
  - {name: brief, when: {partition: cpu, time: ">1d"}, refuse: Too long.}
  - {name: routed, when: {partition: big}, unless: {partition: unset}, refuse: Do not name it.}
  - {when: {name: long}, set: {time: 3d}}
  - {when: {name: large}, set: {partition: big}}
tenants:
  water:
    members: [alice, bob]
    rules:
      - {when: {name: moved}, set: {partition: gpu}}
      - {when: {name: also}, add: {partition: gpu}}
END
    refused 'Only for bob. (rule bobs) A rule sends this job to partition gpu.' alice -J moved
    admitted bob -J moved
    job_has "$JOB" Partition gpu
    admitted alice -J also
    job_has "$JOB" Partition cpu
    refused 'Too long.' alice -J long
    refused 'Do not name it.' alice -p big
    admitted alice -J large
    job_has "$JOB" Partition big
}

@test "a job that names several partitions or features is spared only if each spares it" {
    install_policy <<'END'
version: 1
rules:
  - {name: long, when: {time: ">1d"}, unless: {partition: [gpu, big]}, refuse: x}
  - {name: fast, when: {gpus: ">0"}, unless: {constraint: new}, refuse: y}
tenants: {water: {members: [bob]}}
END
    refused 'x (rule long) That holds in partition cpu.' bob -p cpu,gpu -t 3-0
    refused 'x (rule long)' bob -p gpu,cpu -t 3-0
    admitted bob -p gpu,big -t 3-0
    run ! as bob scontrol update JobId="$JOB" Partition=gpu,cpu
    job_has "$JOB" Partition gpu,big
    admitted bob -p cpu,gpu -t 1-0
    run ! as bob scontrol update JobId="$JOB" TimeLimit=3-0
    job_has "$JOB" TimeLimit 1-00:00:00

    refused 'y (rule fast)' bob -G1 -C 'old|new'
    refused 'y (rule fast)' bob -G1 -C new --prefer=old
    admitted bob -G1 -C '(old|ssd)&new'
}

@test "a refusal holds in the partition that a reservation brings" {
    install_policy <<'END'
version: 1
rules: [{name: bobs, when: {partition: gpu}, unless: {user: bob}, refuse: Only for bob.}]
tenants: {water: {members: [alice, bob]}}
END
    local common=('Users=alice,bob' StartTime=now+1day Duration=60)
    as root scontrol create reservation Reservation=ingpu PartitionName=gpu Nodes=n1 "${common[@]}"
    as root scontrol create reservation Reservation=inbig PartitionName=big Nodes=n2 "${common[@]}"
    refused 'Only for bob.' alice --reservation=ingpu -t 5
    wait_until admitted alice --reservation=inbig -t 5
    admitted alice --reservation=inbig -t 5
    job_has "$JOB" Partition big
    refused 'Only for bob.' alice --reservation=ingpu -t 5
    admitted bob --reservation=ingpu -t 5
    job_has "$JOB" Partition gpu
    cancel_jobs
    as root scontrol delete Reservation=ingpu
    as root scontrol delete Reservation=inbig
}

# holds FIELD CHANGE...: bob's update is refused, and leaves that field of the job as it was.
holds() {
    local before
    before=$(job_field "$JOB" "$1")
    [[ $before && $before != '(null)' ]] || fail "the job has no $1" || return
    run as bob scontrol update JobId="$JOB" "${@:2}"
    ((status != 0)) || fail "expected refusal of: ${*:2}" || return
    job_has "$JOB" "$1" "$before"
}

@test "an update cannot undo what a rule set or added, and can change the rest" {
    install_policy <<'END'
version: 1
nodes: {n2: {tags: [quiet]}}
rules:
  - {name: spare, when: {name: spare}, add: {exclude: n1, licenses: "matlab:2"}}
  - {when: {name: fixed}, set: {time: 10m, partition: gpu, comment: ours, memory: 2G, cpus: 2}}
  - {when: {name: feature}, add: {constraint: ssd}}
  - {when: {name: tagged}, add: {constraint: quiet}}
  - {when: {time: unset}, set: {time: 1h}}
  - {when: {partition: big}, set: {exclusive: true}}
tenants: {water: {members: [bob], rules: [{when: {gpus: ">0"}, set: {gpu_type: a100}}]}}
END
    admitted bob -J spare
    holds ExcNodeList ExcNodeList=
    log_has slurmctld "rule spare decides this job's exclude (n1)"
    holds ExcNodeList ExcNodeList=n2
    holds Licenses Licenses=matlab:1
    holds Partition Partition=big
    as bob scontrol update JobId="$JOB" Licenses=matlab:3 TimeLimit=2:00:00 Partition=gpu
    job_has "$JOB" TimeLimit 02:00:00

    admitted bob -J fixed --gres=gpu:1
    holds TimeLimit TimeLimit=20
    holds Partition Partition=cpu,gpu
    holds Comment Comment=mine
    holds MinMemoryNode MinMemoryNode=4096
    holds CPUs/Task CPUsPerTask=4
    holds TresPerNode Gres=gpu:h100:1
    as bob scontrol update JobId="$JOB" Gres=gpu:a100:2 ExcNodeList=n2

    admitted bob -J feature -C 'old|new'
    holds Features Features=old
    holds Features Features='ssd|old'
    holds Features Prefer=old
    as bob scontrol update JobId="$JOB" Features='new&ssd'

    admitted bob -J tagged
    holds ExcNodeList ExcNodeList=
    as bob scontrol update JobId="$JOB" TimeLimit=5
    as root scontrol update JobId="$JOB" ExcNodeList=
}

@test "--prefer does not take the place of a constraint that a rule adds" {
    install_policy <<'END'
version: 1
nodes: {n2: {tags: [quiet]}}
rules:
  - {when: {name: feature}, add: {constraint: new}}
  - {when: {name: tagged}, add: {constraint: quiet}}
tenants: {water: {members: [bob]}}
END
    allocated NodeList=n2 -- --prefer=ssd -J feature
    allocated NodeList=n2 -- --prefer=ssd -J tagged
}

@test "refuse rules hold on scontrol update, and an update rewrites nothing" {
    install_policy <<'END'
version: 1
rules:
  - {name: gpu, when: {partition: gpu, gpus: 0}, refuse: Needs a GPU.}
  - {name: matlab, when: {licenses/matlab: ">2"}, refuse: Too many.}
  - {name: secret, when: {comment: "*secret*"}, refuse: Not that.}
  - {name: floor, when: {time: "<5m"}, refuse: Too short.}
  - {name: picking, unless: {exclude: unset}, refuse: No --exclude.}
  - {name: spare, add: {exclude: n1}}
  - {name: renamed, when: {name: new}, set: {comment: renamed}}
tenants: {water: {members: [bob]}}
END
    admitted bob -t 10 --comment=old
    for change in Partition=gpu Licenses=matlab:3 Comment=secret TimeLimit=2 ExcNodeList=n2; do
        run ! as bob scontrol update JobId="$JOB" "$change"
    done
    job_has "$JOB" Partition cpu
    job_has "$JOB" Licenses '(null)'
    job_has "$JOB" TimeLimit 00:10:00
    job_has "$JOB" ExcNodeList n1
    log_has slurmctld 'Needs a GPU. (rule gpu)'

    # The job breaks the rule "picking" only through the rule after it.
    as bob scontrol update JobId="$JOB" Name=new Licenses=matlab:2 TimeLimit=6
    job_has "$JOB" Licenses matlab:2
    job_has "$JOB" Comment old
    as root scontrol update JobId="$JOB" Partition=gpu
}

@test "in warn mode a refusal is a warning, and set still acts" {
    install_policy <<'END'
version: 1
mode: warn
rules:
  - {when: {gpus: 0}, refuse: Ask for a GPU.}
  - {set: {partition: gpu}}
tenants: {water: {members: [bob]}}
END
    warned 'Ask for a GPU.' bob
    job_has "$JOB" Partition gpu
}

@test "a user's text stays text in a rule's messages and values" {
    install_policy <<'END'
version: 1
rules:
  - {when: {name: say}, refuse: "Not ${COMMENT}."}
  - {when: {name: pick}, set: {partition: "${COMMENT}"}}
tenants: {water: {members: [bob]}}
END
    # shellcheck disable=SC2016 # it must not be expanded
    refused 'Not %s%n${USER}\x1b[2J\x0a.' bob -J say --comment=$'%s%n${USER}\e[2J\n'
    refused "'cpu,gpu' is not a plain name" bob -J pick --comment=cpu,gpu
    admitted bob -J pick --comment=gpu
    job_has "$JOB" Partition gpu
}

@test "check --live names what the cluster lacks" {
    put /tmp/live.yaml <<'END'
version: 1
rules: [{when: {gpu_type: v100}, set: {partition: [gpu, gpus]}}]
tenants:
  water:
    members: [bob, nosuchuser, "@water", "@nosuchgroup"]
    limits: {per_job: {"gpus:a100": 1, "gpus:a10": 1, gres/npu: 1}}
    partitions: {cpu: {}, bigmem: {}}
END
    run -0 as root stenant check --live /tmp/live.yaml
    says "2:27: warning: the cluster has no GPU type 'v100'" "no GPU type 'a10'" \
        "no partition 'gpus'; did you mean 'gpu'?" "7:27: warning: the cluster has no partition 'bigmem'" \
        "no user 'nosuchuser'" "no group 'nosuchgroup'" 'has gres/npu' '7 warnings'
    run -0 as root stenant check /tmp/live.yaml
    says '2 warnings'
}

@test "after job_submit.lua, rules and limits judge what the script left" {
    put /etc/slurm/job_submit.lua <<'END'
function slurm_job_submit(job, partitions, uid)
    if job.name == "banned" then
        slurm.log_user("Lua says no.")
        return slurm.ERROR
    end
    if job.name == "long" then job.time_limit = 120 end
    if job.name == "routed" then
        job.partition = "gpu"
        job.comment = "lua"
        slurm.log_user("Lua routed it.")
    end
    return slurm.SUCCESS
end
function slurm_job_modify(change, job, partitions, uid) return slurm.SUCCESS end
END
    cluster conf JobSubmitPlugins=lua,tenancy
    install_policy <<'END'
version: 1
rules: [{when: {partition: gpu}, set: {comment: rule}, warn: A rule saw it.}]
tenants: {water: {members: [bob], limits: {max_time: 1h}}}
END
    refused 'Lua says no.' bob -J banned
    refused 'a time limit of 2 hours' bob -J long
    warned 'Lua routed it.' bob -J routed
    says 'A rule saw it.'
    job_has "$JOB" Comment rule
}

@test "a rule can be for updates alone, or for submissions alone" {
    install_policy <<'END'
version: 1
rules:
  - {applies_to: updates, when: {changed: partition}, refuse: A job keeps its partition.}
  - {applies_to: submissions, set: {comment: first}}
tenants: {water: {members: [bob]}}
END
    admitted bob -p big
    as bob scontrol update job "$JOB" Comment=second
    job_has "$JOB" Comment second
    run ! as bob scontrol update job "$JOB" Partition=cpu
    log_has slurmctld 'A job keeps its partition.'
    job_has "$JOB" Partition big
}
