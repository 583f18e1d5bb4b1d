#!/usr/bin/env bats
# stenant test.

load judging

@test "tests that hold give TAP and status 0" {
    cat >tests.yaml <<'EOF'
- name: two GPUs are fine
  user: u-bob
  sbatch: -G2 --comment='a b'
  expect: admitted
  gets: {account: water, role: member, time: 60, comment: a b, qos: unset}
- {user: anyone, groups: [g-water], sbatch: [-G, 3], expect: refused, rule: per_job, says: 3 GPUs}
- {user: u-charlie, srun: --pty bash, expect: refused, rule: kinds}
- user: u-bob
  script: |
    #!/bin/sh
    #SBATCH --time=2:00:00
  expect: refused
EOF
    run -0 stenant test tests.yaml
    equal "$output" 'TAP version 13
1..4
ok 1 - two GPUs are fine
ok 2 - anyone: sbatch -G 3 is refused
ok 3 - u-charlie: srun --pty bash is refused
ok 4 - u-bob: sbatch is refused
# 4 passed, 0 failed'
    clean=$output
    { printf '\xef\xbb\xbf'; sed 's/$/\r/' tests.yaml; } >saved.yaml
    prints_same "$clean" stenant test saved.yaml
    SBATCH_GPUS=9 prints_same "$clean" stenant test tests.yaml
}

@test "each kind of assertion can fail, and says why" {
    cat >tests.yaml <<'EOF'
- {name: "x # SKIP", user: u-bob, sbatch: -G3, expect: admitted}
- {user: u-bob, sbatch: -G3, expect: refused, says: 4 GPUs}
- {user: u-bob, sbatch: -G3, expect: refused, rule: max_time}
- {user: u-bob, expect: admitted, gets: {time: 2h}}
- {user: u-bob, expect: warned}
EOF
    run -1 stenant test tests.yaml
    says 'not ok 1 - x \# SKIP' '# tests.yaml:1: expected admitted, but it is refused' \
        '# tests.yaml:1: per_job: this job asks for 3 GPUs' "no message says '4 GPUs'" \
        'nothing comes from the rule max_time' 'expected time 2 hours, but it is 1 hour' \
        'expected warned, but it is admitted' '0 passed, 5 failed'
    run -1 stenant test --json tests.yaml
    shows '.failed == 5 and .tests[3].line == 4'
}

@test "a warning is neither admitted nor refused" {
    echo 'mode: warn' >>tenancy.yaml
    echo '- {user: u-bob, sbatch: -G3, expect: warned, says: 3 GPUs}' >tests.yaml
    stenant test tests.yaml
    echo '- {user: u-bob, sbatch: -G3, expect: admitted}' >tests.yaml
    run -1 stenant test tests.yaml
}

@test "a default account picks between two tenants" {
    sed -i 's/\[u-charlie\]/[u-charlie, u-bob]/' tenancy.yaml
    cat >tests.yaml <<'EOF'
- {user: u-bob, expect: refused, says: several tenants}
- {user: u-bob, default_account: fire, expect: admitted, gets: {tenant: fire}}
EOF
    stenant test tests.yaml
}

@test "all faults of a file are given with their lines, and no test runs" {
    cat >tests.yaml <<'EOF'
- {user: u-bob, expcet: refused}
- {user: u-bob, sbatch: --gups=2, expect: refused}
- {user: u-bob, expect: maybe}
- {user: u-bob, expect: admitted, gets: {tiem: 1h, mem: 1h}}
- {user: u-bob, sbatch: -J 'a, expect: admitted}
- {user: u-bob, sbatch: gpus=2, expect: admitted}
- {user: u-bob, sbatch: -n1, srun: -n1, expect: admitted}
- just words
EOF
    run -2 stenant test tests.yaml
    says "tests.yaml:1:17: unknown key 'expcet'; did you mean 'expect'?" \
        'tests.yaml:2:25: unknown option --gups=2' 'tests.yaml:3:25' "did you mean 'time'?" \
        "mem: '1h' is not a size" 'tests.yaml:5:25: sbatch has an open quote' \
        "'gpus=2' is no option" 'one of sbatch, srun and salloc' tests.yaml:8:3 'Bail out!'
    never_says 'ok 1'
}

@test "no tests, no file and a faulty policy are not a pass" {
    for text in '' '[]' 'user: u-bob'; do
        echo "$text" >tests.yaml
        run -2 stenant test tests.yaml
        says tests.yaml
    done
    run -2 stenant test nosuch.yaml
    says 'cannot read nosuch.yaml'
    echo '- {user: u-bob, expect: admitted}' >tests.yaml
    echo 'nonsense: 1' >>tenancy.yaml
    run -1 stenant test tests.yaml
    says nonsense 'Bail out!'
}
