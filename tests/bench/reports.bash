# For the benchmarks of reports: a throw-away cluster with many tenants, and a past of many jobs.
# shellcheck disable=SC2034 # the benchmarks read the variables
: "${TENANCY_STAGE:?run this through tests/bench/run}"
scale=${SCALE:-1}
tenants=$((${TENANTS:-1000} * scale)) members=${MEMBERS:-2}
export TZ=UTC

cluster() { "$TENANCY_SOURCE/contrib/cluster/cluster" "$1" "bench-${0##*/}-$$" "${@:2}"; }
inside() { cluster as root env TZ=UTC "$@"; }

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# start_site [OPTION-OF-UP...]
# Tenant tN has the users uN-0, its administrator, uN-1 and so on. With $departments set, there are
# that many, of which erin administers d0, and each tenant has a budget.
# shellcheck disable=SC2120 # most callers give no option
start_site() {
    work=$(mktemp -d)
    trap 'cluster down; rm -rf "$work"' EXIT
    chmod 755 "$work"
    awk -v tenants="$tenants" -v members="$members" -v departments="${departments:-0}" -v passwd="$work/passwd" 'BEGIN {
        print "version: 1\ntimezone: UTC\nadmins: [donna]"
        print "prices: {currency: USD, per_hour: {cpus: 0.02, gpus: 1.2}, per_month: {users: 5}}"
        print "tenants:"
        for (d = 0; d < departments; d++)
            printf "  d%d: {quota: {cpus: 64}, members: {%s: admin}}\n", d, d ? "frank" : "erin"
        for (t = 0; t < tenants; t++) {
            printf "  t%d:\n    quota: {cpus: 48, members: 20}\n    members:\n", t
            for (u = 0; u < members; u++) {
                printf "      u%d-%d: %s\n", t, u, u ? "member" : "admin"
                printf "u%d-%d:x:%d:100::/tmp:/bin/sh\n", t, u, 100000 + t * members + u >passwd
            }
            if (departments)
                printf "    parent: d%d\n    projects: {p%d: {allocation: coop, su_per_quarter: 90000}}\n", t % departments, t
        }
    }' >"$work/policy.yaml"
    cluster up --owner $$ --stage "$TENANCY_STAGE" --share "$work" --policy "$work/policy.yaml" "$@"
    # As Slurm's guide to accounting advises; sacct would else wait for the disk.
    inside sh -c 'cat "$0" >>/etc/passwd
        sed -i "s/pool-size=.*/pool-size=2G/; s/log-file-size=.*/log-file-size=512M/" /etc/mysql/my.cnf
        echo innodb-autoinc-lock-mode=2 >>/etc/mysql/my.cnf' "$work/passwd"
    cluster stop slurmdbd mariadb
    cluster start mariadb slurmdbd
    inside stenant apply --reason benchmark >/dev/null
}

# add_jobs FIRST-ID LAST-ID FROM TO: jobs of up to four hours, spread evenly over that time and at
# random over the users. Every fourth has GPUs.
add_jobs() {
    local middle=$((($1 + $2) / 2)) when=$((($3 + $4) / 2))
    insert_jobs "$1" $middle "$3" $when &
    insert_jobs $((middle + 1)) "$2" $((when - 14400)) "$4"
    wait $!
}

insert_jobs() {
    inside mariadb slurm_acct_db <<END_SQL
create temporary table who (n int auto_increment primary key) select id_assoc, acct
    from lab_assoc_table where user like 'u%-%';
set @users = (select count(*) from who), @gpu = (select id from tres_table where name = 'gpu');
insert into lab_job_table (id_job, account, \`partition\`, time_submit, time_eligible, time_start,
    time_end, state, timelimit, tres_alloc, id_assoc, id_user, job_name, nodelist, cpus_req, id_resv,
    id_wckey, id_group, het_job_id, het_job_offset, state_reason_prev, nodes_alloc, priority)
select seq, acct, if(seq % 4, 'cpu', 'gpu'), start, start, start, start + 1 + crc32(-seq) % 14400, 3, 240,
    concat('1=', cpus, ',2=', cpus * 2000, ',4=1,5=', cpus, if(seq % 4, '', concat(',', @gpu, '=2'))),
    id_assoc, 100000 + n, 'job', 'n1', cpus, 0, 0, 100, 0, 0, 0, 1, 1
from (select seq, 1 + seq % 31 as cpus, $3 + (seq - $1) * ($4 - $3 - 14400) div ($2 - $1 + 1) as start
    from seq_$1_to_$2) as jobs straight_join who on n = 1 + crc32(seq) % @users;
END_SQL
}

# measure COMMAND...: prints its milliseconds and peak MiB. Its output is in the cluster's /tmp/output.
measure() {
    inside bash -c 'start=${EPOCHREALTIME/./}
        command time -o /tmp/peak -f %M "$@" >/tmp/output || { tail -n 5 /tmp/output /tmp/peak >&2; exit 1; }
        echo $(((${EPOCHREALTIME/./} - start) / 1000)) $(($(cat /tmp/peak) / 1024))' measure "$@"
}

median() { sort -n | awk '{ line[NR] = $0 } END { print line[int((NR + 1) / 2)] }'; }

# All that a report would be worked out from. No job here crosses an edge of the period, so sacct is
# spared --truncate, which costs it a query for each job.
SACCT=(sacct -anPXD --noconvert -o 'Account,User,Partition,Start,ElapsedRaw,AllocTRES')

# Of what SACCT left in /tmp/output.
cpu_seconds() {
    inside awk -F '|' '{ sub(/.*cpu=/, "", $6); sum += $5 * $6 } END { printf "%.0f", sum }' /tmp/output
}
