# Helpers for tests on a real cluster, one cluster to a file:
#
#   load common
#   setup_file() { start_cluster; }
#
# A file with a teardown or teardown_file of its own calls cluster_teardown or stop_cluster there.
# shellcheck disable=SC2154,SC2034 # bats sets status and output; tests read JOB

# shellcheck source=tests/common.bash
source "${BASH_SOURCE[0]%/*}/../common.bash"

POLICY=/etc/slurm/tenancy.yaml
STATUS=/var/spool/ctld/tenancy/status.json

# cluster VERB ARGUMENT...: contrib/cluster/cluster, for this file's cluster.
cluster() {
    "$TENANCY_SOURCE/contrib/cluster/cluster" "$1" "$CLUSTER" "${@:2}" 3>&-
}

# start_cluster [OPTION...]: the options of `cluster up`. The source tree is visible inside.
start_cluster() {
    CLUSTER=$(basename "$BATS_TEST_FILENAME" .bats)-$$
    export CLUSTER
    cluster up --owner $$ --stage "$TENANCY_STAGE" --share "$TENANCY_SOURCE" "$@"
}

stop_cluster() {
    [[ -z ${CLUSTER:-} ]] || cluster down
}

# Shows the logs if the test failed, and leaves no job to the next test.
cluster_teardown() {
    [[ -n ${BATS_TEST_COMPLETED:-} || -n ${BATS_TEST_SKIPPED:-} ]] || cluster logs 12
    cancel_jobs
}

teardown() { cluster_teardown; }
teardown_file() { stop_cluster; }

# as USER COMMAND...: on the login host, in the user's home. USER may be root.
as() { cluster as "$@"; }

# on_node NODE COMMAND...: as root, with that node's own /tmp, /local, /run and /dev/shm.
on_node() { cluster node "$@"; }

# put FILE [MODE] <TEXT: a file in the cluster, replaced at once.
put() {
    as root sh -ec 'mkdir -p "${0%/*}"; cat >"$0.new"; chmod "$1" "$0.new"; mv "$0.new" "$0"' \
        "$1" "${2:-644}"
}

# put_library FILE SOURCE: a shared object in the cluster, from a C file below tests/cluster.
put_library() {
    "${CC:-cc}" -shared -fPIC -D_GNU_SOURCE -o "$BATS_FILE_TMPDIR/library.so" \
        "$TENANCY_SOURCE/tests/cluster/$2" -ldl && put "$1" <"$BATS_FILE_TMPDIR/library.so"
}

# The release of Slurm, such as 22.05.
slurm_release() {
    as root sinfo -V | grep -oE '[0-9]+\.[0-9]+' | head -n 1
}

# The same as a number, such as 2205.
release_number() { slurm_release | tr -d .; }

# The line of slurm.conf for those namespace plugins, such as `tenancy tmpfs`.
namespace_line() {
    local IFS=,
    if (($(release_number) >= 2511)); then
        echo "NamespaceType=${*/#/namespace/}"
    else
        echo "JobContainerType=${*/#/job_container/}"
    fi
}

# plugin_status FILTER: jq on what the plugin says of itself. Fails on false and null.
plugin_status() {
    as root cat "$STATUS" | jq -er "$1"
}

# Waits until the running slurmctld has in force the policy that is on disk.
await_policy() {
    local report pid
    report=$(as root stenant check --json) || fail "the policy is faulty:" "$report" || return
    pid=$(as root cat /run/slurmctld.pid)
    wait_until plugin_status \
        ".pid == $pid and .ready and .policy.digest == $(jq .digest <<<"$report")"
}

# install_policy <YAML
install_policy() {
    put "$POLICY" && await_policy
}

# apply_policy <YAML: also makes its accounts, and waits until slurmctld knows them.
apply_policy() {
    install_policy && as root stenant apply --reason test >/dev/null && await_associations
}

associations_arrived() {
    local stored known
    stored=$(as root sacctmgr -nP list associations cluster=lab format=id | sort)
    known=$(as root scontrol -o show assoc_mgr flags=assoc | sed -nE 's/.* ID=([0-9]+) .*/\1/p' | sort)
    equal "$known" "$stored"
}

await_associations() { wait_until associations_arrived; }

# submit USER SBATCH-OPTION...: prints the job's id. Without --wrap, the job sleeps.
submit() {
    local script=(--wrap 'exec sleep 600')
    [[ " ${*:2}" != *" --wrap"* ]] || script=()
    as "$1" sbatch --parsable "${@:2}" "${script[@]}"
}

# admitted USER SBATCH-OPTION...: a held job is taken without a word. Sets JOB.
admitted() {
    run submit "$1" --hold "${@:2}"
    [[ $status == 0 && $output =~ ^[0-9]+$ ]] ||
        fail "expected silent admission of: $*" "but got: $output" || return
    JOB=$output
}

# warned TEXT USER SBATCH-OPTION...: a held job is taken, with that text. Sets JOB.
warned() {
    run submit "$2" --hold "${@:3}"
    ((status == 0)) || fail "expected admission of: ${*:2}" "but got: $output" || return
    JOB=$(grep -xE '[0-9]+' <<<"$output")
    says "$1"
}

# refused TEXT USER SBATCH-OPTION...: the job is refused, with that text. `says` can check more.
refused() {
    run submit "$2" --hold "${@:3}"
    ((status != 0)) || fail "expected refusal of: ${*:2}" "but got: $output" || return
    says "$1"
}

# job_field JOB NAME: as `scontrol show job` has it, such as TimeLimit or AdminComment.
job_field() {
    local record
    [[ $1 ]] || fail "there is no job to take $2 from" || return
    record=$(as root scontrol show job "$1") || return
    case $2 in
    AdminComment | Comment | Command | WorkDir) sed -n "s/^ *$2=//p" <<<"$record" | sed 's/ *$//;q' ;;
    *) tr -s ' ' '\n' <<<"$record" | sed -n "s|^$2=||p" | sed -n 1p ;;
    esac
}

# job_has JOB NAME VALUE
job_has() {
    local value
    value=$(job_field "$1" "$2") && equal "$2=$value" "$2=$3"
}

# await_job JOB STATE
await_job() {
    [[ $1 ]] || fail "there is no job to become $2" || return
    wait_until job_has "$1" JobState "$2"
}

# Without what srun says when a step has had to wait, as for the end of the one before.
job_output() {
    as root sed -E '/^srun: (Step created for|Job [0-9]+ step creation .* retrying)/d' \
        "$(job_field "$1" StdOut)"
}

# Cancels every job, and waits until they are gone.
cancel_jobs() {
    local jobs
    as root pgrep -F /run/slurmctld.pid >/dev/null 2>&1 || return 0
    mapfile -t jobs < <(as root squeue -aho %F | sort -u)
    ((${#jobs[@]})) || return 0
    as root scancel -Q "${jobs[@]}" || true
    wait_until prints '' as root squeue -aho '%i %T'
}

no_node_drained() {
    prints '' as root sinfo -hR
}

# log_has DAEMON TEXT: slurmctld, n1, n2 or slurmdbd has logged it.
log_has() {
    [[ $2 ]] || fail "there is no text to look for in the log of $1" || return
    as root grep -qF -- "$2" "/var/log/slurm/$1.log" || fail "not in the log of $1: $2"
}

# rest USER METHOD PATH [JSON]: asks the slurmrestd of `--restd USER`. PATH is like job/submit.
rest() {
    local api
    case $(slurm_release) in
    22.05) api=v0.0.38 ;;
    24.11) api=v0.0.41 ;;
    *) api=$(as "$1" slurmrestd -d list 2>&1 | grep -oE "v0\.0\.[0-9]+" | sort | tail -n 1) ;;
    esac
    as "$1" curl -sS --unix-socket "/run/slurmrestd/$1/socket" -X "$2" \
        -H 'Content-Type: application/json' ${4:+--data-binary "$4"} "http://localhost/slurm/$api/$3"
}
