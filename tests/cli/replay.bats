#!/usr/bin/env bats
# stenant replay, from files.

load judging

past() {
    cat <<'EOF'
JobID|User|Account|Partition|Timelimit|ReqTRES|AllocTRES|SubmitLine
1|u-bob|water|gpu|00:30:00|billing=1,cpu=1,gres/gpu=2,mem=1G,node=1||sbatch a.sh
2|u-bob|water|gpu|00:30:00|cpu=1,gres/gpu=1,mem=1G,node=1|cpu=32,gres/gpu:a100=8,gres/gpu=8,mem=1G,node=1|sbatch --exclusive a.sh
3_1|u-alice|water|gpu|1-00:00:00|cpu=4,gres/gpu=1,mem=62.50G,node=2||sbatch a.sh
4|u-alice|water|cpu|Partition_Limit|cpu=1,mem=1G,node=1||sbatch a.sh
5|u-charlie|fire|cpu|00:10:00|cpu=1,mem=1G,node=1||/usr/bin/srun a
6+0|u-bob|water|gpu|00:10:00|cpu=1,gres/gpu=1,mem=1G,node=1||sbatch a.sh
6+1|u-bob|water|gpu|00:10:00|cpu=1,gres/gpu=1,mem=1G,node=1||sbatch a.sh
7|u-gone|water|cpu|00:10:00|cpu=1,mem=1G,node=1||sbatch a.sh
EOF
}

candidate() { sed 's/per_job: {gpus: 2/per_job: {gpus: 1/; s/kinds: \[batch\]}$/kinds: [batch, interactive]}/' tenancy.yaml >new.yaml; }

replay() { stenant replay --policy new.yaml "$@"; }

@test "the candidate's counts stand beside those of the policy in force" {
    candidate
    past >jobs.txt
    run -0 replay --json jobs.txt
    shows '.total | [.jobs, .refused, .refused_in_force, .newly_refused, .newly_admitted, .changed] == [7, 4, 3, 2, 1, 1]'
    shows '[.rules[] | [.name, .refused, .refused_in_force]] == [["per_job", 3, 1], ["max_time", 1, 1], ["kinds", 0, 1]]'
    shows '[.users[] | [.name, .jobs, .refused]] == [["u-bob", 4, 3], ["u-alice", 2, 1], ["u-charlie", 1, 0]]'
    shows '[.tenants[] | [.name, .refused]] == [["water", 4], ["fire", 0]]'
    shows '[.changes[] | [.name, .example]] == [["time", "4"]]'
    shows '.unjudged == 1 and (.unjudged_reasons[0] | .example == "7" and (.name | contains("does not exist")))'
    run -0 replay jobs.txt
    says '7 jobs judged, 1 not.' 'Candidate new.yaml: 4 refused, 1 changed' 'refuses 2 that are admitted now' \
        '(IN FORCE)' 'NOT JUDGED BECAUSE' 'no column QOS'
    never_says Replaying
}

@test "with no policy in force there is one column, and warn mode counts as enforced" {
    candidate
    echo 'mode: warn' >>new.yaml
    rm tenancy.yaml
    run -0 replay - < <(past)
    says '4 refused' 'as if it were enforced'
    never_says 'IN FORCE'
}

@test "other columns, separators, steps and line ends give the same result" {
    candidate
    clean=$(past | replay --json -)
    same() { equal "$(replay --json -)" "$clean"; }
    past | awk -F'|' -v OFS='|' '{print $8, $7, $6, NR == 1 ? "State" : "CANCELLED by 0", $5, $4, $3, $2, $1}' | same
    for separator in ';' ',' '\t' '@#'; do
        past | sed "s/|/$separator/g" | same
    done
    past | sed 's/$/|/' | same
    past | sed 's/|/"|"/g; s/.*/"&"/' | same
    past | sed '1s/|/ |/g' | same
    past | sed 's/|/ | /g' | same
    past | sed -e '3a |||||||' -e '4s/$/\n  /' | same
    { printf '%s\n' 'sep=|' '# sacct -o JobID,User' 'sacct: warning: slow' ''; past; } | same
    past | sed 's/|/","/g; s/.*/"&"/' | same
    past | sed '1s/^/\xef\xbb\xbf/; 1s/.*/\L&/; s/$/\r/' | same
    past | sed '2a 1.batch||water||||cpu=1,gres/gpu=9,mem=1G,node=1|' | same
    past | sed '1h; 4G; 5G' | same
    past | sed 's/a\.sh/--wrap a|b|c/' | same
    past | sed '1s/Timelimit/&Raw/; s/|00:\(..\):00|/|\1|/; s/1-00:00:00/1440/' | same
}

@test "a value may hold line breaks and the separator, unless that leaves the row in doubt" {
    echo 'rules: [{when: {name: "a|b"}, refuse: piped}]' | cat tenancy.yaml - >new.yaml
    run -0 replay --json - <<'EOF'
JobID|JobName|User|Account|Partition|Timelimit|ReqTRES|AdminComment|SubmitLine
1|a|b|u-bob|water|gpu|00:30:00|cpu=1||sbatch --wrap ls | wc
2|two
lines|u-bob|water|gpu|00:30:00|cpu=1,gres/gpu=3||sbatch --wrap
cd data

for f in *; do cat $f | sort | uniq | a | b | c | d | e | f; done
3|c|u-bob|water|gpu|00:30:00|cpu=1|x|y|/usr/bin/srun a|b
EOF
    shows '.total.jobs == 3 and .unjudged == 0'
    shows '[.rules[].example] | sort == ["1", "2"]'
    run -0 replay --json - <<'EOF'
JobID|User|Account|Partition|Timelimit|ReqTRES|JobName|Comment
1|u-bob|water|gpu|00:30:00|cpu=1|a|b|c
2|u-bob|water|gpu|00:30:00|cpu=1|a|b
EOF
    shows '.total.jobs == 1 and (.unjudged_reasons[0] | .example == "line 2" and (.name | contains("several ways")))'
}

@test "a missing column is named" {
    candidate
    run -2 replay - < <(past | cut -d'|' -f1,2,4,8)
    says 'lacks the column Account, Timelimit, ReqTRES' 'sacct -aXP'
    run -2 replay - < <(past | sed 1d)
    says 'lacks the heading of sacct -P, with JobID'
    run -2 replay - < <(past | sed 's/|/   /g')
    says 'heading of sacct -P'
    run -2 replay - < <(past | iconv -t UTF-16)
    says UTF-16
    run -2 replay - < <(past | tr '\n' '\r')
    says 'end in CR alone'
    run -2 replay /dev/null
    says 'is empty'
    run -2 replay /dev/zero
}

@test "a line that cannot be read is counted, with its reason" {
    candidate
    run -0 replay --json - < <(
        past
        echo '8|u-bob|water'
        echo '9|u-bob|water|cpu|soon|cpu=1||x'
        echo '10|u-bob|water|cpu|1|cpu=many||x'
        head -c 2000000 /dev/zero | tr '\0' x
        printf '\n11|u-bob\e[2J\xff|water|cpu|1|||x\n'
    )
    shows '.total.jobs == 7 and .unjudged == 6'
    shows '[.unjudged_reasons[].example] | sort == ["10", "11", "7", "9", "line 10", "line 13"]'
}

@test "an account that the policy lacks counts as Slurm's default, unless it was typed" {
    candidate
    run -0 replay --json - <<'EOF'
JobID|User|Group|Account|Partition|Timelimit|ReqTRES|SubmitLine
1|u-bob|x|old|cpu|1|cpu=1|sbatch a.sh
2|u-bob|x|old|cpu|1|cpu=1|sbatch -A old a.sh
3|u-far|g-water|water|cpu|1|cpu=1|sbatch a.sh
EOF
    shows '.total.jobs == 3 and [.changes[0].name, .changes[0].example, .rules[0].example] == ["account", "1", "2"]'
}

@test "progress shows on a terminal" {
    candidate
    past | awk 'NR == 1; NR == 2 {for (i = 0; i < 5000; i++) print}' >jobs.txt
    run -0 script -qec 'stenant replay --policy new.yaml jobs.txt' /dev/null
    says 'Replaying: 4094 jobs, 8' '5000 jobs judged'
}

@test "without a file it needs Slurm, and says so" {
    run -2 stenant replay
    says 'cannot ask Slurm' 'sacct -P'
    run -2 stenant replay --since 2026-02-30
    says "not '2026-02-30'"
}
