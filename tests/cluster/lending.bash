# Helpers for tests of guarantees. `load lending` after `load common`.
# shellcheck disable=SC2154,SC2034 # bats sets status and output; tests read JOB

SHARES=/etc/slurm/tenancy-partitions.conf

# Does what `stenant slurm-conf` says, and applies again. A requeued job waits for its credential
# to expire, so that is made short.
follow_slurm_conf() {
    local needed settings
    needed=$(as root stenant slurm-conf) || return
    mapfile -t settings < <(grep -v '^#\|^PartitionName' <<<"$needed")
    if [[ $needed == *PartitionName=DEFAULT* ]]; then
        as root sed -i '0,/^PartitionName=/s//PartitionName=DEFAULT PreemptMode=OFF\n&/' \
            /etc/slurm/slurm.conf
    fi
    needed=$(as root stenant slurm-conf --partitions) && put $SHARES <<<"$needed" &&
        cluster conf "${settings[@]}" AuthInfo=cred_expire=8 "Include $SHARES" &&
        await_policy && await_shares && as root stenant apply --reason test >/dev/null
}

knows_shares() {
    equal "ours: $(as root jq -r '.share_partitions[]' /var/spool/ctld/tenancy/facts.json | sort)" \
        "ours: $(as root sed -nE 's/^PartitionName=([^ ]+) .*/\1/p' $SHARES | sort)"
}

await_shares() { wait_until knows_shares; }

# lend <YAML: from a new policy to guarantees that hold.
lend() {
    install_policy || return
    as root stenant apply --reason test >/dev/null 2>&1 || (($? == 1)) || return
    await_associations && follow_slurm_conf
}

# gpus_in PARTITION [ACCOUNT]: how many the running jobs hold there.
gpus_in() {
    as root squeue -ht R -O 'Partition:60,Account:40,tres-alloc:300' |
        awk -v partition="$1" -v account="${2:-}" '$1 == partition && (!account || $2 == account) &&
            match($3, /gres\/gpu=[0-9]+/) { sum += substr($3, RSTART + 9, RLENGTH - 9) }
            END { print sum + 0 }'
}

# await_gpus COUNT PARTITION [ACCOUNT]
await_gpus() { wait_until prints "$1" gpus_in "${@:2}"; }

# routed JOB PARTITION...: in the order of their names.
routed() {
    equal "$(job_field "$1" Partition | tr , '\n' | LC_ALL=C sort | xargs)" "${*:2}"
}

requeued_jobs() { as root squeue -hrO RestartCnt | awk '$1 > 0' | wc -l; }

why() { as root stenant jobs --json | jq -r ".jobs[] | select(.id == $1).why"; }

# await_why JOB TEXT
await_why() { wait_until why_has "$@"; }

why_has() { [[ $(why "$1") == *"$2"* ]] || fail "expected: $2" "in: $(why "$1")"; }
