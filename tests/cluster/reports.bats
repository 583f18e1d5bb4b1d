#!/usr/bin/env bats
# stenant tenants, overview, nodes and jobs, through the service: users cannot read the policy, and
# Slurm keeps jobs private. The second cluster is real; NVML is a stand-in.

load common
load service

setup_file() {
    start_cluster --second --conf PrivateData=accounts,jobs,usage,users
    apply_policy <<'END'
version: 1
admins: [frank]
clusters: {lab: {title: The lab, region: eu, zone: east}, lab2: {region: eu, zone: west}}
specs: {small: {cpus: 2, memory: 1G}}
volume_templates:
  tmp: {type: scratch, source: /local, target: /mnt/tmp}
  forge: {type: scratch, source: /local, target: /mnt/forge, tenants: [fire]}
nodes:
  n1: {cluster: lab, tags: {rack: r1}}
  n2: {cluster: lab, owner: fire}
tenants:
  water:
    id: 6f1c2a52-8d3e-4b7a-9c55-0e2f7a1b9d44
    members: {"@water": member, alice: {role: admin, email: alice@example.org}}
    quota: {gpus: 4, members: 20}
    roles: {member: {per_user: {cpus: 8}}}
    projects:
      climate: {default: true}
      pilot: {allocation: grant, su: 100, cluster: lab, members: [alice]}
    volumes: {work: {template: tmp}}
  fire:
    members: {charlie: admin, donna: member}
END
    as root sh -c "chown slurm $POLICY; chmod 600 $POLICY"
    start_service
    install_nvml
    on_node n1 "${BACKGROUND[@]}" watch-n1 env SLURMD_NODENAME=n1 "${NVML[@]}" stenant watch --interval 1 \
        >/dev/null 2>&1
}

# report USER FILTER VERB [ARGUMENT...]
report() { as "$1" stenant "${@:3}" --json | jq -rc "$2"; }

# The service shares Slurm's answers for some seconds.
# soon TEXT USER FILTER VERB [ARGUMENT...]
soon() { wait_until -t 40 prints "$1" report "${@:2}"; }

@test "tenants: ids, administrators, users against quota, projects and jobs" {
    submit bob
    submit bob --hold --array=1-9:2
    soon '[1,5]' frank '.tenants[0] | [.running_jobs, .pending_jobs]' tenants
    run -0 as frank stenant tenants
    [[ ${lines[1]} =~ ^water\ +6f1c2a52-[-0-9a-f]+\ +alice\ \<alice@example.org\>\ +3\ +20\ +climate,\ pilot\ +1\ +5\ +no ]]
    [[ ${lines[2]} == fire* ]]
    run -0 as bob stenant tenants --csv
    equal "${#lines[@]}" 2
    says ',"alice <alice@example.org>",3,20,"climate, pilot",1,5,no'
    prints '[["alice",0,0,null,null],["bob",1,5,1,8],["erin",0,0,null,8]]' report alice \
        '[.users[] | [.user, .running_jobs, .pending_jobs, .in_use.cpus, .limit.cpus]]' tenants water
}

@test "one tenant: its users, projects with balances and templates, as far as the caller may see" {
    prints "[\"alice\",$(as alice id -u),\"admin\",\"alice@example.org\"]" \
        report alice '.users[0] | [.user, .uid, .role, .email]' tenants water
    prints '[["alice","bob","erin"],[["climate",null],["pilot",100]],[["tmp",["work"]]]]' report alice \
        '[[.users[].user], [.projects[] | [.name, (.balance.left | values |= floor)]], [.templates[] | [.name, .volumes]]]' tenants water
    prints '[["bob"],["climate"]]' report bob '[[.users[].user], [.projects[].name]]' tenants water
    prints '[["work","tmp","scratch",null]]' report bob '[.volumes[] | [.name, .template, .type, .stored_mib]]' \
        tenants water
    run -0 as charlie stenant tenants fire
    says donna forge
    run -1 as charlie stenant tenants water
    never_says alice
}

@test "overview: total, allocated and really used, by cluster, region or zone" {
    submit bob -c4 --mem=2G --gres=gpu:2 --wrap 'head -c 60M /dev/zero | tail -c 60M | sleep 600'
    submit charlie --hold
    set_gpu 0 50
    as root scontrol -M lab2 update NodeName=n3 State=drain Reason=fan
    soon '[["cpus",96,32,4],["memory",384000,128000,2048],["gpus",24,8,2],["gpus:a100",16,8,2],["gpus:h100",8,0,0]]' \
        frank '[.total.resources[] | [.resource, .total, .down, .allocated]]' overview
    soon '[true,0.5]' frank '.total.resources | [.[1].used >= 60, .[2].used]' overview
    soon '[["lab",2,0,1,1],["lab2",0,1,0,0]]' frank \
        '[.rows[] | [.name, .nodes_up, .nodes_down, .running_jobs, .pending_jobs]]' overview
    prints '["eu/east","eu/west"]' report frank '[.rows[].name]' overview --by zone
    prints '[["eu",2,1]]' report frank '[.rows[] | [.name, .nodes_up, .nodes_down]]' overview --by region
    prints '[32,1,0]' report bob '.total | [.resources[0].total, .running_jobs, .pending_jobs]' overview --cluster lab
    api_has bob /clusters '[.clusters[].title] == ["The lab", null]'
    api_has bob /clusters '[.clusters[] | [.name, .zone, .local, .reachable, .nodes_up, .nodes_down]] ==
        [["lab", "east", true, true, 1, 0], ["lab2", "west", false, true, 0, 1]]'
    run -0 as frank stenant overview
    says 'total    memory     375.0G  125.0G       2.0G' 'real use is not known for 1 node'
}

@test "nodes: hardware, load, tags and owner; another tenant's nodes and jobs stay hidden" {
    JOB=$(submit bob --gres=gpu:1)
    set_gpu 0 50
    soon '["MIXED",32,1,0.5,true,"rack=r1",1]' bob '.nodes[0] | [.state, .total.cpus, .allocated.gpus, .used.gpus,
        .gpu_memory_used > 0, .tags[0], .running_jobs]' nodes
    prints '["n1","n3"]' report bob '[.nodes[].name]' nodes
    prints '[["n2","fire"]]' report donna '[.nodes[] | [.name, .owner]]' nodes --gpu H100
    prints '["n3"]' report frank '[.nodes[].name]' nodes --cluster lab2
    prints '["n1"]' report frank '[.nodes[].name]' nodes --tag rack=r1
    prints '[0,[]]' report charlie '[.node.running_jobs, .jobs]' nodes n1
    run -2 as bob stenant nodes n2
    as root stenant tick
    soon "[$JOB,\"RUNNING\",\"CANCELLED\",true]" alice \
        '[.jobs[0].id, .jobs[0].state, .jobs[-1].state, .node.past_jobs >= 2]' nodes n1
    run -0 as alice stenant nodes n1
    says MIXED a100 rack=r1 RUNNING
}

@test "jobs: state, spec, and why they wait in the policy's words" {
    local first over own
    first=$(submit bob --spec=small -J $'=cmd|\e[2J')
    await_job "$(submit alice --gres=gpu:3)" RUNNING
    over=$(submit erin --gres=gpu:2) own=$(submit bob -c7)
    submit charlie --hold
    soon "the quota of tenant water allows 4 GPUs at one time; with 3 GPUs in use, there is no room for this job's 2 GPUs" \
        erin .job.why jobs "$over"
    soon "role member in tenant water allows each user 8 CPUs at one time; with 2 CPUs in use, there is no room for this job's 7 CPUs" \
        bob .job.why jobs "$own"
    prints "[[$own,\"PENDING\",null],[$first,\"RUNNING\",\"small\"]]" report bob '[.jobs[] | [.id, .state, .spec]]' jobs
    prints '["alice","bob","erin"]' report alice '[.jobs[].user] | unique' jobs
    prints '["lab",true]' report bob '.job | [.cluster, .local]' jobs "$first"
    prints 2 report alice '.jobs | length' jobs --state pending
    run -0 as frank stenant jobs --limit 4
    says 'it is held, until its owner starts it' 'there are more jobs than these 4'
    run -0 as alice stenant jobs --csv --user bob
    says "\"'=cmd|\\x1b[2J\""
    run -2 as charlie stenant jobs "$first"
    says "there is no job $first"
}

@test "a job's last 100 lines are read with the reader's own rights, unless the policy grants more" {
    JOB=$(submit bob -J a -o '%x-%4j-%u.log' --wrap 'umask 077; chmod 600 ./*.log; seq 150; printf "\0\377"')
    local file
    file=$(printf '/home/bob/a-%04d-bob.log' "$JOB")
    soon COMPLETED bob .job.state jobs "$JOB"
    run -1 as alice stenant jobs output "$JOB"
    says 'Permission denied'
    never_says 150
    prints "$(seq 52 150; echo '��')" as frank stenant jobs output "$JOB"
    as bob chmod 644 "$file"
    prints "$(seq 52 150; echo '��')" as alice stenant jobs output "$JOB"
    as bob chmod 600 "$file"
    run ! as root stenant overlay set tenants water admins_read_output true --reason curious
    as root sed -i '1i admins_read_output: true' "$POLICY"
    await_policy
    prints "$(seq 52 150; echo '��')" as alice stenant jobs output "$JOB"
    prints '["150\n��",true]' report bob '[.text, .cut]' jobs output "$JOB" --lines 2
    run -2 as erin stenant jobs output "$JOB"
    as bob ln -sf /etc/shadow "$file"
    run -1 as bob stenant jobs output "$JOB"
    says 'Permission denied'
    as bob sh -c "echo private >secret; ln -sf secret $file"
    prints private as bob stenant jobs output "$JOB"
    run -1 as alice stenant jobs output "$JOB"
    says 'it is a link'
    as bob sh -c "rm $file; mkfifo $file"
    run -1 as bob stenant jobs output "$JOB"
    says 'not a plain file'
}

@test "a job's output is downloaded byte for byte, and a large one in parts" {
    local token file
    JOB=$(submit bob --wrap 'head -c 100K /dev/urandom') token=$(session alice)
    file=/home/bob/slurm-$JOB.out
    download() (
        set -o pipefail
        as root curl -fsS -H "Authorization: Bearer $token" \
            "http://127.0.0.1:6825/api/v1/jobs/$JOB/output/download${1:-}" | cksum
    )
    await_job "$JOB" COMPLETED
    prints 102400 as bob stat -c %s "$file"
    wait_until prints_same "$(as bob cat "$file" | cksum)" download
    answers 404 charlie GET "/jobs/$JOB/output/download"
    as bob sh -c "truncate -s 64M $file; echo end >>$file"
    bearing 409 "$token" GET "/jobs/$JOB/output/download"
    says 'it has 67108868 bytes; take it in parts'
    prints "$(echo end | cksum)" download '?offset=67108864'
    prints "$(cksum </dev/null)" download '?offset=9223372036854775807'
    as bob sh -c "echo private >secret; ln -sf secret $file"
    bearing 409 "$token" GET "/jobs/$JOB/output/download"
    says 'it is a link'
}

@test "a job is stopped and started again, by its owner or their administrator, and it is audited" {
    local fixed
    JOB=$(submit bob --array=1-2)_2 fixed=$(submit bob --no-requeue)
    await_job "$JOB" RUNNING
    await_job "$fixed" RUNNING
    run -2 as charlie stenant jobs stop "$JOB"
    run -1 as bob stenant jobs start "$JOB"
    says 'it is running'
    prints "Job $JOB is stopped." as alice stenant jobs stop "$JOB" --reason 'wrong input'
    await_job "$JOB" PENDING
    job_has "$JOB" Priority 0
    job_has "${JOB%_*}_1" JobState RUNNING
    prints "Job $JOB is released." as bob stenant jobs start "$JOB"
    (($(job_field "$JOB" Priority) > 0))
    prints "Job $fixed is cancelled: Slurm cannot start it again." as bob stenant jobs stop "$fixed"
    await_job "$fixed" CANCELLED
    prints "[\"alice\",\"wrong input\",\"stopped job $JOB of bob\"]" \
        report root '.events[0] | [.actor, .reason, .summary]' audit --event job.stop

    JOB=$(submit bob --wrap 'echo again')
    await_job "$JOB" COMPLETED
    prints "Job $JOB is requeued." as bob stenant jobs start "$JOB"
    prints "Job $JOB is held." as bob stenant jobs stop "$JOB"
    as root scontrol hold "$JOB"
    run -1 as alice stenant jobs start "$JOB"
    says 'ermission denied'
}

@test "50 dashboards that ask at the same moment cause the calls of one" {
    local before token
    calls() { as root sdiag | awk '$1 == "REQUEST_JOB_INFO" { sub(/.*count:/, ""); print $1 }'; }
    token=$(session alice)
    # After a job is stopped, no answer is kept.
    answers 200 alice POST "/jobs/$(submit bob --begin=now+1hour)/stop"
    before=$(calls) SECONDS=0
    run -0 as root curl -fsS --no-progress-meter --parallel --parallel-immediate --parallel-max 50 \
        -H "Authorization: Bearer $token" "http://127.0.0.1:6825/api/v1/tenants/{$(yes water | head -n 50 | paste -sd ,)}"
    equal "$(grep -c '"templates"' <<<"$output")" 50
    # An answer serves for 10 seconds.
    (($(calls) - before >= 1 && $(calls) - before <= 1 + SECONDS / 10)) || fail "$(($(calls) - before)) calls"
}

is_forgotten() { ! as root scontrol show job "$1"; }

@test "a job that Slurm has forgotten is still listed, with its output" {
    JOB=$(submit bob --spec=small --wrap 'echo kept')
    await_job "$JOB" COMPLETED
    recorded() { as root sacct -anPX -S now-1hour -o JobID,State | grep -x "$JOB|COMPLETED"; }
    wait_until recorded
    as root stenant tick
    cluster conf MinJobAge=2
    wait_until -t 90 is_forgotten "$JOB"
    cluster conf MinJobAge=
    soon "[\"COMPLETED\",\"small\",2]" bob ".jobs[] | select(.id == $JOB) | [.state, .spec, .resources.cpus]" jobs --past
    prints kept as bob stenant jobs output "$JOB"
    run -1 as bob stenant jobs start "$JOB"
    says 'submit it again'
}

@test "without the service root still gets reports; a silent second cluster is named" {
    cluster stop slurmctld2
    wait_until api_has bob /clusters '.clusters[1] | [.name, .reachable, .nodes_up] == ["lab2", false, null]'
    stop_service
    run -0 as root stenant nodes
    says n1 n2 'cluster lab2 is left out' 'real use is not known'
    run -2 as bob stenant nodes
    says 'stenant serve'
}
