# A policy for the verbs that judge, on a host with no Slurm.
# shellcheck source=tests/common.bash
source "${BASH_SOURCE[0]%/*}/../common.bash"

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export SLURM_CONF=$PWD/slurm.conf
    unset STENANT_SERVER "${!SBATCH_@}"
    cat >tenancy.yaml <<'EOF'
version: 1
contact: help@example.org
specs:
  small: {description: For notebooks, cpus: 2, memory: 4G}
  train: {cpus: 8, memory: 64G, gpus: 4, kinds: [batch]}
tenants:
  water:
    title: Water Lab
    members: {u-bob: member, u-alice: admin, "@g-water": member}
    quota: {gpus: 8, memory: 200G}
    limits: {per_job: {gpus: 2, memory: 64G}, max_time: 1h}
    roles:
      admin: {per_job: {gpus: 4}}
  fire:
    members: [u-charlie]
    limits: {kinds: [batch]}
    partitions: {cpu: {limits: {max_time: 2h}}}
EOF
}

# shows FILTER: jq holds it true of the output of the last `run`.
shows() {
    # shellcheck disable=SC2154 # bats sets it
    jq -e "$1" <<<"$output" >/dev/null || fail "expected: $1" "of: $output"
}
