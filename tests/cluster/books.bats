#!/usr/bin/env bats
# The books lose nothing: late records, lost and damaged files, backups. In partition dear a CPU
# costs an SU a second.
# shellcheck disable=SC2016 # scripts for the cluster are in single quotes

load common
load books
load history

COPIES=/var/spool/ctld/tenancy-copies

# policy [NODES]
policy() {
    cat <<END
version: 1
on_change: /usr/local/bin/hook
nodes: ${1:-{\}}
tenants:
  water:
    members: [alice, bob]
    quota: {gpus: 4}
    projects: {open: {default: true}, pilot: {allocation: grant, su: 100}}
END
}

setup_file() {
    start_cluster --conf 'PartitionName=dear Nodes=n[1-2] TRESBillingWeights=CPU=3600'
    put /usr/local/bin/hook 755 <<'END'
#!/bin/sh
case $(cat) in *'"node.handover"'*) test ! -e /run/spoil || sh /run/spoil ;; esac
END
    policy | apply_policy
    stenant credit --reason 'spent elsewhere' -- pilot -90
    stenant tick
}

# figure CATEGORY [OPTION...]: what usage has counted in the last week.
figure() {
    stenant usage --json --from "$(date -d '6 days ago' +%F)" --to "$(date +%F)" "${@:2}" |
        jq "[.total.categories[] | select(.category == \"$1\") | .counted] | add // 0"
}

settled() {
    as root sdiag | grep -q 'DBD Agent queue size: 0' &&
        prints 0 sql -e 'select count(*) from lab_job_table where not time_eligible or not time_end'
}

# Only what 10 SU cover is admitted.
budget_holds() {
    refused pilot bob -A pilot -t 11:00:00
    admitted bob -A pilot -t 9:00:00
}

@test "the day's first tick keeps a copy, and a week of them stay" {
    prints 1 as root sh -c "ls $COPIES/books-*.db | wc -l"
    as root sh -c "for day in 1 2 3 4 5 6 7 8; do cp $COPIES/books-\$(date -u +%F).db $COPIES/books-2020-01-0\$day.db; done
        rm $COPIES/books-\$(date -u +%F).db"
    stenant tick
    run -0 as root sh -c "cd $COPIES; echo books-*.db"
    equal "$output" "$(echo books-2020-01-0{3..8}.db) books-$(date -u +%F).db"
    as root sh -c "rm $COPIES/books-2020-*"
}

@test "jobs that ran while slurmdbd was away are all metered, whenever their records come" {
    local before array
    before=$(figure jobs)
    cluster stop slurmdbd
    array=$(submit bob --array=1-40 -o /dev/null --wrap true)
    wait_until prints '' as root squeue -hj "$array" -t PD,R,CF,CG
    # The controller keeps its backlog over a restart, so the first ticks find nothing.
    cluster stop slurmctld
    cluster start slurmdbd
    run -2 stenant_at "$(date -ud '20 minutes' '+%F %T')" tick
    says 'Unable to contact slurm controller'
    run -0 stenant usage
    says 'jobs of cluster lab' 'may be missing'
    cluster start slurmctld
    wait_until settled
    stenant_at "$(date -ud '3 days' '+%F %T')" tick
    prints $((before + 40)) figure jobs
    stenant tick
    run -0 stenant usage
    never_says 'may be missing'
}

@test "a record that turns up days late, with no sign, is found" {
    local before start
    before=$(figure run_time) start=$(date -d '5 days ago' +%s)
    echo "7001 bob open cpu $start $((start + 600)) 1 1 0 -" | add_history
    stenant_at "$(date -ud '2 hours' '+%F %T')" tick
    stenant tick
    prints $((before + 600)) figure run_time
}

@test "the time before a job was shrunk is charged once" {
    local job before
    before=$(figure nodes)
    job=$(submit bob -N2 -t 5)
    wait_until prints RUNNING as root sacct -nPXa -A open -j "$job" -o state
    has_run() { (($(as root sacct -nPXj "$job" -o elapsedraw) >= 3)); }
    wait_until has_run
    as bob scontrol update job "$job" NumNodes=1
    wait_until prints 2 sql -e "select count(*) from lab_job_table where id_job = $job and time_start"
    as bob scancel "$job"
    wait_until settled
    stenant tick
    # The first record ends where the second begins; the job began with the first.
    prints $((before + $(sql -e "select min(time_end) + max(time_end) - 2 * min(time_start)
        from lab_job_table where id_job = $job"))) figure nodes
}

@test "books that are deleted, emptied or damaged are restored with every change, and open no budget" {
    local spoil trail
    for spoil in 'rm $0' ': >$0' 'rm -r ${0%/*}' 'dd if=/dev/urandom of=$0 bs=4k seek=2 count=8 conv=notrunc'; do
        stenant credit pilot 0.01 --reason "before $spoil"
        stenant credit --reason "before $spoil" -- pilot -0.01
        trail=$(events)
        as root sh -c "$spoil" "$BOOKS" 2>/dev/null
        [[ $spoil != 'rm -r'* ]] || wait_until log_has slurmctld 'the earlier balances stay'
        budget_holds
        run -0 stenant tick
        says 'they are restored from'
        prints "$trail books.recover" events
        prints $((10 * 3600)) left pilot
        budget_holds
        prints 'No changes.' stenant plan
    done
}

@test "a backup brings back the books and the overlay, and no balance rises until an apply" {
    stenant overlay set tenants water quota gpus 2 --reason fewer
    prints '' stenant backup /root/saved.db
    prints 600 as root stat -c %a /root/saved.db
    stenant overlay drop tenants water --reason 'as it was'
    stenant credit --reason debit -- pilot -4
    run -0 stenant restore /root/saved.db --reason mistake
    says 'restore the books and the overlay' 'take back the credit of -4 SU to pilot'
    stenant tick
    prints gres/gpu=2 setting water '' grptres
    prints $((6 * 3600)) left pilot
    stenant apply --reason 'looked at'
    prints $((10 * 3600)) left pilot
    run -0 events
    says 'books.backup' 'allocation.credit books.restore'
    stenant overlay drop tenants water --reason 'end of test'
}

@test "backup replaces no other file, and restore takes no other" {
    run -2 stenant backup "$POLICY"
    says 'is no backup'
    trail=$(events --event allocation)
    for file in "$POLICY" /dev/null /nowhere; do run -2 stenant restore "$file"; done
    as root sh -c 'head -c 20000 /root/saved.db >/root/cut.db'
    run -2 stenant restore /root/cut.db
    run -2 stenant restore --new
    says 'are sound'
    prints_same "$trail" events --event allocation
}

@test "a job is not stopped if that cannot be audited" {
    local job
    job=$(submit bob -t 5)
    await_job "$job" RUNNING
    as root sh -c 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"' "${BOOKS%/*}"
    run ! stenant jobs stop "$job"
    as root umount "${BOOKS%/*}"
    says "job $job is left as it is"
    job_has "$job" JobState RUNNING
}

@test "books that cannot be opened again after a hand-over's hook are an error, and the next tick goes on" {
    put /run/spoil <<<"mv $BOOKS /root/aside.db; ln -s /root/aside.db $BOOKS"
    policy '{n2: {owner: water}}' | put "$POLICY"
    run -2 stenant apply --reason owner
    says 'it is a link'
    as root sh -c "rm /run/spoil $BOOKS; mv /root/aside.db $BOOKS"
    stenant tick
    run -0 as root scontrol -o show reservations
    says Nodes=n2 Accounts=water
    policy | apply_policy
}

@test "with the copies gone too, every verb stops, the budget holds, and a backup or new books go on" {
    stenant backup /root/saved.db
    as root rm -r "$BOOKS" $COPIES
    for verb in tick 'apply --reason x' 'credit pilot 5 --reason x' audit; do
        # shellcheck disable=SC2086 # words
        run -2 stenant $verb
        says "the books in $BOOKS are gone"
    done
    budget_holds
    stenant restore /root/saved.db
    stenant apply --reason restored
    prints $((10 * 3600)) left pilot

    as root rm -r "$BOOKS" $COPIES
    stenant restore --new
    stenant apply --reason anew
    prints $((100 * 3600)) left pilot
}
