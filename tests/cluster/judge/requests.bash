# Seeded requests for the nodes of the test cluster, and the tenants that they are tried in.
# shellcheck disable=SC2034 # the judge reads these

# shellcheck source=tests/cluster/dice.bash
source "${BASH_SOURCE[0]%/*}/../dice.bash"

# NAME -> its key in the policy, then its caps.
declare -A TENANTS=(
    [few]='per_job gpus=2'
    [some]='per_job gpus=5'
    [typed]='per_job gpus=8 gpus:h100=1'
    [cpus]='per_job cpus=12'
    [wide]='per_job cpus=40 gpus=8'
    [memory]='per_job memory=24000'
    [single]='per_job nodes=1 memory=100000'
    [quota]='quota gpus=4 cpus=32'
    [typedquota]='quota gpus:h100=2 gpus:a100=6'
)
mapfile -t TENANT_NAMES < <(printf '%s\n' "${!TENANTS[@]}" | sort)

print_policy() {
    local name key caps cap
    printf '%s\n' 'version: 1' 'tenants:' '  free: {members: [bob]}'
    for name in "${TENANT_NAMES[@]}"; do
        read -r key caps <<<"${TENANTS[$name]}"
        printf '  %s:\n    members: [bob]\n' "$name"
        if [[ $key == quota ]]; then printf '    quota:\n'; else printf '    limits:\n      per_job:\n'; fi
        for cap in $caps; do printf '        "%s": %s\n' "${cap%=*}" "${cap#*=}"; done
    done
}

# maybe PERCENT CHOICE...: adds one choice to OPTIONS, with any # in it made a small count.
maybe() {
    roll 100
    ((ROLLED < $1)) || return 0
    one_of "${@:2}"
    local choice=$CHOSEN words
    while [[ $choice == *'#'* ]]; do
        one_of 1 1 2 2 3 4 6
        choice=${choice/'#'/$CHOSEN}
    done
    read -ra words <<<"$choice"
    OPTIONS+=("${words[@]}")
}

# Sets OPTIONS and TENANT.
next_request() {
    OPTIONS=()
    maybe 35 -N1 -N2 -N1-2 '-N1-2 --use-min-nodes'
    maybe 60 '-n#' '-n#' -n8 -n20 -n40 '--ntasks-per-node=#' '-n8 --ntasks-per-node=4' \
        '-n6 --ntasks-per-node=4' '-n4 --ntasks-per-socket=1'
    maybe 75 --gres=gpu '--gres=gpu:#' '--gres=gpu:#' '--gres=gpu:a100:#' '--gres=gpu:h100:#' \
        '--gres=gpu:#,gpu:#' '-G#' '-G#' -G10 '--gpus=h100:#' '--gpus-per-node=#' \
        '--gpus-per-task=#' '--gpus-per-task=a100:1' '--ntasks-per-gpu=2' '--ntasks-per-gpu=2 -G#' \
        '--gpus-per-socket=# --sockets-per-node=1' '--gpus-per-socket=1 --sockets-per-node=2' \
        '-G4 --gpus-per-node=2' '-G# --gpus-per-task=1'
    maybe 40 '-c#' '-c#' -c16 '--cpus-per-gpu=#' '--mincpus=#' --mincpus=12
    maybe 45 '--mem=#G' --mem=20G --mem=70G --mem=0 '--mem-per-cpu=#G' '--mem-per-gpu=#G' \
        --mem-per-gpu=10G
    maybe 25 '-p gpu' '-p cpu,gpu' '-p fat' '-p fat' '-p whole'
    maybe 30 --exclusive --exclusive=user '-w n1' '-w n2' '-w n[1-2]' '-x n1' '-x n2' '-C old' \
        '-C new' '-C old|new' --spread-job --overcommit '-m cyclic' --ntasks-per-core=1 \
        --threads-per-core=1
    # With no plugin at all, the slurmctld of 24.11.5 crashes on --spread-job with GPUs per job.
    [[ ${OPTIONS[*]} != *--spread-job || ! ${OPTIONS[*]} =~ -G|--gpus=|-per-task|ntasks-per-gpu ]] ||
        unset 'OPTIONS[-1]'
    one_of "${TENANT_NAMES[@]}"
    TENANT=$CHOSEN
}
