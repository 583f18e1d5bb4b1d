#!/usr/bin/env bats
# explain, me and specs where there is no Slurm.

load judging

explain() { stenant explain --user u-bob "$@"; }

# asks FILTER OPTION...: of the first component's job.
asks() {
    run explain --json -- "${@:2}"
    shows ".components[0].job | $1"
}

@test "explain gives each reason with its policy line, and says that it has no cluster" {
    run -1 explain -- -N2 --gres=gpu:2 -t 2:00:00
    says Refused. 'tenancy.yaml:11: per_job: this job asks for 4 GPUs' 'tenancy.yaml:11: max_time'
    says 'the cluster cannot be reached (cannot read' 'judged by what it says'
}

@test "explain shows the limits and the changes of an admitted job" {
    run -0 explain -- sbatch -G2
    says Admitted. 'tenant water, account water, role member' 'time: 1 hour (was unset)'
    run -0 explain --json -- -G2
    shows '.admitted and (.cluster_known | not) and .components[0].job.time == 60'
}

@test "a faulty slurm.conf and a controller that is down are only notes" {
    echo Nonsense=1 >slurm.conf
    run -0 explain -- -G2
    says 'cannot be reached'
    printf 'ClusterName=x\nSlurmctldHost=ctl\n' >slurm.conf
    unshare -n true || lacks_tool 'unshare cannot make a network namespace'
    run -0 unshare -n stenant explain --user u-bob -- -G2
    says 'cannot be reached'
}

@test "options are read in each of sbatch's spellings" {
    asks '.ntasks == 4 and .cpus_per_task == 2 and .time == 1' -Hn4 -c 2 --time 0:30
    asks '.partition == "cpu" and .mem == 2048' --part=cpu --mem 2GB
    asks '.time == 2190 and .time_min == 90' -t 1-12:30 --time-min=1:30:00
    asks '.time == "unlimited"' -t 0
    asks '.min_nodes == 2 and .max_nodes == 2' -N4 -n2
    asks '.min_nodes == 3' -w 'n[1-3],n2'
    asks '.ntasks == 12' -N2 -B 2:3
    asks '.gres == "gpu:a100:1,shard:2"' --gpus-per-node=a100:1 --gres=shard:2
    asks '.sharing == "oversubscribe"' --exclusive -s
}

@test "the command line wins over SBATCH_ variables, and they over the script" {
    cat >job.sh <<'EOF'
#!/bin/sh
# A comment, and a blank line

#SBATCH -p a -q a --wckey=a   # not --gpus=9
#SBATCH --comment="two words" --mem=1G
true
#SBATCH --gpus=9
EOF
    export SBATCH_QOS=b SBATCH_WCKEY=b
    asks '[.partition, .qos, .wckey, .comment, .job_name, .gres_per_job]
        == ["a", "b", "c", "two words", "job.sh", null]' --wckey=c ./job.sh --gpus=9
    SBATCH_MEM_PER_CPU=5 asks '.mem == 1024 and .mem_per_cpu == null' job.sh
}

@test "the components of a heterogeneous job are summed" {
    run -0 explain -- -G1 : -G1
    run -1 explain -- -G1 : -G2
    says 'Component 1:' '3 GPUs'
    printf '#!/bin/sh\n#SBATCH -G2 -t 5\n#SBATCH hetjob\n#SBATCH -G1\ntrue\n' >job.sh
    run -1 explain --json -- job.sh
    shows '.components | length == 2 and .[1].job.time == 5'
}

@test "srun and salloc make an interactive job" {
    run -0 stenant explain --user u-charlie -- sbatch --wrap true
    run -1 stenant explain --user u-charlie -- srun --pty -l bash
    says kinds
}

@test "what sbatch would not take is no verdict" {
    while IFS='|' read -r options text; do
        # shellcheck disable=SC2086
        run -2 explain -- $options
        says "$text"
    done <<'EOF'
--gups=2|unknown option --gups=2
--gpus-per=2|ambiguous
-N|--nodes needs a value
-N 4-2|'4-2' for --nodes
--mem=1.5G|'1.5G' for --mem
-t 2h|'2h' for --time
-n 99999999999999999999|for --ntasks
--mem=1 --mem-per-cpu=1|exclude each other
--hold=1|takes no value
nosuch.sh|cannot read the script nosuch.sh
/dev/zero|too large
EOF
    printf '#!/bin/sh\r\n#SBATCH -G1\r\n' >job.sh
    run -2 explain -- job.sh
    says 'DOS line breaks'
    printf '#!/bin/sh\n#SBATCH -J "a\n' >job.sh
    run -2 explain -- job.sh
    says 'line 2 of the script has an open quote'
}

@test "a user's text reaches neither the terminal nor the JSON raw" {
    run -1 explain -- -A $'x\e[2J\xff'
    never_says $'\e'
    run -1 explain --json -- -A $'x\e[2J\xff'
    shows '.admitted == false'
}

@test "me shows a member's limits and quota, and where each comes from" {
    run -0 stenant me --policy tenancy.yaml --user u-alice
    output=$(tr -s ' ' <<<"$output")
    says 'role admin in tenant water (Water Lab)' 'per_job gpus 4 role admin in tenant water' \
        'per_job memory 64G tenant water' 'max_time 1 hour' 'memory water all 200G - -' help@example.org
    run -0 stenant me --policy tenancy.yaml --user u-charlie --json
    shows '.tenants[0] | .partitions == ["cpu"] and
        any(.limits[]; .key == "max_time" and .partition == "cpu" and .value == 120)'
    run -0 stenant me --policy tenancy.yaml --user u-other
    says 'u-other is not a member of any tenant.'
}

@test "me says when a job is recycled" {
    cat >recycling.yaml <<'END'
version: 1
tenants:
  water:
    members: [u-bob]
    limits:
      recycle:
        - {idle_for: 30m, cpu_below: 5%, kinds: [interactive]}
        - {running_for: 12h, kinds: [batch, interactive]}
END
    run -0 stenant me --policy recycling.yaml --user u-bob
    output=$(tr -s ' ' <<<"$output")
    says 'recycle ends an interactive job idle for 30 minutes (CPU below 5%) tenant water' \
        'recycle ends any job running for 12 hours tenant water'
}

@test "specs lists what fits the user's limits" {
    run -0 stenant specs --user u-bob
    says small 'For notebooks' '1 further spec'
    never_says train
    run -0 stenant specs --user u-alice --json
    shows '.specs[1] | .name == "train" and .gres.gpus == 4 and .kinds == ["batch"] and .tenants == ["water"]'
    run -0 stenant specs --user u-bob --all --json
    shows '[.specs[].usable] == [true, false]'
}
