#include "meter/meter.h"

#include "books/rows.h"
#include "meter/category.h"
#include "util/tres.h"

/* Jobs that started, and those that went on in a new size. It is not stored. */
#define RECORDS "records"

/* The seconds that a job had run by `when`. Slurm tells only how long it was suspended, so that is
 * spread evenly. */
static json_int_t run_by(time_t when, time_t started, time_t until, time_t suspended)
{
    if (when <= started || until - started <= suspended)
        return 0;
    wide part = (when < until ? when : until) - started;
    return (json_int_t)(part * (until - started - suspended) / (until - started));
}

enum {
    ACCOUNT,
    CLUSTER,
    PARTITION,
    USER,
    STARTED,
    UNTIL,
    SUSPENDED,
    RESOURCES,
    RESIZED
};

/* {ACCOUNT: {CLUSTER: {PARTITION: {USER: amounts}}}} */
struct sums {
    json_t *accounts;
    json_t *sizes; /* resources by their text: few jobs have a size of their own */
};

static void add_job(const struct sums *sums, const struct day *day, sqlite3_stmt *job)
{
    time_t started = sqlite3_column_int64(job, STARTED), until = sqlite3_column_int64(job, UNTIL);
    time_t suspended = sqlite3_column_int64(job, SUSPENDED);
    json_int_t seconds = run_by(day->ends, started, until, suspended) -
                         run_by(day->starts, started, until, suspended);
    const char *size = row_text(job, RESOURCES);
    json_t *resources = json_object_get(sums->sizes, size), *amounts = sums->accounts;

    if (!seconds && started < day->starts)
        return;
    if (!resources)
        resources = put(sums->sizes, size, resources_from_tres(size, false));
    for (int column = ACCOUNT; column <= USER; column++)
        amounts = object_in(amounts, row_text(job, column));
    count_up(amounts, CATEGORY_JOBS, started >= day->starts && !sqlite3_column_int(job, RESIZED));
    count_up(amounts, RECORDS, started >= day->starts);
    count_up(amounts, CATEGORY_RUN_TIME, seconds);
    EACH_PAIR (name, count, resources) {
        count_up(amounts, name, (json_int_t)amount_times(json_integer_value(count), seconds));
    }
}

static json_t *sum_jobs(const struct summing *summing, const struct day *day)
{
    json_auto_t *sums = json_object();
    json_auto_t *sizes = json_object();
    ROWS *jobs = rows_prepare(
        summing->store,
        "SELECT account, cluster, partition, coalesce(user, uid), " JOB_BEGAN ","
        " " JOB_UNTIL("?3") ","
                            " suspended_seconds, resources, started < submitted"
                            " FROM job WHERE (ended >= ?1 OR ended = 0) AND " JOB_BEGAN " < ?2");

    if (!jobs)
        return NULL;
    sqlite3_bind_int64(jobs, 1, day->starts);
    sqlite3_bind_int64(jobs, 2, day->ends);
    sqlite3_bind_int64(jobs, 3, summing->now);
    while (sqlite3_step(jobs) == SQLITE_ROW)
        if (json_object_get(summing->clusters, row_text(jobs, CLUSTER)))
            add_job(&(struct sums){sums, sizes}, day, jobs);
    return rows_done(jobs) ? json_incref(sums) : NULL;
}

static json_t *amounts_text(json_t *amounts)
{
    SCRATCH_SCOPE;
    const char *text = "";

    EACH_PAIR (name, amount, amounts) {
        text = textf("%s%s%s=%lld", text, *text ? "," : "", name, json_integer_value(amount));
    }
    return render_text(text);
}

/* `where` is [day, account, cluster, partition, tenant], and `user` NULL for all of them together.
 */
static bool write_sum(struct store *store, json_t *where, const char *user, json_t *amounts)
{
    json_t *values = json_copy(where);

    append(values, json_integer(user != NULL));
    append(values, json_string(user ? user : ""));
    append(values, amounts_text(amounts));
    return store_run(store,
                     "INSERT INTO day_used VALUES (?6, ?1, coalesce(nullif(?5, ''), (SELECT tenant"
                     "  FROM account_tenant WHERE account = ?2), ''), ?2, ?7, ?3, ?4, ?8)",
                     values);
}

static bool write_users(struct store *store, json_t *where, json_t *users)
{
    json_auto_t *whole = json_object();

    EACH_PAIR (user, amounts, users) {
        json_object_del(amounts, RECORDS);
        resources_add(whole, amounts);
        if (!write_sum(store, where, user, amounts))
            return false;
    }
    return write_sum(store, where, NULL, whole);
}

static json_int_t total_of(json_t *users, const char *category)
{
    json_int_t total = 0;

    EACH_PAIR (user, amounts, users) {
        total += number_at(amounts, category);
    }
    return total;
}

/* `users` are what has been found for the account, cluster and partition of `stored`. */
static bool is_replaced(const struct summing *summing, const struct day *day, const json_t *stored,
                        json_t *users)
{
    json_int_t falls_from = number_at(summing->lowered, text_at(stored, "account"));

    if (!json_object_get(summing->clusters, text_at(stored, "cluster")))
        return false;
    if (day->starts >= summing->whole_since)
        return true;
    if (total_of(users, RECORDS) <
        (json_int_t)tres_amount(text_at(stored, "amounts"), CATEGORY_JOBS))
        return false;
    return total_of(users, CATEGORY_RUN_TIME) >=
               (json_int_t)tres_amount(text_at(stored, "amounts"), CATEGORY_RUN_TIME) ||
           (users && summing->asked) || (falls_from && falls_from < day->ends);
}

/* Takes out of the table the sums that are replaced, and out of `sums` the others. A past day stays
 * with the tenant whose account it was then: `tenants` gets those. */
static bool make_room(const struct summing *summing, const struct day *day, json_t *sums,
                      json_t *tenants)
{
    json_auto_t *rows =
        store_query(summing->store, "SELECT * FROM day_used WHERE per_user = 0 AND day = ?",
                    pack("[i]", day->number));
    bool good = rows != NULL;

    EACH_ITEM (stored, rows) {
        const char *account = text_at(stored, "account"), *cluster = text_at(stored, "cluster");
        const char *partition = text_at(stored, "partition"), *tenant = text_at(stored, "tenant");
        json_t *partitions = json_object_get(json_object_get(sums, account), cluster);
        if (day->ends <= summing->now)
            put(tenants, account, json_string(tenant));
        if (is_replaced(summing, day, stored, json_object_get(partitions, partition)))
            good = good &&
                   store_run(summing->store,
                             "DELETE FROM day_used WHERE per_user IN (0, 1) AND day = ?"
                             " AND tenant = ? AND account = ? AND cluster = ? AND partition = ?",
                             pack("[issss]", day->number, tenant, account, cluster, partition));
        else
            json_object_del(partitions, partition);
    }
    return good;
}

bool sums_renew(const struct summing *summing, const struct day *day)
{
    json_auto_t *sums = sum_jobs(summing, day);
    json_auto_t *tenants = json_object();
    bool good = sums && make_room(summing, day, sums, tenants);

    EACH_PAIR (account, clusters, sums) {
        EACH_PAIR (cluster, partitions, clusters) {
            EACH_PAIR (partition, users, partitions) {
                json_auto_t *where = pack("[issss?]", day->number, account, cluster, partition,
                                          text_at(tenants, account));
                good = good && write_users(summing->store, where, users);
            }
        }
    }
    return good;
}
