#include "meter/invoice.h"

#include "util/calendar.h"

#define SUM "tenant, account, cluster, partition, qos, borrowed, amounts"
#define PRESENT "SELECT " SUM " FROM day_used WHERE per_user = 0 AND day = ?1"
#define LATE(net)                                                                                  \
    "SELECT " SUM " FROM day_late WHERE day = ?1 GROUP BY " SUM " HAVING sum(sign) " net

/* That is the day's sums, unless those come from a backup that is older than a late charge. */
static bool note_charged(struct store *store, const struct day *day)
{
    return store_run(store, "CREATE TEMP TABLE IF NOT EXISTS charged (" SUM ")", NULL) &&
           store_run(store, "DELETE FROM charged", NULL) &&
           store_run(store,
                     "INSERT INTO charged " PRESENT " EXCEPT " LATE("< 0") " UNION " LATE("> 0"),
                     pack("[i]", day->number));
}

bool revision_begin(struct revision *revision, const struct summing *summing, const struct day *day)
{
    struct store *store = summing->store;
    json_auto_t *rows = store_query(
        store,
        "SELECT billed, itemised, json_type(prices) = 'object' AS priced,"
        " EXISTS (SELECT 1 FROM closed WHERE month = ?2) AS closed FROM day WHERE day = ?1",
        pack("[ii]", day->number, month_start(day->number)));
    const json_t *row = json_array_get(rows, 0);
    bool priced = number_at(row, "priced"), is_late = priced && number_at(row, "billed");

    /* A day that came into the books after its month was closed may have been charged by lost ones.
     */
    *revision = (struct revision){
        summing, day, is_late ? month_after_closed(store) : month_start(day->number), is_late,
        priced && day->ends <= summing->now &&
            (is_late ? number_at(row, "itemised") : !number_at(row, "closed"))};
    return rows && revision->month >= 0 &&
           (!revision->itemises ||
            (store_run(store,
                       "CREATE TEMP TABLE IF NOT EXISTS covered (account, cluster, partition,"
                       " PRIMARY KEY (account, cluster, partition))",
                       NULL) &&
             store_run(store, "DELETE FROM covered", NULL))) &&
           (!is_late || note_charged(store, day));
}

bool revision_cover(struct revision *revision, const char *account, const char *cluster,
                    const char *partition)
{
    return !revision->itemises ||
           store_run(revision->summing->store, "INSERT OR IGNORE INTO covered VALUES (?, ?, ?)",
                     pack("[sss]", account, cluster, partition));
}

static bool charge_difference(const struct revision *revision)
{
    return store_run(revision->summing->store,
                     "INSERT INTO day_late"
                     " SELECT NULL, ?2, ?1, -1, * FROM (SELECT * FROM charged EXCEPT " PRESENT ")"
                     " UNION ALL"
                     " SELECT NULL, ?2, ?1, 1, * FROM (" PRESENT " EXCEPT SELECT * FROM charged)",
                     pack("[ii]", revision->day->number, revision->month));
}

#define IS_COVERED "(account, cluster, coalesce(partition, '')) IN (SELECT * FROM covered)"

/* The month gets what each job has run, less what earlier months were charged for it. */
static bool charge_jobs(const struct revision *revision)
{
    struct store *store = revision->summing->store;
    const struct day *day = revision->day;

    return store_run(store, "DELETE FROM day_job WHERE day = ? AND month = ? AND " IS_COVERED,
                     pack("[ii]", day->number, revision->month)) &&
           store_run(
               store,
               "INSERT INTO day_job SELECT ?4, ?5, account, cluster, part, job_id, submitted, qos,"
               " held, max(who), max(name), sum(seconds) FROM ("
               "  SELECT account, cluster, coalesce(partition, '') AS part, job_id, submitted, qos,"
               "   coalesce(resources, '') AS held, coalesce(user, uid) AS who, name, seconds"
               "   FROM " JOBS_OF_DAY " WHERE " IS_COVERED
               "  UNION ALL SELECT account, cluster, partition, job_id, submitted, qos, resources,"
               "   user, name, -seconds FROM day_job WHERE day = ?4 AND " IS_COVERED
               " ) GROUP BY 3, 4, 5, 6, 7, 8, 9 HAVING sum(seconds) <> 0",
               pack("[IIIii]", (json_int_t)day->starts, (json_int_t)day->ends,
                    (json_int_t)revision->summing->now, day->number, revision->month)) &&
           store_run(store, "UPDATE day SET itemised = 1 WHERE day = ?", pack("[i]", day->number));
}

bool revision_end(const struct revision *revision)
{
    return (!revision->is_late || charge_difference(revision)) &&
           (!revision->itemises || charge_jobs(revision));
}
