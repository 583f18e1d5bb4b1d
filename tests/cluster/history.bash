# Past jobs, written straight into slurmdbd's database. `load history` after `load common`.

# shellcheck disable=SC2120 # the tests pass options
sql() { as root mariadb -N slurm_acct_db "$@"; }

# Reads lines of "JOB USER ACCOUNT PARTITION START END CPUS MIB GPUS GPU-TYPE [SUSPENDED]". An END of
# 0 is a job that still runs.
add_history() {
    awk -v q="'" 'BEGIN { print "begin;" } {
        gpus = $9 ? sprintf(", %s,%s, tres(%sgpu%s), %s=%d,%s, tres(%sgpu:%s%s), %s=%d%s",
            q, q, q, q, q, $9, q, q, $10, q, q, $9, q) : ""
        printf "insert into lab_job_table (id_job, account, `partition`, time_submit, time_eligible,"
        printf " time_start, time_end, time_suspended, state, timelimit, tres_alloc, id_assoc, id_user,"
        printf " job_name, nodelist, cpus_req, id_resv, id_wckey, id_group, het_job_id, het_job_offset,"
        printf " state_reason_prev, nodes_alloc, priority) select %d, acct, %s, %d, %d, %d, %d, %d, %d,",
            $1, q $4 q, $5, $5, $5, $6, $11, $6 ? 3 : 1
        printf " 4294967295, concat(%s1=%d,2=%d,4=1,5=%d%s%s), id_assoc, 60000, %s, %s,", q, $7, $8, $7, q,
            gpus, q "past" q, q "n1" q
        printf " 1, 0, 0, 0, 0, 0, 0, 1, 1 from lab_assoc_table where user = %s and acct = %s;\n",
            q $2 q, q $3 q
    } END { print "commit;" }' | sed -E "s/tres\(('[^']*')\)/(select id from tres_table where name = \1)/g" | sql
}

# by_sacct FIELD FROM TO [SACCT-OPTION...]: lines of "NAME CATEGORY SECONDS", by that field of sacct.
by_sacct() {
    as root env TZ=Europe/Berlin sacct -anPXDT --noconvert -S "$2" -E "$3" "${@:4}" \
        -o "$1,ElapsedRaw,AllocTRES" |
        awk -F '|' '$2 > 0 && $3 {
            sum[$1 " run_time"] += $2
            for (i = split($3, held, ","); i; i--) {
                split(held[i], pair, "=")
                name = pair[1]
                sub(/^cpu$/, "cpus", name); sub(/^mem$/, "memory", name)
                sub(/^node$/, "nodes", name); sub(/^gres.gpu/, "gpus", name)
                if (name != "energy") sum[$1 " " name] += pair[2] * $2
            }
        } END { for (key in sum) printf "%s %.0f\n", key, sum[key] }' | sort
}

# The same lines from the JSON of stenant usage.
counted() {
    jq -r '.rows[] | .name as $name | .categories[] | select(.counted > 0 and (.unit | test("hours|SU")))
        | "\($name) \(.category) \(.counted)"' | sort
}
