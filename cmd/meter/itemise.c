#include "meter/invoice.h"

#include "books/rows.h"
#include "util/calendar.h"

/* The jobs of one account in one month, as another or the same month was charged for them. */
struct group {
    const struct invoicing *invoicing;
    const struct invoice_line *line; /* its first */
    job_line_list *jobs;
    struct tenancy_map places;  /* a run, to its index among those */
    struct tenancy_map *prices; /* a day's number, to its prices */
};

struct size {
    const char *resources, *qos;
    wide cost; /* of a second */
};

enum {
    CLUSTER,
    JOB,
    SUBMITTED,
    QOS,
    RESOURCES,
    USER,
    NAME,
    SECONDS,
};

static const struct size *size_of(const struct group *group, const json_t *prices,
                                  struct tenancy_map *sizes, sqlite3_stmt *row)
{
    char key[1024];
    struct priced parts[MOST_PRICED];

    snprintf(key, sizeof(key), "%s %s", row_text(row, QOS), row_text(row, RESOURCES));
    struct size **size = (struct size **)slot_in(sizes, key);
    if (*size)
        return *size;
    *size = NEW(struct size);
    **size = (struct size){row_copy(row, RESOURCES), row_copy(row, QOS), 0};
    json_auto_t *resources = resources_from_tres((*size)->resources, false);
    struct tariff tariff = tariff_of(prices, group->line->tenant, (*size)->qos,
                                     strstr((*size)->resources, "borrowed/"));
    size_t count = tariff_split(&tariff, amounts_text(resources), parts);
    EACH_OF (part, parts, count)
        (*size)->cost +=
            counted_usage(part->of.name, group->line->of_month, part->of.amount) * part->price;
    return *size;
}

static void add_run(struct group *group, int day, const struct size *size, sqlite3_stmt *row)
{
    char key[256];

    snprintf(key, sizeof(key), "%s %s %s", row_text(row, JOB), row_text(row, SUBMITTED),
             row_text(row, CLUSTER));
    size_t **place = (size_t **)slot_in(&group->places, key);
    if (!*place) {
        *place = NEW(size_t);
        **place = group->jobs->count;
        PUSH(group->jobs,
             (struct job_line){group->line, (uint32_t)sqlite3_column_int64(row, JOB),
                               row_copy(row, CLUSTER), row_copy(row, USER), row_copy(row, NAME),
                               size->qos, size->resources, .first_day = day});
    }
    struct job_line *job = &group->jobs->items[**place];
    job->seconds += sqlite3_column_int64(row, SECONDS);
    job->cost += size->cost * sqlite3_column_int64(row, SECONDS);
}

/* A day that is not over has its jobs only where the sums were taken from. */
static bool read_jobs(struct group *group, time_t now)
{
    const struct invoice_line *line = group->line;
    struct store *store = group->invoicing->store;
    ROWS *days = rows_prepare(
        store, "SELECT day, prices, starts, ends FROM day WHERE day >= ?1 AND day < ?2 AND ("
               " EXISTS (SELECT 1 FROM day_used WHERE per_user = 0 AND day = day.day AND tenant = "
               "?3 AND account = ?4)"
               " OR EXISTS (SELECT 1 FROM day_late WHERE month = ?5 AND day = day.day AND account "
               "= ?4 AND tenant = ?3))");
    ROWS *rows = rows_prepare(
        store, "SELECT cluster, job_id, submitted, qos, resources, user, name, seconds FROM day_job"
               "  WHERE day = ?4 AND month = ?5 AND account = ?6 AND ?2 <= ?3"
               " UNION ALL SELECT cluster, job_id, submitted, qos, resources, coalesce(user, uid), "
               "name, seconds"
               "  FROM " JOBS_OF_DAY " WHERE ?2 > ?3 AND account = ?6");
    bool good = days && rows;

    if (!good)
        return false;
    sqlite3_bind_int(days, 1, line->of_month);
    sqlite3_bind_int(days, 2, add_months(line->of_month, 1));
    sqlite3_bind_text(days, 3, line->tenant, -1, SQLITE_STATIC);
    sqlite3_bind_text(days, 4, line->account, -1, SQLITE_STATIC);
    sqlite3_bind_int(days, 5, line->month);
    sqlite3_bind_int64(rows, 3, now);
    sqlite3_bind_int(rows, 5, line->month);
    sqlite3_bind_text(rows, 6, line->account, -1, SQLITE_STATIC);
    while (good && sqlite3_step(days) == SQLITE_ROW) {
        int day = sqlite3_column_int(days, 0);
        const json_t **prices = (const json_t **)slot_in(group->prices, textf("%d", day));
        struct tenancy_map sizes = {0};
        *prices = *prices ? *prices : prices_of_day(group->invoicing, day, row_text(days, 1));
        sqlite3_bind_int64(rows, 1, sqlite3_column_int64(days, 2));
        sqlite3_bind_int64(rows, 2, sqlite3_column_int64(days, 3));
        sqlite3_bind_int(rows, 4, day);
        while (same_text(text_at(*prices, "currency"), line->currency) &&
               sqlite3_step(rows) == SQLITE_ROW)
            add_run(group, day, size_of(group, *prices, &sizes, rows), rows);
        good = rows_done(rows);
    }
    return good && rows_done(days);
}

static int by_job(const void *a, const void *b)
{
    const struct job_line *one = a, *other = b;

    if (one->id != other->id)
        return one->id > other->id ? 1 : -1;
    return one->first_day != other->first_day ? one->first_day - other->first_day
                                              : strcmp(one->cluster, other->cluster);
}

/* Each job gets what it adds to the rounded sum so far, so that rounding does not pile up. The
 * lines were rounded one by one, which may leave a cent for each: that goes to the largest job. */
static void share_out(struct group *group, size_t first, int64_t cents, size_t line_count)
{
    job_line_list *jobs = group->jobs;
    struct job_line *largest = NULL;
    wide cost = 0;

    if (jobs->count > first)
        qsort(jobs->items + first, jobs->count - first, sizeof(*jobs->items), by_job);
    for (size_t i = first; i < jobs->count; i++) {
        struct job_line *job = &jobs->items[i];
        job->cents = (int64_t)(cost_in_cents(cost + job->cost) - cost_in_cents(cost));
        cost += job->cost;
        cents -= job->cents;
        largest = !largest || llabs(job->cents) > llabs(largest->cents) ? job : largest;
    }
    if (largest && (size_t)llabs(cents) <= line_count)
        largest->cents += cents;
    else if (cents)
        PUSH(jobs, (struct job_line){group->line, .cents = cents, .is_rest = true});
}

static bool is_for_jobs(const struct invoice_line *line)
{
    return *line->category && !strstr(category_unit(line->category), "-months");
}

static bool go_together(const struct invoice_line *one, const struct invoice_line *other)
{
    return is_for_jobs(other) && one->month == other->month && one->of_month == other->of_month &&
           same_text(one->tenant, other->tenant) && same_text(one->account, other->account) &&
           same_text(one->currency, other->currency);
}

bool invoice_itemise(const struct invoicing *invoicing, const line_list *lines, job_line_list *jobs)
{
    time_t now = metering_until(invoicing->store);
    struct tenancy_map prices = {0};

    for (size_t at = 0; now >= 0 && at < lines->count;) {
        struct group group = {invoicing, &lines->items[at], jobs, .prices = &prices};
        size_t first_line = at, first_job = jobs->count;
        int64_t cents = 0;
        if (!is_for_jobs(group.line)) {
            PUSH(jobs, (struct job_line){group.line, .cents = lines->items[at++].cents});
            continue;
        }
        while (at < lines->count && go_together(group.line, &lines->items[at]))
            cents += lines->items[at++].cents;
        if (!read_jobs(&group, now))
            return false;
        share_out(&group, first_job, cents, at - first_line);
    }
    return now >= 0;
}
