#!/usr/bin/env bats
# stenant check, and policy files as people save them. The unit tests have each fault's text.
# shellcheck disable=SC2154 # bats sets stderr

load ../common

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export SLURM_CONF=$PWD/slurm.conf
    cat >tenancy.yaml <<'END'
version: 1
contact: Zoë
tenants:
  water:
    members: [root]
    quota: {memory: 16G}
    limits: {per_job: {memory: 17 GiB}, max_time: 12:00:00}
END
}

@test "a good policy passes with no Slurm, from beside slurm.conf or by name" {
    sed -i 's/17 GiB/1G/' tenancy.yaml
    prints "$PWD/tenancy.yaml: OK (1 tenant, 1 user, 0 groups)" stenant check
    prints 'tenancy.yaml: OK (1 tenant, 1 user, 0 groups)' stenant check --policy tenancy.yaml
    run -0 stenant check <(cat tenancy.yaml)
}

@test "faults go to standard error with their places, and the status is 1" {
    printf '    membres: []\n  water: {}\n  fire: {members: {bob: boss}}\n' >>tenancy.yaml
    run -1 --separate-stderr stenant check tenancy.yaml
    [[ -z $output ]]
    equal "$stderr" "tenancy.yaml:8:5: unknown key 'membres'; did you mean 'members'?
tenancy.yaml:9:3: duplicate key 'water'; first given in line 4
tenancy.yaml:10:25: unknown role 'boss'; define it under the tenant's 'roles'"
    run -1 stenant check --json
    equal "$(jq -c '[.ok, .digest, (.faults[] | [.line, .column])]' <<<"$output")" \
        '[false,null,[8,5],[9,3],[10,25]]'
}

@test "what cannot be read or run gives status 2" {
    run -2 stenant check nosuch.yaml
    says 'nosuch.yaml: cannot read it: No such file'
    run -2 stenant check .
    says 'Is a directory'
    run -2 stenant check tenancy.yaml tenancy.yaml
    run -2 stenant check --live
    says '--live needs the cluster'
    mkdir tenancy.d
    ln -s gone tenancy.d/link.yaml
    run -2 stenant check
    says 'link.yaml: cannot read it'
}

@test "a user or group that does not exist is a warning" {
    echo '  fire: {members: [no-such-user, "@no-such-group"]}' >>tenancy.yaml
    run -0 stenant check tenancy.yaml
    says "tenancy.yaml:8:20: warning: there is no user 'no-such-user'" \
        "tenancy.yaml:8:34: warning: there is no group 'no-such-group'" ': OK'
}

# Its warning shows that the values were read, and where.
same_as_clean() {
    equal "$(stenant check tenancy.yaml 2>&1)" "$clean"
}

@test "byte order marks, UTF-16 and other line ends read as the clean file does" {
    clean=$(stenant check tenancy.yaml 2>&1)
    [[ $clean == *'7:32: warning: this limit on memory is never reached'* ]]
    mv tenancy.yaml clean
    for encoding in UTF-8 UTF-16LE UTF-16BE; do
        for mark in '' $'\xef\xbb\xbf'; do
            [[ $mark || $encoding == UTF-8 ]] || continue
            for ends in 's/$/\n/' 's/$/\r\n/' 's/$/\r/' 's/$/  \n/'; do
                { printf %s "$mark" && tr '\n' '\0' <clean | sed -z "$ends" | tr -d '\0'; } |
                    iconv -f UTF-8 -t $encoding >tenancy.yaml
                same_as_clean
            done
        done
    done
    { echo '--- # a' && sed 1d clean && printf 'version: "1"\n---\n'; } >tenancy.yaml
    same_as_clean
}

@test "UTF-16 with no byte order mark is named, and reads once it is converted" {
    clean=$(stenant check tenancy.yaml 2>&1)
    mv tenancy.yaml clean
    for encoding in UTF-16LE UTF-16BE; do
        iconv -f UTF-8 -t $encoding clean >tenancy.yaml
        run -1 stenant check tenancy.yaml
        says 'tenancy.yaml:1:' 'if the file is UTF-16, save it with a byte order mark, or as UTF-8'
        iconv -f $encoding -t UTF-8 -o tenancy.yaml tenancy.yaml
        same_as_clean
    done
}

@test "a mode is octal with or without quotes" {
    for mode in 0770 '"0770"' 770; do
        echo "{version: 1, tenants: {}, volume_templates: {t: {type: bind, source: /srv/t,
            target: /mnt/t, create: {mode: $mode}}}}" >tenancy.yaml
        run -0 stenant check
    done
    sed -i 's/770/0790/' tenancy.yaml
    run -1 stenant check
    says "is not a mode"
}

@test "tenancy.d is read in order, without leftovers, and nothing else is dropped silently" {
    mkdir tenancy.d
    echo 'tenants: {fire: {}}' | tee tenancy.d/{10-fire.yaml{,~,.bak,.dpkg-old},.10-fire.yaml.swp,'#10-fire.yaml#'}
    ln -s root@host.123 'tenancy.d/.#10-fire.yaml'
    echo 'tenants: {air: {}}' >tenancy.d/20-air.yml
    echo 'tenants: {earth: {}}' | tee tenancy.d/{earth,earth.yaml.txt}
    run -0 stenant check tenancy.yaml
    says '3 tenants' '3 warnings' 'tenancy.d/earth: warning: not read' 'earth.yaml.txt: warning: not read'

    cp tenancy.d/{10-fire,05-fire}.yaml
    run -1 stenant check tenancy.yaml
    says "tenancy.d/10-fire.yaml:1:11: duplicate key 'fire'; first given at tenancy.d/05-fire.yaml:1"
}

@test "a file of tenancy.d is checked with its policy" {
    mkdir tenancy.d
    echo 'tenants: {fire: {}}' >tenancy.d/fire.yaml
    run -0 stenant check tenancy.d/fire.yaml
    says '2 tenants'
}

@test "the digest changes with any file" {
    first=$(stenant check --json | jq -er .digest)
    mkdir tenancy.d
    echo '# nothing yet' >tenancy.d/a.yaml
    second=$(stenant check --json | jq -er .digest)
    [[ $second != "$first" ]]
    rm tenancy.d/a.yaml
    equal "$(stenant check --json tenancy.yaml | jq -er .digest)" "$first"
}

@test "more than 64 MiB is refused: in one file, in several, and from a pipe" {
    mkdir tenancy.d
    truncate -s 40M tenancy.d/{a,b}.yaml
    run -1 stenant check
    says 'b.yaml:1:1: the policy is larger than the limit of 64 MiB'
    truncate -s 100G tenancy.yaml
    run -1 stenant check
    says 'tenancy.yaml:1:1: the policy is larger'
    run -1 stenant check <(yes '# more')
    says 'larger than the limit'
}

@test "a file's name and text cannot steer the terminal" {
    mkdir tenancy.d
    printf '"\\e[2J\\n": 1\n' >tenancy.d/$'\e[2Ja\n.yaml'
    run -1 stenant check tenancy.yaml
    says "tenancy.d/?[2Ja?.yaml:1:1: unknown key '\\x1b[2J\\x0a'"
    never_says $'\e'
}

warns_only_of_names() {
    output=$(grep -v 'warning:.*on this host' <<<"$output")
    says ': OK'
    never_says warning:
}

@test "the shipped example has no fault, and no warning but of names" {
    run -0 stenant check "$TENANCY_SOURCE/etc/tenancy.yaml.example"
    warns_only_of_names
}

@test "a policy of version 1 still loads" {
    run -0 stenant check "$TENANCY_SOURCE/tests/cli/policies/version-1.yaml"
    says 'OK (2 tenants, 3 users, 2 groups'
    warns_only_of_names
}
