#!/usr/bin/env bats
# Runs the recipes of docs/from-lua.md as they are written there.

load common

GUIDE=$TENANCY_SOURCE/docs/from-lua.md

setup_file() {
    start_cluster --conf AccountingStorageEnforce= --conf Licenses=matlab:10,scratch:100 \
        --conf 'PartitionName=bigmem Nodes=n2 MaxTime=7-0' \
        --conf 'PartitionName=debug Nodes=n[1-2] MaxTime=30'
    as root sacctmgr -Qi add qos long,gpu,cpu,course
    as root sacctmgr -Qi add account water,trial
    as root sacctmgr -Qi add user alice account=water,trial qos=normal,long,gpu,cpu,course
    as root scontrol update NodeName=n1 AvailableFeatures=amd,slow ActiveFeatures=amd,slow
    as root scontrol update NodeName=n2 AvailableFeatures=intel,fast ActiveFeatures=intel,fast
    as root scontrol create ReservationName=course StartTime=now+7days Duration=60 Users=alice \
        Nodes=n1 PartitionName=debug
    install_policy <<'END'
version: 1
tenants:
  water: {members: [alice]}
  fire: {members: [charlie]}
END
}

# block HEADING LANGUAGE
block() {
    awk -v heading="### $1" -v fence="\`\`\`$2" '
        /^#+ / && !inside { here = $0 == heading }
        $0 == "```" { inside = 0 }
        here && inside
        $0 == fence { inside = 1 }' "$GUIDE"
}

# Runs one of the guide's commands, and sets JOB if it was admitted.
start_job() {
    # shellcheck disable=SC2016 # for the job's shell
    case $1 in
    sbatch)
        if [[ ${2:-} == /* ]]; then run as alice "$@"; else run submit alice --hold "${@:2}"; fi
        ;;
    salloc) run as alice salloc --no-shell --immediate=30 "${@:2}" ;;
    srun) run as alice srun --immediate=30 "${@:2}" sh -c 'echo "$SLURM_JOB_ID"' ;;
    esac
    JOB=$(sed -nE 's/^(salloc: Granted job allocation )?([0-9]+)$/\2/p' <<<"$output")
}

try_line() {
    local command=${1%% # *} outcome=${1#* # } words fields field
    mapfile -t words < <(xargs printf '%s\n' <<<"$command")
    start_job "${words[@]}"
    if [[ $outcome == refused:* ]]; then
        ((status != 0)) && says "${outcome#refused: }"
        return
    fi
    [[ $status == 0 && $JOB ]] || fail "$output" || return
    if [[ $outcome == warned:* ]]; then
        says "${outcome#warned: }"
        return
    fi
    read -ra fields <<<"$outcome"
    for field in "${fields[@]}"; do
        # Releases of Slurm differ in the sign after "gres".
        equal "${field%%=*}=$(job_field "$JOB" "${field%%=*}" | sed 's|^gres[:/]|gres?|')" \
            "$field" || return
    done
    [[ ${words[0]} != salloc ]] || cancel_jobs
}

recipe() {
    local line lines
    block "$BATS_TEST_DESCRIPTION" yaml | put /etc/slurm/tenancy.d/recipe.yaml
    await_policy
    run -0 as root stenant check
    never_says warning
    mapfile -t lines < <(block "$BATS_TEST_DESCRIPTION" sh)
    ((${#lines[@]} > 1))
    for line in "${lines[@]}"; do
        try_line "$line" || fail "in: $line"
    done
}

@test "every recipe of the guide has a test here" {
    equal "$(awk '/^### / { title = substr($0, 5) } $0 == "```yaml" { print title }' "$GUIDE")" \
        "$(sed -n 's/^@test "\(.*\)" { recipe; }$/\1/p' "$BATS_TEST_FILENAME")"
}

@test "A GPU partition needs a GPU" { recipe; }
@test "Choose the QOS" { recipe; }
@test "Require a field" { recipe; }
@test "Look something up" { recipe; }
@test "A default partition, an alias, or every partition that fits" { recipe; }
@test "Default time, memory or CPUs" { recipe; }
@test "CPUs or memory for each GPU" { recipe; }
@test "The longest time by partition, kind or QOS" { recipe; }
@test "A floor" { recipe; }
@test "Forbid an option" { recipe; }
@test "Route by GPU or GPU type" { recipe; }
@test "Forbid, force or require --exclusive" { recipe; }
@test "Add a constraint" { recipe; }
@test "A reservation, a QOS and a partition go together" { recipe; }
@test "Route interactive jobs" { recipe; }
@test "By working directory" { recipe; }
@test "By job name" { recipe; }
@test "Fill in the mail address" { recipe; }
@test "Require, fill in or translate the GPU type" { recipe; }
@test "Choose the account" { recipe; }
@test "Refuse --mem=0" { recipe; }
@test "Route by memory or CPUs" { recipe; }
@test "Add or cap a licence" { recipe; }
@test "Shapes" { recipe; }
@test "The comment as a switch" { recipe; }
@test "Exclude nodes" { recipe; }
@test "Refuse by constraint" { recipe; }
@test "Requeueing" { recipe; }
@test "Tasks on a node, and threads on a core" { recipe; }
@test "The options as they were typed" { recipe; }
@test "By the QOS that a job would get" { recipe; }
