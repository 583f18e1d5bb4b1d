# Helpers for the tests of faults, on top of ../common.bash.
# shellcheck disable=SC2016,SC2034,SC2154 # scripts for the cluster are in single quotes; bats sets output

# shellcheck source=tests/cluster/volumes/common.bash
source "${BASH_SOURCE[0]%/*}/../volumes/common.bash"

STORE=${STATUS%/*}

storm() { as root env "CROWD=${CROWD:-1}" "$TENANCY_SOURCE/tests/cluster/faults/storm" "$@"; }

# start_storm USER...
start_storm() {
    storm first-policy | install_policy
    storm start "${TENANCY_STORM_PAUSE:-0.2}" "$@"
    weather 1
}

# weather RELOADS: waits for that many more, and for some more jobs to be admitted.
weather() {
    local left
    for ((left = $1; left > 0; left -= 20)); do
        storm mark
        wait_until -t 180 storm passed $((left < 20 ? left : 20))
    done
}

# end_storm [lossy]: every answer was right by a policy then in force, and no job is lost. Sets output.
end_storm() {
    storm stop
    run -0 storm verify "$@"
    echo "# $output" >&3
}

controller_pid() { as root cat /run/slurmctld.pid; }

# What tests/sanitize has collected. Slurm's own leaks and races are not ours to judge.
no_sanitizer_report() {
    prints '' as root sh -c 'cat /var/log/slurm/sanitizer.* 2>/dev/null | awk -v RS="$0" "$1"' \
        "${TENANCY_REPORT_END:-}" '/tenancy|jansson|libyaml|nettle|ERROR: AddressSanitizer|FATAL|fatal error/'
}

faults_teardown() {
    storm stop
    cluster_teardown
    prints '' as root sh -c 'grep " fatal: " /var/log/slurm/slurmctld*.log; test $? = 1' && no_sanitizer_report
}

teardown() { faults_teardown; }
