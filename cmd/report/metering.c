/* The tables:
 *
 *   day             when each day began and ended in the policy's zone, and its prices
 *   day_used        what jobs held, by user and again (per_user = 0) for each account as a whole.
 *                   `amounts` is "CATEGORY=N,...": jobs that started, and seconds of the rest
 *   day_held        members, and MiB of storage
 *   account_tenant  whose each account is, or was last
 *   job_output      where batch jobs wrote, which slurmdbd does not keep */
#include "report/metering.h"

#include "accounting/terms.h"
#include "accounting/usage.h"
#include "allocation/allocation.h"
#include "report/calendar.h"
#include "report/category.h"
#include "report/live.h"
#include "report/roster.h"
#include "report/rows.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Records reach slurmdbd a little late, and after an outage very late. So each tick looks back
     * a little, and the first of a day counts some whole days again. */
    OVERLAP_SECONDS = 15 * 60,
    RECOUNTED_DAYS = 2,
};

static const char memo_name[] = "metered";

struct meter {
    struct session *session;
    struct store *store;
    json_t *clusters;
    time_t now;
    int today;
};

struct day {
    int number;
    time_t starts, ends;
};

time_t metering_until(struct store *store)
{
    json_auto_t *memo = store_recall(store, memo_name);
    return memo ? (time_t)number_at(memo, "until") : -1;
}

/* An account that the policy does not name is the tenant's if it lies below one of theirs. */
static bool record_owners(const struct meter *meter)
{
    const struct tree *tree = meter->session->tree;
    sqlite3 *db = store_handle(meter->store);
    bool good = store_begin(meter->store);
    int changes = sqlite3_total_changes(db);

    for (size_t i = 0; good && i < tree->count; i++) {
        const struct association *association = &tree->associations[i];
        const struct tenancy_account *account = NULL;
        if (association->user || !json_object_get(meter->clusters, association->cluster))
            continue;
        for (const struct association *at = association; at && !account; at = at->parent)
            account = tenancy_map_find(&meter->session->policy->accounts, at->account);
        good =
            !account ||
            store_run(meter->store,
                      "INSERT INTO account_tenant VALUES (?, ?) ON CONFLICT DO UPDATE"
                      " SET tenant = excluded.tenant WHERE tenant <> excluded.tenant",
                      pack("[os]", say("%s", association->account), account->tenant->account.name));
    }
    /* An account that becomes a tenant's brings its past along. */
    if (good && sqlite3_total_changes(db) != changes)
        good = store_run(meter->store,
                         "UPDATE OR IGNORE day_used SET tenant = owner.tenant"
                         " FROM account_tenant AS owner WHERE per_user IN (0, 1)"
                         "  AND day IN (SELECT day FROM day) AND day_used.tenant = ''"
                         "  AND day_used.account = owner.account",
                         NULL);
    return store_end(meter->store, good);
}

/* A new day meets its neighbours exactly, even if the policy's zone has changed. Until it is
 * measured, it has their prices and holds what the day before held. */
static bool open_day(const struct meter *meter, struct day *day)
{
    json_auto_t *prices = prices_json(meter->session->policy);
    bool good = store_run(
        meter->store,
        "INSERT OR IGNORE INTO day_held SELECT ?1, tenant, account, user, category, amount"
        " FROM day_held WHERE day = ?1 - 1 AND NOT EXISTS (SELECT 1 FROM day WHERE day = ?1)"
        "  AND (?1 < ?2 OR category LIKE 'storage/%')",
        pack("[ii]", day->number, meter->today));

    good = good &&
           store_run(meter->store,
                     "INSERT OR IGNORE INTO day VALUES (?1,"
                     " coalesce((SELECT ends FROM day WHERE day = ?1 - 1), ?2),"
                     " coalesce((SELECT starts FROM day WHERE day = ?1 + 1), ?3),"
                     " iif(EXISTS (SELECT 1 FROM day),"
                     "  (SELECT prices FROM day ORDER BY day > ?1, abs(day - ?1) LIMIT 1), ?4))",
                     pack("[iIIO]", day->number, (json_int_t)day_begins(day->number),
                          (json_int_t)day_begins(day->number + 1), prices));
    if (good && day->number == meter->today)
        good = store_run(meter->store, "UPDATE day SET prices = ? WHERE day = ? AND ends > ?",
                         pack("[OiI]", prices, day->number, (json_int_t)meter->now));

    json_auto_t *rows = good ? store_query(meter->store, "SELECT * FROM day WHERE day = ?",
                                           pack("[i]", day->number))
                             : NULL;
    day->starts = (time_t)number_at(json_array_get(rows, 0), "starts");
    day->ends = (time_t)number_at(json_array_get(rows, 0), "ends");
    return rows != NULL;
}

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
    RESOURCES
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
        resources = put(sums->sizes, size, resources_from_tres(size));
    for (int column = ACCOUNT; column <= USER; column++)
        amounts = object_in(amounts, row_text(job, column));
    count_up(amounts, CATEGORY_JOBS, started >= day->starts);
    count_up(amounts, CATEGORY_RUN_TIME, seconds);
    EACH_PAIR (name, count, resources) {
        count_up(amounts, name, (json_int_t)amount_times(json_integer_value(count), seconds));
    }
}

/* A job whose end never reached slurmdbd stops counting at its time limit, as for balances. */
static json_t *sum_jobs(const struct meter *meter, const struct day *day)
{
    json_auto_t *sums = must(json_object());
    json_auto_t *sizes = must(json_object());
    ROWS *jobs = rows_prepare(
        meter->store,
        "SELECT account, cluster, partition, coalesce(user, uid), started,"
        " CASE WHEN ended > 0 THEN ended WHEN limit_seconds = 0 THEN ?3"
        "  ELSE min(?3, started + limit_seconds + suspended_seconds) END,"
        " suspended_seconds, resources FROM job WHERE (ended >= ?1 OR ended = 0) AND started < ?2");

    if (!jobs)
        return NULL;
    sqlite3_bind_int64(jobs, 1, day->starts);
    sqlite3_bind_int64(jobs, 2, day->ends);
    sqlite3_bind_int64(jobs, 3, meter->now);
    while (sqlite3_step(jobs) == SQLITE_ROW)
        if (json_object_get(meter->clusters, row_text(jobs, CLUSTER)))
            add_job(&(struct sums){sums, sizes}, day, jobs);
    return rows_done(jobs) ? json_incref(sums) : NULL;
}

static json_t *amounts_text(json_t *amounts)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = must(open_memstream(&text, &size));
    const char *comma = "";

    EACH_PAIR (name, amount, amounts) {
        fprintf(out, "%s%s=%lld", comma, name, json_integer_value(amount));
        comma = ",";
    }
    json_t *string = must(fclose(out) == 0 ? json_string(text) : NULL);
    free(text);
    return string;
}

/* `where` is [day, account, cluster, partition], and `user` NULL for all of them together. */
static bool write_sum(const struct meter *meter, json_t *where, const char *user, json_t *amounts)
{
    json_t *values = must(json_copy(where));

    append(values, json_integer(user != NULL));
    append(values, json_string(user ? user : ""));
    append(values, amounts_text(amounts));
    return store_run(meter->store,
                     "INSERT INTO day_used VALUES (?5, ?1, coalesce((SELECT tenant"
                     "  FROM account_tenant WHERE account = ?2), ''), ?2, ?6, ?3, ?4, ?7)",
                     values);
}

static bool write_users(const struct meter *meter, json_t *where, json_t *users)
{
    json_auto_t *whole = must(json_object());

    EACH_PAIR (user, amounts, users) {
        resources_add(whole, amounts);
        if (!write_sum(meter, where, user, amounts))
            return false;
    }
    return write_sum(meter, where, NULL, whole);
}

static bool write_sums(const struct meter *meter, const struct day *day, json_t *sums)
{
    bool good = store_run(meter->store, "DELETE FROM day_used WHERE per_user IN (0, 1) AND day = ?",
                          pack("[i]", day->number));

    EACH_PAIR (account, clusters, sums) {
        EACH_PAIR (cluster, partitions, clusters) {
            EACH_PAIR (partition, users, partitions) {
                json_auto_t *where = pack("[isss]", day->number, account, cluster, partition);
                good = good && write_users(meter, where, users);
            }
        }
    }
    return good;
}

/* A job that slurmdbd no longer has as running, and whose end lies before what we asked for, came
 * late or was a runaway that sacctmgr has closed. It is found where it started. */
static bool copy_up_to_now(const struct meter *meter, time_t from)
{
    if (!store_run(meter->store, "UPDATE job SET state = NULL WHERE ended = 0", NULL) ||
        !usage_copy_all(meter->session, meter->clusters, from, meter->now + 1))
        return false;
    json_auto_t *lost = store_query(meter->store,
                                    "SELECT DISTINCT started FROM job WHERE ended = 0"
                                    " AND state IS NULL ORDER BY random() LIMIT 5",
                                    NULL);
    EACH_ITEM (job, lost) {
        time_t started = (time_t)number_at(job, "started");
        if (!usage_copy_all(meter->session, meter->clusters, started, started + 1))
            return false;
    }
    return lost != NULL;
}

/* Balances need the jobs of metered projects for longer. */
static bool forget_jobs(const struct meter *meter, const struct day *day)
{
    time_t old = meter->now - JOBS_KEPT_DAYS * DAY_SECONDS;

    return store_run(meter->store,
                     "DELETE FROM job WHERE ended BETWEEN 1 AND ? AND account NOT IN"
                     " (SELECT key FROM memo, json_each(memo.value) WHERE name = 'copied')",
                     pack("[I]", (json_int_t)(old < day->starts ? old : day->starts) - 1));
}

static bool count_day(const struct meter *meter, int number, time_t from)
{
    struct day day = {.number = number};

    if (!store_begin(meter->store) || !store_end(meter->store, open_day(meter, &day)))
        return false;
    from = from > day.starts && from <= meter->now ? from : day.starts;
    if (number == meter->today ? !copy_up_to_now(meter, from)
                               : !usage_copy_all(meter->session, meter->clusters, from, day.ends))
        return false;

    json_auto_t *sums = sum_jobs(meter, &day);
    json_auto_t *memo =
        pack("{sI}", "until", (json_int_t)(day.ends < meter->now ? day.ends : meter->now));
    return sums && store_begin(meter->store) &&
           store_end(meter->store, write_sums(meter, &day, sums) && forget_jobs(meter, &day) &&
                                       store_remember(meter->store, memo_name, memo));
}

/* The most that a tenant had at once on a day is what counts. */
static bool count_members(const struct meter *meter)
{
    const struct tenancy_policy *policy = meter->session->policy;
    json_auto_t *groups = groups_read(meter->store, policy);
    bool good = groups && store_begin(meter->store);

    for (size_t i = 0; good && i < policy->tenant_count; i++) {
        const struct tenancy_tenant *tenant = &policy->tenants[i];
        json_auto_t *roster = roster_read(tenant, groups);
        size_t services = roster_service_accounts(tenant, roster);
        good = store_run(meter->store,
                         "INSERT INTO day_held SELECT ?1, ?2, ?2, '', key, value FROM json_each(?3)"
                         " WHERE value > 0 ON CONFLICT DO UPDATE SET amount = excluded.amount"
                         "  WHERE amount < excluded.amount",
                         pack("[is{sIsI}]", meter->today, tenant->account.name, CATEGORY_USERS,
                              (json_int_t)(json_object_size(roster) - services),
                              CATEGORY_SERVICE_ACCOUNTS, (json_int_t)services));
    }
    return store_end(meter->store, good);
}

/* slurmctld forgets a job some minutes after its end. If it is silent now, the next tick will do.
 */
static bool record_outputs(const struct meter *meter)
{
    json_auto_t *outputs = live_outputs();
    bool good = store_begin(meter->store);

    EACH_ITEM (output, outputs) {
        good = good && store_run(meter->store,
                                 "INSERT INTO job_output VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
                                 " SET submitted = excluded.submitted, path = excluded.path"
                                 " WHERE (submitted, path) <> (excluded.submitted, excluded.path)",
                                 json_incref(output));
    }
    return store_end(meter->store, good);
}

static bool forget_outputs(const struct meter *meter)
{
    return store_run(meter->store,
                     "DELETE FROM job_output WHERE NOT EXISTS (SELECT 1 FROM job WHERE cluster = ?"
                     " AND job_id = job_output.job_id AND (ended = 0 OR ended > ?))",
                     pack("[sI]", meter->session->cluster,
                          (json_int_t)meter->now - JOBS_KEPT_DAYS * DAY_SECONDS));
}

static bool update(struct meter *meter, const char *since)
{
    time_t until = metering_until(meter->store), from = until - OVERLAP_SECONDS;
    json_auto_t *rows = store_query(meter->store,
                                    "SELECT min(day) AS first, max(day) AS last,"
                                    " max(iif(starts <= ?, day, 0)) AS due FROM day",
                                    pack("[I]", (json_int_t)from));
    const json_t *days = json_array_get(rows, 0);
    int first = (int)number_at(days, "first"), due = (int)number_at(days, "due"), asked = 0;
    bool new_day = number_at(days, "last") < meter->today;

    if (until < 0 || !rows)
        return false;
    if (since && (!day_parse(since, &asked) || asked > meter->today ||
                  asked <= meter->today - MOST_PERIOD_DAYS))
        return fail("--since takes a day of the last ten years, written like 2026-09-01");
    /* New books begin with last month, so that this one has something to stand beside. */
    first = first ? first : month_start(month_start(meter->today) - 1);
    due = due ? due : first;
    int again = new_day ? meter->today - RECOUNTED_DAYS : meter->today + 1;
    again = again < first ? first : again;
    again = since && asked < again ? asked : again;
    if (again <= due || due > meter->today) {
        due = again < meter->today ? again : meter->today;
        from = 0;
    }

    bool good = record_owners(meter);
    for (int day = due; good && day <= meter->today; day++)
        good = count_day(meter, day, from);
    return good && count_members(meter) && (!new_day || forget_outputs(meter)) &&
           record_outputs(meter);
}

bool metering_update(struct session *session, const char *since)
{
    const struct tenancy_policy *policy = session->policy;
    json_auto_t *clusters = pack("{sb}", session->cluster, true);
    struct meter meter = {session, session->store, clusters, time(NULL), 0};

    if (!timezone_exists(policy->timezone))
        return false;
    for (size_t i = 0; i < policy->cluster_count; i++)
        put(clusters, policy->clusters[i].name, json_true());
    char *outer = enter_zone(policy->timezone);
    meter.today = day_of(meter.now);
    bool good = update(&meter, since);
    leave_zone(outer);
    return good;
}
