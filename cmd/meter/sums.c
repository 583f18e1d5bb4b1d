#include "meter/meter.h"

#include "books/rows.h"
#include "meter/invoice.h"
#include "util/tres.h"

/* Jobs that started, and those that went on in a new size. It is not stored. */
#define RUNS "records"

enum {
    ACCOUNT,
    CLUSTER,
    PARTITION,
    CLASS,
    USER,
    STARTED,
    SECONDS,
    RESOURCES,
    RESIZED
};

/* {ACCOUNT: {CLUSTER: {PARTITION: {CLASS: {USER: amounts}}}}}, where a class is 1 for jobs that
 * borrowed or else 0, and then their QOS. */
struct sums {
    json_t *accounts;
    json_t *sizes; /* resources by their text: few jobs have a size of their own */
};

static void add_job(const struct sums *sums, const struct day *day, sqlite3_stmt *job)
{
    time_t started = sqlite3_column_int64(job, STARTED);
    json_int_t seconds = sqlite3_column_int64(job, SECONDS);
    const char *size = row_text(job, RESOURCES);
    json_t *resources = json_object_get(sums->sizes, size), *amounts = sums->accounts;

    if (!seconds && started < day->starts)
        return;
    if (!resources)
        resources = put(sums->sizes, size, resources_from_tres(size, false));
    for (int column = ACCOUNT; column <= USER; column++)
        amounts = object_in(amounts, row_text(job, column));
    count_up(amounts, CATEGORY_JOBS, started >= day->starts && !sqlite3_column_int(job, RESIZED));
    count_up(amounts, RUNS, started >= day->starts);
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
        "SELECT account, cluster, partition,"
        " (instr(coalesce(resources, ''), 'borrowed/') > 0) || qos,"
        " coalesce(user, uid), began, seconds, resources, started < submitted FROM " JOBS_OF_DAY);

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

/* One day's rows, as they are renewed. */
struct renewal {
    const struct summing *summing;
    const struct day *day;
    json_t *sums;
    json_t *tenants; /* {ACCOUNT: whose it was}: a past day stays with that tenant */
    struct revision revision;
};

/* Where a row belongs. */
struct place {
    const char *account, *cluster, *partition, *class;
};

/* With NULL for `user`, it is that of all together. */
static bool write_sum(struct renewal *renewal, struct place place, const char *user,
                      json_t *amounts)
{
    SCRATCH_SCOPE;

    return store_run(renewal->summing->store,
                     "INSERT INTO day_used VALUES (?6, ?1, coalesce(nullif(?5, ''), (SELECT tenant"
                     "  FROM account_tenant WHERE account = ?2), ''), ?2, ?7, ?3, ?4, ?9, ?10, ?8)",
                     pack("[issss?isosi]", renewal->day->number, place.account, place.cluster,
                          place.partition, text_at(renewal->tenants, place.account), user != NULL,
                          text_or(user, ""), render_text(amounts_text(amounts)), place.class + 1,
                          *place.class == '1'));
}

static bool write_classes(struct renewal *renewal, struct place place, json_t *classes)
{
    bool good = true;

    EACH_PAIR (class, users, classes) {
        json_auto_t *whole = json_object();
        place.class = class;
        EACH_PAIR (user, amounts, users) {
            json_object_del(amounts, RUNS);
            resources_add(whole, amounts);
            good = good && write_sum(renewal, place, user, amounts);
        }
        good = good && write_sum(renewal, place, NULL, whole);
    }
    return good &&
           revision_cover(&renewal->revision, place.account, place.cluster, place.partition);
}

static json_int_t total_of(json_t *classes, const char *category)
{
    json_int_t total = 0;

    EACH_PAIR (class, users, classes)
        EACH_PAIR (user, amounts, users)
            total += number_at(amounts, category);
    return total;
}

static json_int_t stored_total(const json_t *stored, const char *category)
{
    const char *list = text_at(stored, "amounts");
    uint64_t total = 0;

    for (struct tres tres; tres_take(&list, &tres);)
        total = amount_plus(total, same_text(tres.name, category) ? amount_or(tres.amount, 0) : 0);
    return (json_int_t)total;
}

/* `found` is what there is now for the account, cluster and partition of `stored`. */
static bool is_replaced(const struct summing *summing, const struct day *day, const json_t *stored,
                        json_t *found)
{
    json_int_t falls_from = number_at(summing->lowered, text_at(stored, "account"));

    if (!json_object_get(summing->clusters, text_at(stored, "cluster")))
        return false;
    if (day->starts >= summing->whole_since)
        return true;
    if (total_of(found, RUNS) < stored_total(stored, CATEGORY_JOBS))
        return false;
    return total_of(found, CATEGORY_RUN_TIME) >= stored_total(stored, CATEGORY_RUN_TIME) ||
           (found && summing->asked) || (falls_from && falls_from < day->ends);
}

/* Takes out of the table the sums that are replaced, and out of `sums` the others. */
static bool make_room(struct renewal *renewal)
{
    const struct summing *summing = renewal->summing;
    const struct day *day = renewal->day;
    json_auto_t *rows =
        store_query(summing->store,
                    "SELECT tenant, account, cluster, partition, group_concat(amounts) AS amounts"
                    " FROM day_used WHERE per_user = 0 AND day = ? GROUP BY 1, 2, 3, 4",
                    pack("[i]", day->number));
    bool good = rows != NULL;

    EACH_ITEM (stored, rows) {
        const char *account = text_at(stored, "account"), *cluster = text_at(stored, "cluster");
        const char *partition = text_at(stored, "partition"), *tenant = text_at(stored, "tenant");
        json_t *partitions = json_object_get(json_object_get(renewal->sums, account), cluster);
        if (day->ends <= summing->now)
            put(renewal->tenants, account, json_string(tenant));
        if (is_replaced(summing, day, stored, json_object_get(partitions, partition)))
            good = good && revision_cover(&renewal->revision, account, cluster, partition) &&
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
    struct renewal renewal = {summing, day, .sums = sums, .tenants = tenants};
    bool good = sums && revision_begin(&renewal.revision, summing, day) && make_room(&renewal);

    EACH_PAIR (account, clusters, sums)
        EACH_PAIR (cluster, partitions, clusters)
            EACH_PAIR (partition, classes, partitions)
                good = good &&
                       write_classes(&renewal, (struct place){account, cluster, partition, NULL},
                                     classes);
    return good && revision_end(&renewal.revision);
}
