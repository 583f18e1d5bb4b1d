#!/usr/bin/env bats
# explain, me, specs, test and replay beside the plugin and Slurm's accounting.

load common

# shows FILTER: jq holds it true of $output.
shows() { jq -e "$1" <<<"$output" >/dev/null || fail "expected: $1" "of: $output"; }

policy() {
    cat <<EOF
version: 1
specs:
  small: {cpus: 2, memory: 4G}
tenants:
  water:
    members: ["@water"]
    quota: {gpus: 6}
    limits: {per_job: {gpus: ${1:-2}, cpus: 16}, per_user: {running_jobs: 5}, max_time: 1h}
    roles:
      guest: {specs: [small], require_spec: true}
  fire:
    members: ["@fire"]
EOF
}

setup_file() {
    start_cluster
    policy | apply_policy
}

@test "explain and sbatch agree, reason for reason" {
    printf '#!/bin/sh\n#SBATCH -N2\n#SBATCH --gres="gpu:2" # each\ntrue\n' | put /home/bob/two.sh
    printf '#!/bin/sh\n#SBATCH -G2\n#SBATCH hetjob\n#SBATCH -G1\ntrue\n' | put /home/bob/het.sh
    printf '#!/bin/sh\ntrue\n' | put /home/bob/job.sh
    while read -ra words; do
        [[ ${words[-1]} == *.sh ]] || words+=(job.sh)
        run as bob sbatch -H "${words[@]}" </dev/null
        by_slurm=$output$'\n'$status
        run as bob stenant explain --json -- "${words[@]}" </dev/null
        shows .cluster_known
        equal "${words[*]}: $status" "${words[*]}: ${by_slurm##*$'\n'}"
        mapfile -t reasons < <(jq -r '.components[].messages[] | select(.kind == "refusal").message' <<<"$output")
        ((status == 0)) || output=$by_slurm says "${reasons[@]}"
    done <<'EOF'
-G2
-G3 -t 2:00:00
--exclusive -G1
--gres=gpu:2 -N1-2
--gres=gpu:2 -w n[1-2]
--gres=gpu:2 -N2 -n1
-n6 --ntasks-per-gpu=2
-n3 --gpus-per-task=1
-G6 --ntasks-per-gpu=2
-G6 --ntasks-per-gpu=2 -n6
-G2 --ntasks-per-gpu=3 -n3 -c3
-G2 --gpus-per-task=1 -c9
--gres=gpu:2 -N1-2 -w n[1-2]
-n6 --ntasks-per-node=4 --gpus-per-socket=1 --sockets-per-node=2
-N2 --ntasks-per-node=5 -c2
-n20 --ntasks-per-node=10 -O
-N1 -B 2:9
--mincpus=17
--cpus-per-gpu=9 -G2
-S1
--spec=small
--spec=nosuch
--tenant-priority=5
-A fire
-G1 : -G1
two.sh
-N1 two.sh
het.sh
EOF
}

@test "explain knows the default account, and what is not applied yet" {
    as root sacctmgr -i modify user erin set DefaultAccount=fire
    wait_until as erin sh -c 'stenant explain | grep "tenant fire"'
    admitted erin
    job_has "$JOB" Account fire
    policy | sed 's/"@fire"/&, frank/' | install_policy
    run -1 as frank stenant explain
    says 'not applied yet'
    policy | install_policy
}

@test "me shows what is left of a quota" {
    await_job "$(submit alice -G2)" RUNNING
    await_job "$(submit bob -G1)" RUNNING
    run -0 as bob stenant me --json
    shows '.tenants[0].quotas | map([.resource, .shared_by, .limit, .used, .left])
        == [["gpus", "all", 6, 3, 3], ["running_jobs", "you", 5, 1, 4]]'
}

@test "me and specs know a guest by Slurm's association" {
    as root sacctmgr -i add user frank account=water
    await_associations
    run -0 as frank stenant me
    says 'role guest in tenant water'
    run -0 as frank stenant specs --json
    shows '.specs[0].tenants == ["water"]'
}

@test "test judges by the nodes of a copy of the plugin's facts" {
    echo '- {user: x, groups: water, sbatch: --exclusive -G1, expect: refused, says: 8 GPUs}' | put /tmp/tests.yaml
    as root stenant test --facts /var/spool/ctld/tenancy/facts.json /tmp/tests.yaml
}

replayed() {
    run -0 as root stenant replay --policy /tmp/new.yaml --json "$@" || return
    jq -S 'del(.notes)' <<<"$output"
}

@test "replay gives the same from slurmdbd and from sacct's output" {
    await_job "$(submit alice -G2 -t 5 --wrap true)" COMPLETED
    as alice srun -N2 --gres=gpu:1 true
    as alice sbatch --spec=small --wait --wrap true
    policy 1 | put /tmp/new.yaml
    from_both() {
        as root sacct -aP -S now-30days \
            -o JobID,User,Group,Account,Partition,QOS,Timelimit,ReqTRES,AllocTRES,AdminComment,SubmitLine |
            put /tmp/jobs.txt
        output=$(replayed)
        equal "$output" "$(replayed /tmp/jobs.txt)" &&
            shows '.users[] | select(.name == "alice") | .jobs >= 3 and .refused == .jobs - 1 and .refused_in_force == 0'
    }
    wait_until -t 20 from_both
    run -0 as root stenant replay --until 2d --json
    shows '.total.jobs == 0'
}

@test "me shows a balance to whoever can read it, and explain refuses what it cannot cover" {
    policy | sed '$a\    projects: {furnace: {allocation: coop, su_per_quarter: 10}}' | apply_policy
    as root stenant tick
    run -0 as root stenant me --user charlie --json
    shows '.tenants[0].accounts[0] | .name == "furnace" and .left_su == 10'
    wait_until refused '10 SU' charlie -c8 -t 2:00:00
    run -1 as root stenant explain --user charlie -- -c8 -t 2:00:00
    says '10 SU'
    run -0 as charlie stenant me
    says 'balances are not known'
}

@test "with the controller down, explain says so and still answers" {
    cluster stop slurmctld
    run -1 as bob stenant explain -- -G3
    says 'cannot be reached' '3 GPUs'
}
