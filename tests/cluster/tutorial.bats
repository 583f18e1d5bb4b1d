#!/usr/bin/env bats
# Types the examples of docs/tutorial.md, and of docs/users.md on the cluster that it has made, and
# compares what they print with what the pages show. In order.
# shellcheck disable=SC2154,SC2153 # bats sets status and output, and common.bash STATUS

load common

TUTORIAL=$TENANCY_SOURCE/docs/tutorial.md
USERS=$TENANCY_SOURCE/docs/users.md
PROMPT='^([a-z]*)[#$] (.+)'

setup_file() { export CLUSTER=tutorial-$$ OWNER=$$; }

teardown() { [[ -n ${BATS_TEST_COMPLETED:-} ]] || cluster logs 12; }

# read_page FILE: fills WHO, TYPED and SHOWN from its console blocks. A bare $ is bob's prompt.
read_page() {
    local line place=prose
    WHO=() TYPED=() SHOWN=()
    while IFS= read -r line; do
        if [[ $place == prose ]]; then
            [[ $line != '```console' ]] || place=block
        elif [[ $place == here-document ]]; then
            TYPED[-1]+=$'\n'$line
            [[ $line != END ]] || place=block
        elif [[ $line == '```' ]]; then
            place=prose
        elif [[ $line =~ $PROMPT ]]; then
            WHO+=("${BASH_REMATCH[1]:-bob}") TYPED+=("${BASH_REMATCH[2]}") SHOWN+=('')
            [[ $line != *"<<'END'" ]] || place=here-document
        else
            SHOWN[-1]+=$line$'\n'
        fi
    done <"$1"
}

# fits SHOWN PRINTED: `...` is any text within a line, or by itself any lines. Spaces at the ends of
# lines do not count, nor does what srun says when it has had to wait.
fits() {
    local pattern printed
    pattern=$(printf %s "$1" | sed -E 's/[][\\.*^$+?(){}|]/\\&/g; s/^(\\\.){3}$/.*/; s/(\\\.){3}/[^[:cntrl:]]*/g')
    printed=$(sed -E 's/ +$//; /^srun: job [0-9]+ (queued and waiting|has been allocated)/d' <<<"$2")
    [[ $printed =~ ^$pattern$ ]]
}

# On the host, the page's cluster is this file's, and its build is the one under test.
type_on_host() {
    local words
    read -ra words <<<"${1/ build\/stage/ STAGE}"
    equal "${words[0]} ${words[2]}" 'contrib/cluster/cluster first' || return
    [[ ${words[1]} != up ]] || words+=(--owner "$OWNER")
    words=("${words[@]/#STAGE/$TENANCY_STAGE}")
    cluster "${words[1]}" "${words[@]:3}"
}

# type_in WHO TYPED SHOWN. A command that is shown to print nothing must also succeed.
type_in() {
    if [[ $1 == host ]]; then run type_on_host "$2"; else run as "$1" bash -c "$2"; fi
    { fits "$3" "$output" && [[ $3 || $status == 0 ]]; } ||
        fail "$1 typed: $2" "the page shows:" "$3" "but it printed, with status $status:" "$output"
}

# A reader types more slowly than slurmctld hears of an edit, of new accounts and of a balance.
catch_up() {
    local balances=${STATUS%/*}/balances.json
    as root test -e "$STATUS" || return 0
    if as root stenant check &>/dev/null; then await_policy; else wait_until plugin_status '.policy.faults != []'; fi
    await_associations
    ! as root test -e "$balances" || wait_until has_read "$balances"
}

# as_of is in seconds, so two versions can share it. The plugin looks three times a second.
has_read() { plugin_status ".balances.as_of == $(as root jq .as_of "$1")" && sleep 1; }

# type_steps FIRST END: a command that only looks is repeated, as Slurm takes its time.
type_steps() {
    local i
    for ((i = $1; i < $2; i++)); do
        if [[ ${TYPED[i]} =~ ^(squeue|grep|stenant\ (doctor|jobs|me))( |$) ]]; then
            wait_until type_in "${WHO[i]}" "${TYPED[i]}" "${SHOWN[i]}"
        elif [[ ${TYPED[i]} == 'stenant usage '* ]]; then
            wait_until after_a_tick type_in "${WHO[i]}" "${TYPED[i]}" "${SHOWN[i]}"
        else
            type_in "${WHO[i]}" "${TYPED[i]}" "${SHOWN[i]}"
            [[ ${TYPED[i]} != @(cat|sed|stenant\ @(apply|credit|member))\ * ]] || catch_up
        fi
    done
}

# A job's record reaches slurmdbd some seconds after its start.
after_a_tick() { as root stenant tick && "$@"; }

@test "every prompt of the two pages is read, with what it shows" {
    read_page "$TUTORIAL"
    ((${#TYPED[@]} > 40))
    equal "${#TYPED[@]}" "$(grep -cE "$PROMPT" <(grep -v '^# ' "$TUTORIAL"))"
    [[ ${TYPED[*]} == *$'\n    quota: {gpus: 6}\n'* && ${SHOWN[*]} == *'allows 4 per job'* ]]
    read_page "$USERS"
    ((${#TYPED[@]} > 3))
    equal "${#TYPED[@]}" "$(grep -c '^\$ ' "$USERS")"
}

@test "output fits only if it is what the page shows" {
    fits $'a (1)\n...\njob ... ran\n' $'a (1)  \nb\nc\njob 7 ran'
    run ! fits $'allows 4\n' 'allows 40'
    run ! fits $'a.c\n' 'abc'
    run ! fits $'job ... ran\n' $'job 7\nnever ran'
    run ! fits $'a\n...\n' ''
    run ! fits '' 'an error'
}

@test "the tutorial's commands print what it shows" {
    read_page "$TUTORIAL"
    type_steps 0 $((${#TYPED[@]} - 1))
}

@test "so do those of the page for users" {
    read_page "$USERS"
    type_steps 0 ${#TYPED[@]}
}

@test "the tutorial's last command ends the cluster" {
    read_page "$TUTORIAL"
    cluster as root true
    type_in "${WHO[-1]}" "${TYPED[-1]}" "${SHOWN[-1]}"
    run -2 cluster as root true
    says 'is not up'
}
