#!/usr/bin/env bats
# explain asks Slurm too, and its verdict is that of a real submission.

load common
load service

shows() { jq -e "$1" <<<"$output" >/dev/null || fail "expected: $1" "of: $output"; }

policy() {
    cat <<EOF
version: 1
rules:
  - {name: named, when: {name: risky}, warn: mind the name}
  - {name: batch-only, when: {kind: interactive, partition: gpu}, refuse: no shells in gpu}
  - {name: from-login, when: {name: remote}, unless: {submit_host: elsewhere}, refuse: not from here}
tenants:
  water:
    members: {alice: admin, bob: member}
    quota: {queued_jobs: 5}
    limits: {per_job: {gpus: ${1:-4}}}
  fire:
    members: [charlie]
EOF
}

setup_file() {
    start_cluster --conf 'PartitionName=short Nodes=n[1-2] MaxTime=10 MaxNodes=1' \
        --conf 'PartitionName=login Nodes=n[1-2] AllocNodes=elsewhere'
    policy | apply_policy
    start_service
}

teardown() {
    cluster_teardown
    as root scontrol update NodeName=n2 State=RESUME 2>/dev/null || true
    as root chmod 644 "$POLICY"
}

# agree USER <LINES: each has sbatch's exit status, then options. explain must have that status too,
# by Slurm's word, and give the error that sbatch gives.
agree() {
    local expected options words error explained
    while read -r expected options; do
        read -ra words <<<"$options"
        run as "$1" stenant explain --json -- "${words[@]}" </dev/null
        shows '.slurm.takes == .admitted'
        explained=$output
        equal "explain $options: $status" "explain $options: $expected"
        run submit "$1" "${words[@]}" </dev/null
        equal "sbatch $options: $((status != 0))" "sbatch $options: $expected"
        if ((expected)); then
            error=$(sed -E '$!d; s/.*(submission failed|error): //' <<<"$output")
            output=$explained says "$error"
        else
            cancel_jobs </dev/null
        fi
    done
}

@test "explain refuses what only Slurm refuses, with Slurm's reason" {
    agree bob <<'EOF'
1 -N2 -G1
1 --gpus-per-task=1
1 --qos=nosuch
1 --array=1-6
0 --array=1-5 -H
1 --array=x
1 --mem=1T
1 -C nosuch
1 -p nosuch
1 -L nosuch
1 --reservation=nosuch
1 --dependency=nonsense
1 --nice=-5
1 --begin=never
1 -G1 : -N2 -G1
0 -G1 : -G1
1 -G5
EOF
    run -1 as bob stenant explain -- --array=1-6
    says Refused. 'Slurm would refuse it:' AssocGrpSubmitJobsLimit
    run -1 as bob stenant explain -- -G3 : -G2
    says '5 GPUs' 'only one by one'
}

@test "explain gives Slurm's estimate of the start, and submits nothing" {
    job=$(submit charlie -w n1 --exclusive -t 60)
    await_job "$job" RUNNING
    end=$(as root env SLURM_TIME_FORMAT=%s squeue -hj "$job" -o %e)
    run -0 as bob stenant explain --json -- -w n1 --wrap 'touch /home/bob/ran'
    shows ".slurm | .takes and .nodes == \"n1\" and .partition == \"cpu\" and (.start - $end | fabs) < 120"
    run -0 as bob stenant explain -- -w n2
    says 'Slurm would take it, and estimates a start at 20' 'on n2 in partition cpu.'
    run -0 as bob stenant explain --json -- -w n2 : -w n1
    shows ".slurm | .nodes == null and (.start - $end | fabs) < 120"
    run -0 as bob stenant explain --json -- -d "afterok:$job"
    shows '.slurm | .start == null and .reasons == ["it depends on another job"]'
    run -0 as bob stenant explain -- srun -n1 touch /home/bob/ran
    says 'estimates a start'
    prints_same "$job" as root squeue -ah -o %i
    as root test ! -e /home/bob/ran
}

@test "a job that Slurm would take only to let it wait is admitted, and explain says why" {
    agree bob <<'EOF'
0 -H --mem=1T
0 -p short -N2
0 -p short -t 11
0 -N2 -w n1
0 -n40 -w n1
0 -n6 --ntasks-per-node=4 -G1 -w n2
EOF
    # Some releases look at the nodes even if the job is over its partition's size.
    local refuses=$(($(release_number) >= 2411 && $(release_number) < 2511))
    agree bob <<<"$(($(release_number) < 2511)) -N3 -p cpu,gpu"
    agree bob <<<"$refuses -N3"$'\n'"$refuses -n65"
    run -0 as bob stenant explain -- -p short -t 11
    says 'it would wait' 'more time than its partition allows'
    never_says estimates
    as root scontrol update NodeName=n2 State=DRAIN Reason=test
    agree bob <<'EOF'
0 -N2
0 -w n2
0 --gres=gpu:h100:1
1 --gres=gpu:h100:1 -x n2
1 --mem=1T
1 -c33
1 --tmp=900T
EOF
    run -0 as bob stenant explain -- -N2
    says 'it needs nodes that are down, drained or reserved'
}

@test "the script's lines, SBATCH_ variables and the kind of job reach Slurm" {
    printf '#!/bin/sh\n#SBATCH --qos=nosuch\ntrue\n' | put /home/bob/job.sh
    run -1 as bob stenant explain -- job.sh
    says 'Invalid qos'
    run -0 as bob env SBATCH_QOS=normal stenant explain -- job.sh
    run -0 as bob env SBATCH_MEM_PER_NODE=1T stenant explain -- --mem-per-cpu=1G
    says 'estimates a start'
    run -0 as bob stenant explain -- -p gpu
    run -1 as bob stenant explain --json -- salloc -p gpu --no-shell
    shows '.slurm.takes == false'
}

@test "Slurm is asked as the user, and reads no file on anybody's behalf" {
    as root chmod 600 "$POLICY"
    # Root may be nice below zero.
    run -0 as root stenant explain -- --nice=-5
    for caller in root alice bob; do
        run -1 as $caller stenant explain --user bob -- --nice=-5
        says 'Invalid --nice'
    done
    as bob sh -c 'echo "secret[" >secret; chmod 600 secret'
    run -0 as alice stenant explain --user bob -- --exclude=/home/bob/secret
    says 'Slurm was not asked: this --exclude cannot be handed on'
    run -0 as alice stenant explain --user bob -- --bbf=/nosuch --export-file=/nosuch
    says 'estimates a start'
    run -0 api bob POST /explain '{"environment":["SLURM_CONF=/nosuch","SBATCH_CLUSTERS=x"]}'
    shows .slurm.takes
}

@test "an answer that holds only for the service's host is not taken for the user's" {
    for options in '"-J","remote"' '"-p","login"'; do
        run -0 api bob POST /explain "{\"host\":\"elsewhere\",\"options\":[$options]}"
        shows '.admitted and .slurm == null'
        says 'depends on where the job is submitted'
    done
    agree bob <<<$'1 -J remote\n1 -p login'
}

@test "where Slurm is not asked, the answer says so" {
    policy 8 | put /tmp/draft.yaml
    run -0 as bob stenant explain --policy /tmp/draft.yaml --json -- -G8
    shows '.slurm == null'
    says 'Slurm was not asked: it knows only the policy in force'
    run -1 as root stenant explain --user nobody-at-all
    says 'Slurm was not asked: there is no such user'
    run -0 as charlie stenant explain --user bob
    says 'Slurm was not asked: only root and the service'
}

@test "asking is neither counted nor logged as a refusal or a warning" {
    run -1 as charlie stenant explain --json -- -J remote
    shows '.slurm.takes == false'
    run -1 as charlie stenant explain --json -- srun -p gpu
    shows '.slurm.takes == false'
    run -0 as charlie stenant explain --json -- -J risky
    shows .slurm.takes
    refused 'not from here' charlie -J remote
    wait_until plugin_status '.counts[] | select(.tenant == "fire")'
    prints '[["from-login",1,0]]' plugin_status '[.counts[] | select(.tenant == "fire") | [.rule, .refused, .warned]] | tojson'
    prints 1 as root grep -c 'tenancy: .* of charlie' /var/log/slurm/slurmctld.log
    # Whoever copies the question's script has a job that cannot run.
    printf '#!/dev/null\n# stenant explain\n' | put /home/charlie/question
    await_job "$(as charlie sbatch --parsable question)" FAILED
}

@test "under EnforcePartLimits, a job over its partition's limits is refused" {
    cluster conf EnforcePartLimits=ALL
    await_policy
    agree bob <<<$'1 -p short -t 11\n1 -p short -N2\n1 -N3\n0 -p short -t 10'
}

# burst_buffer/lua wants each of its functions to exist.
@test "Slurm is not asked about a burst buffer that it would not see" {
    put /etc/slurm/burst_buffer.conf </dev/null
    put /etc/slurm/burst_buffer.lua <<'EOF'
for name in ("job_process pools job_teardown setup data_in test_data_in real_size paths pre_run " ..
    "post_run data_out test_data_out get_status"):gmatch("%S+") do
  _G["slurm_bb_" .. name] = function() return slurm.SUCCESS end
end
EOF
    cluster conf BurstBufferType=burst_buffer/lua
    printf '#!/bin/sh\n#BB_LUA capacity=1G pool=nosuch\n' | put /home/bob/buffer.sh
    printf '#!/bin/sh\ntrue\n#BB_LUA capacity=1G pool=nosuch\n' | put /home/bob/late.sh
    run -1 as bob sbatch buffer.sh
    says 'Burst Buffer request invalid'
    run -0 as bob stenant explain buffer.sh
    says 'Slurm was not asked: a burst buffer'
    run -0 as bob stenant explain -- --bbf=/nosuch late.sh
    says 'Slurm was not asked: a burst buffer'
    run -0 as bob stenant explain late.sh
    says 'Slurm would take it'
    as bob sbatch -H late.sh
}
