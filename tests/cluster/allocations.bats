#!/usr/bin/env bats
# Allocations on real jobs. In partition dear a CPU costs an SU a second, so that spending is quick.

load common
load books

setup_file() {
    start_cluster --conf 'PartitionName=dear Nodes=n[1-2] TRESBillingWeights=CPU=3600' \
        --conf 'PartitionName=free Nodes=n[1-2] TRESBillingWeights=CPU=0' \
        --conf 'PartitionName=gpu Nodes=n[1-2] TRESBillingWeights=CPU=0.5,Mem=0.25G,GRES/gpu=8' \
        --conf PriorityDecayHalfLife=1 --conf PriorityCalcPeriod=1
    as root sacctmgr -iQ add qos long
    apply_policy <<'END'
version: 1
allocation_types:
  coop:
    qos: [normal, long]
    high_priority: {partitions: [cpu], boost: 10}
  grant: {qos: [normal]}
  condo: {partitions: [cpu]}
tenants:
  water:
    members: ["@water"]
    projects:
      climate: {allocation: coop, su_per_quarter: 300, default: true}
      pilot: {allocation: grant, su: 100}
      swarm: {allocation: grant, su: 130}
      brief: {allocation: grant, su: 60}
      old: {allocation: grant, su: 100, starts: 2020-02-29, lasts: 1 month}
      future: {allocation: grant, su: 100, starts: 2999-01-01}
      rack: {allocation: condo, quota: {nodes: 1}}
END
    wait_until plugin_status .balances.as_of
}

@test "a job that the balance cannot cover is told so, until a credit covers it" {
    refused 'could cost 120 SU; account pilot has 100 SU left' bob -A pilot -c 4 -t 30:00:00
    admitted bob -A pilot -c 4 -t 25:00:00
    run -0 stenant credit Pilot 20.5 --reason 'a node failed'
    says 'credit pilot with 20.50 SU'
    prints 'billing=7230' setting pilot '' grptresmins
    wait_until admitted bob -A pilot -c 4 -t 30:00:00
    stenant credit --reason 'a typing slip' -- pilot -20.5
    prints 360000 left pilot
    run -0 stenant me --user bob
    grep -E '^pilot .* grant +active +100.00 ' <<<"$output"

    run -1 stenant credit rack 5 --reason x
    says 'rack has no balance'
    run -1 stenant credit nosuch 5 --reason x
    says "no project 'nosuch'"
    run -1 stenant credit old 5 --reason x
    says 'has expired'
    run -2 stenant credit pilot 5
    says 'no change without a reason'
    prints 'allocation.credit allocation.credit' events --event allocation.credit
}

@test "the cost at submission is what Slurm bills" {
    shape=(-A pilot -p gpu -c 6 --mem=10G --gpus=2)
    job=$(submit bob "${shape[@]}" -t 1)
    await_job "$job" RUNNING
    billing=$(as root squeue -j "$job" -hO tres-alloc:200 | grep -oP 'billing=\K[0-9]+')
    refused "could cost $((billing * 10)) SU" bob "${shape[@]}" -t 10:00:00
}

@test "a thousand small jobs cannot overspend a balance" {
    running() { as root squeue -hA swarm -t running -o %i | wc -l; }
    array=$(submit bob -A swarm -p dear -t 1 --array=1-1000)
    wait_until prints 2 running
    wait_until prints AssocGrpBillingMinutes as root squeue -hj "$array" -t pending -o %r
    stenant tick
    prints 2 running
    stenant credit swarm 120 --reason more
    wait_until more_run
    (($(running) <= 4))
}

more_run() { (($(as root squeue -hA swarm -t running -o %i | wc -l) > 2)); }

@test "a spent grant stays spent however Slurm's counter decays, but for free partitions" {
    job=$(submit bob -A brief -p dear -t 1 --wrap 'sleep 2')
    waiting=$(submit bob -A brief -t 1 --hold)
    await_job "$job" COMPLETED
    wait_until prints COMPLETED as root sacct -nPXa -A brief -o state
    seconds=$(as root sacct -nPXj "$job" -o elapsedraw)
    stenant tick
    prints $(((60 - seconds) * 3600)) left brief
    # The limit is Slurm's own count plus the balance, so fair share keeps its usage.
    prints "billing=$(($(counter brief) + (60 - seconds) * 60))" setting brief '' grptresmins
    (($(counter brief) > 0))

    run -0 stenant credit --reason 'spent elsewhere' -- brief -$((60 - seconds))
    says 'project brief has 0 SU left'
    as root sacctmgr -iQ modify account brief set RawUsage=0
    as root scontrol release "$waiting"
    wait_until job_has "$waiting" Reason AssocGrpBillingMinutes
    stenant tick
    prints 0 left brief
    wait_until refused 'Its allocation is spent' bob -A brief -t 1
    as bob srun -A brief -p free -t 1 true
    job_has "$waiting" JobState PENDING
}

@test "a grant works only within its term" {
    refused 'has expired: its last day was 2020-03-28' bob -A old -p free
    refused 'starts on 2999-01-01' bob -A future -t 1
    prints 'billing=0' setting old '' grptresmins
    prints 'allocation.start allocation.expire' events --account old --event allocation --last 2
}

@test "each type has its partitions and QOS, and a condo its nodes" {
    admitted bob --qos=long -t 1
    job_has "$JOB" Account climate
    admitted bob -A climate-hi --qos=long -t 1
    refused 'QOS long is not open to account pilot (grant)' bob -A pilot --qos=long -t 1
    refused 'partition gpu is not open to account climate-hi' bob -A climate-hi -p gpu -t 1
    refused 'partition gpu is not open to account rack (condo)' bob -A rack -p gpu

    first=$(submit bob -A rack -w n1 -c 32 -t 7-0)
    await_job "$first" RUNNING
    second=$(submit bob -A rack -w n2)
    wait_until job_has "$second" Reason AssocGrpNodeLimit
}

@test "a coop's high priority starts sooner, and draws on the quarter's balance" {
    blocker=$(submit root -N 2 --exclusive)
    await_job "$blocker" RUNNING
    standard=$(submit bob -A climate -N 2 -n 64 -t 1)
    high=$(submit bob -A climate-hi -N 2 -n 64 -t 1)
    as root scancel "$blocker"
    await_job "$high" RUNNING
    job_has "$standard" JobState PENDING
    prints climate setting climate-hi '' parentname
}

@test "a faulty policy stops no tick" {
    as root cp "$POLICY" /tmp/good.yaml
    as root sacctmgr -iQ modify account pilot set GrpTRESMins=billing=999999
    run -0 stenant plan
    says 'GrpTRESMins:billing 999999 ->' '(changed outside stenant)'
    put "$POLICY" <<<'tenants: ['
    run -1 stenant tick
    as root cp /tmp/good.yaml "$POLICY"
    (($(setting pilot '' grptresmins | cut -d= -f2) <= 6010))
}

@test "a year of coop renewals, under a moved clock" {
    # Real jobs, whose times are then moved in Slurm's database: task N to month N of 2021.
    apply_year() {
        put "$POLICY" <<<'{version: 1, timezone: Europe/Berlin, tenants: {water: {members: [bob],
            projects: {year: {allocation: coop, su_per_quarter: 3000}}}}}'
        stenant_at '2020-12-31 23:01' apply --prune --reason 'a new coop' >/dev/null
    }
    berlin() { TZ=Europe/Berlin date -d "$1" +%s; }
    tick_at() { stenant_at "$(date -ud "@$(berlin "$1")" '+%F %T')" tick; }
    # ran ARRAY TASK START HOURS
    ran() {
        local start
        start=$(berlin "$3")
        slurm_sql "UPDATE lab_job_table SET time_submit = $start, time_eligible = $start,
            time_start = $start, time_end = $start + $4 * 3600, timelimit = $4 * 60
            WHERE id_array_job = $1 AND id_array_task = $2"
    }
    # balances_are WHOLE HIGH, in SU: in the books, and as Slurm's limits.
    balances_are() {
        local high=$(($2 < 0 ? 0 : $2 > $1 ? $1 : $2))
        equal "$(left year) $(left year-hi)" "$(($1 * 3600)) $((high * 3600))"
        prints "billing=$(($1 * 60))" setting year '' grptresmins
        prints "billing=$((high * 60))" setting year-hi '' grptresmins
    }
    finished() { as root sacct -nPXj "$standard,$high" -o state | grep -c COMPLETED; }

    wait_until apply_year
    await_policy
    await_associations
    standard=$(submit bob -A year -c 4 -t 1 --array=1-13 --wrap true)
    high=$(submit bob -A year-hi -c 4 -t 1 --array=1-12 --wrap true)
    wait_until prints 25 finished
    as root sacctmgr -iQ modify account year set RawUsage=0

    # At 4 SU an hour. April borrows from May and June, which leaves little at high priority.
    standard_hours=(_ 25 50 10 600 5 15 20 30 40 10 15 5)
    high_hours=(_ 50 300 5 50 25 10 250 200 15 1 225 350)
    carried=0
    for month in {1..12}; do
        day=$(printf 2021-%02d "$month")
        third=$(((month - 1) % 3 + 1))
        if ((third == 1)); then
            whole=$((3000 - carried)) urgent=0 carried=0
        fi
        urgent=$((urgent + 1000))
        # The timer is dead from the end of May to the end of August.
        alive=$((month < 6 || month > 8))
        if ((alive && month > 1)); then
            tick_at "$day-01 00:01"
            balances_are "$whole" "$urgent"
        fi
        ran "$high" "$month" "$day-01 01:00" "${high_hours[month]}"
        ran "$standard" "$month" "$day-02 00:00" "${standard_hours[month]}"
        whole=$((whole - 4 * (standard_hours[month] + high_hours[month])))
        urgent=$((urgent - 4 * high_hours[month]))
        if ((month == 2)); then
            stenant_at "$day-27 12:00" credit year-hi 70 --reason refund
            whole=$((whole + 70)) urgent=$((urgent + 70))
        fi
        if ((month == 6)); then # 12 hours in this quarter, and 36 in the next
            ran "$standard" 13 "$day-30 12:00" 48
            carried=144
        fi
        if ((alive)); then
            tick_at "$day-28 12:00"
            prints '' tick_at "$day-28 12:00"
            balances_are "$whole" "$urgent"
        fi
        if ((month == 5)); then
            wait_until refused 'account year-hi has' bob -A year-hi -t $((whole * 60 + 1))
        elif ((month == 11)); then
            wait_until refused 'At standard priority it fits: use --account=year' bob -A year-hi -c 30 \
                -t $((urgent * 2 + 2))
            admitted bob -A year -c 30 -t $((urgent * 2 + 2))
        fi
    done
    equal "$(events --account year --event allocation.renew | wc -w)" 4
    equal "$(events --account year --event allocation.release | wc -w)" 12
    tick_at '2021-12-31 23:59'
    balances_are "$whole" "$urgent"
    tick_at '2022-01-01 00:00'
    balances_are 3000 1000
}
