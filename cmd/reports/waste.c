/* stenant waste: what was held and not used. */
#include "api/form.h"
#include "books/rows.h"
#include "meter/tally.h"
#include "model/prices.h"
#include "reports/report.h"
#include "samples/keep.h"

enum {
    USUAL_LIMIT = 10,
    HIGHEST_LIMIT = 10000,
    BY_COST = TENANCY_MEASURES, /* in place of a measure */
};

/* As in the books. */
struct sums {
    double held[TENANCY_MEASURES], measured[TENANCY_MEASURES], idle[TENANCY_MEASURES], cost;
    const char *tenant, *user;
};

struct ranking {
    struct tenancy_map by_name;
    LIST_OF(struct sums *) all;
};

struct view {
    struct report *report;
    struct store *store;
    struct comparison period;
    const char *currency, *user; /* the second is asked for; either may be NULL */
    const char *caller;          /* in lower case */
    size_t limit, order;
    struct tenancy_map sights; /* a tenant's name, to an enum sight */
    struct ranking tenants, users;
    struct sums total;
    time_t first_started;
};

static enum sight sight_of(struct view *view, const char *name)
{
    const struct query *query = view->report->query;
    enum sight **sight = (enum sight **)slot_in(&view->sights, name);

    if (!*sight) {
        const struct tenancy_tenant *tenant = tenant_named(query->policy, name);
        *sight = NEW(enum sight);
        **sight = query->tenant && !tenancy_tenant_within(tenant, query->tenant)
                      ? SEES_NOTHING
                      : query_sight(query, tenant);
    }
    return **sight;
}

static bool shows_user(struct view *view, const char *tenant, const char *user)
{
    enum sight sight = sight_of(view, tenant);

    return passes(view->user, user) &&
           (sight == SEES_ALL || (passes(view->caller, user) &&
                                  (sight != SEES_NOTHING || !view->report->query->tenant)));
}

static struct sums *sums_in(struct ranking *ranking, const char *tenant, const char *user)
{
    char key[512];

    snprintf(key, sizeof(key), "%s %s", tenant, user ? user : "");
    struct sums **sums = (struct sums **)slot_in(&ranking->by_name, text_lower(key));
    if (!*sums) {
        PUSH(&ranking->all, *sums = NEW(struct sums));
        (*sums)->tenant = textf("%s", tenant);
        (*sums)->user = user ? textf("%s", user) : NULL;
    }
    return *sums;
}

static void add_sums(struct sums *to, const struct sums *more)
{
    for (size_t i = 0; i < TENANCY_MEASURES; i++) {
        to->held[i] += more->held[i];
        to->measured[i] += more->measured[i];
        to->idle[i] += more->idle[i];
    }
    to->cost += more->cost;
}

/* A member sees the tenant's sum, and their own. */
static void count_in(struct view *view, const struct sums *sums)
{
    bool is_shown = shows_user(view, sums->tenant, sums->user);

    if (is_shown)
        add_sums(sums_in(&view->users, sums->tenant, sums->user), sums);
    if (!is_shown && (view->user || sight_of(view, sums->tenant) == SEES_NOTHING))
        return;
    add_sums(sums_in(&view->tenants, sums->tenant, NULL), sums);
    add_sums(&view->total, sums);
}

#define SUMS                                                                                       \
    "tenant, user, cpus, memory, gpus, idle_cpus, idle_memory, idle_gpus, cost * (currency = ?3) " \
    "AS priced"

static struct sums read_sums(sqlite3_stmt *row)
{
    struct sums sums = {.tenant = row_text(row, 0),
                        .user = row_text(row, 1),
                        .cost = sqlite3_column_double(row, 8)};

    for (int i = 0; i < TENANCY_MEASURES; i++) {
        sums.measured[i] = sqlite3_column_double(row, 2 + i);
        sums.idle[i] = sqlite3_column_double(row, 5 + i);
    }
    return sums;
}

static bool read_days(struct view *view)
{
    ROWS *idle = rows_prepare(
        view->store, "SELECT " SUMS ", first_started FROM day_idle WHERE day BETWEEN ?1 AND ?2");
    ROWS *held = rows_prepare(
        view->store,
        "SELECT tenant, user, amounts FROM day_used WHERE per_user = 1 AND day BETWEEN ?1 AND ?2");

    if (!idle || !held)
        return false;
    for (int i = 1; i <= 2; i++) {
        sqlite3_bind_int(idle, i, i == 1 ? view->period.current.first : view->period.current.last);
        sqlite3_bind_int(held, i, i == 1 ? view->period.current.first : view->period.current.last);
    }
    sqlite3_bind_text(idle, 3, text_or(view->currency, ""), -1, SQLITE_STATIC);
    while (sqlite3_step(idle) == SQLITE_ROW) {
        struct sums sums = read_sums(idle);
        count_in(view, &sums);
        if (sqlite3_column_int64(idle, 9) < view->first_started)
            view->first_started = sqlite3_column_int64(idle, 9);
    }
    while (sqlite3_step(held) == SQLITE_ROW) {
        struct sums sums = {.tenant = row_text(held, 0), .user = row_text(held, 1)};
        const char *list = row_text(held, 2);
        for (struct tres tres; tres_take(&list, &tres);)
            for (size_t i = 0; i < TENANCY_MEASURES; i++)
                sums.held[i] +=
                    strcmp(tres.name, measure_names[i]) == 0 ? 100 * (double)tres.amount : 0;
        count_in(view, &sums);
    }
    return rows_done(idle) && rows_done(held);
}

static json_t *in_hours(double hundredths, size_t measure)
{
    return json_real(
        (double)(int64_t)(hundredths / (measure == TENANCY_MEMORY_USE ? 1024 : 1) / 0.36 + 0.5) /
        1e6);
}

/* The books' sums may lag the measurements by a moment. */
static json_t *describe(const struct view *view, const struct sums *sums)
{
    json_t *row = pack("{ss? so}", "tenant", sums->tenant && *sums->tenant ? sums->tenant : NULL,
                       "user", render_text(sums->user));
    bool any = false;

    for (size_t i = 0; i < TENANCY_MEASURES; i++) {
        double held = sums->held[i] > sums->measured[i] ? sums->held[i] : sums->measured[i];
        any |= sums->measured[i] > 0;
        put(row, measure_names[i],
            pack("{so so so}", "held", in_hours(held, i), "idle",
                 sums->measured[i] > 0 || held <= 0 ? in_hours(sums->idle[i], i) : json_null(),
                 "unmeasured", in_hours(held - sums->measured[i], i)));
    }
    put(row, "cost",
        view->currency && any ? cents_json((wide)(sums->cost / 1e4 + 0.5)) : json_null());
    return row;
}

static int by_waste(const void *a, const void *b, void *order)
{
    const struct sums *one = *(struct sums *const *)a, *other = *(struct sums *const *)b;
    const size_t orders[] = {*(size_t *)order, TENANCY_GPU_USE, TENANCY_CPU_USE,
                             TENANCY_MEMORY_USE};

    EACH_OF (by, orders, COUNT_OF(orders)) {
        double more = *by == BY_COST ? other->cost - one->cost : other->idle[*by] - one->idle[*by];
        if (more > 0 || more < 0)
            return more > 0 ? 1 : -1;
    }
    int by_tenant = strcmp(one->tenant, other->tenant);
    return by_tenant || !one->user ? by_tenant : strcmp(one->user, other->user);
}

static json_t *rank(struct view *view, struct ranking *ranking)
{
    json_t *rows = json_array();

    if (ranking->all.count)
        qsort_r((void *)ranking->all.items, ranking->all.count, sizeof(*ranking->all.items),
                by_waste, &view->order);
    EACH_OF (sums, ranking->all.items, amount_min(ranking->all.count, view->limit))
        append(rows, describe(view, *sums));
    return rows;
}

/* The tenants, of those that have any use, in which the caller sees that much. */
static const char *tenants_seen(struct view *view, enum sight least)
{
    json_t *names = NEW_ARRAY;

    EACH (sums, &view->tenants.all)
        if (sight_of(view, (*sums)->tenant) >= least)
            append(names, json_string((*sums)->tenant));
    return json_text(names, JSON_COMPACT);
}

static json_t *rank_jobs(struct view *view)
{
    const struct query *query = view->report->query;
    const char *order =
        textf("%s DESC, idle_gpus DESC, idle_cpus DESC, idle_memory DESC",
              view->order == BY_COST ? "cost * (currency = ?3)"
                                     : textf("idle_%s", measure_names[view->order]));
    bool sees_all = query->is_platform_admin && !query->tenant;
    ROWS *row = rows_prepare(
        view->store,
        textf("SELECT " SUMS
              ", held_cpus, held_memory, held_gpus, job_id, started, account, name FROM job_use"
              " WHERE (started, job_id) IN (SELECT started, job_id FROM job_use WHERE started >= "
              "?4 AND started < ?2"
              "  AND until >= ?1 %s %s ORDER BY %s LIMIT ?8) ORDER BY %s",
              view->user ? "AND user = lower(?9)" : "",
              sees_all ? ""
                       : "AND (tenant IN (SELECT value FROM json_each(?5)) OR user = ?6 AND tenant "
                         "IN (SELECT value FROM json_each(?7)))",
              order, order));

    if (!row)
        return NULL;
    sqlite3_bind_int64(row, 1, day_begins(view->period.current.first));
    sqlite3_bind_int64(row, 2, day_begins(view->period.current.last + 1));
    sqlite3_bind_text(row, 3, text_or(view->currency, ""), -1, SQLITE_STATIC);
    sqlite3_bind_int64(row, 4, view->first_started);
    sqlite3_bind_text(row, 5, tenants_seen(view, SEES_ALL), -1, SQLITE_STATIC);
    sqlite3_bind_text(row, 6, view->caller, -1, SQLITE_STATIC);
    sqlite3_bind_text(row, 7, tenants_seen(view, SEES_NOTHING), -1, SQLITE_STATIC);
    sqlite3_bind_int64(row, 8, (sqlite3_int64)view->limit);
    sqlite3_bind_text(row, 9, view->user, -1, SQLITE_STATIC);
    json_auto_t *rows = json_array();
    while (sqlite3_step(row) == SQLITE_ROW) {
        struct sums sums = read_sums(row);
        for (int i = 0; i < TENANCY_MEASURES; i++)
            sums.held[i] = sqlite3_column_double(row, 9 + i);
        json_object_update_new(append(rows, describe(view, &sums)),
                               pack("{sI sI so so}", "job", sqlite3_column_int64(row, 12),
                                    "started", sqlite3_column_int64(row, 13), "account",
                                    render_text(row_text(row, 14)), "name",
                                    render_text(row_text(row, 15))));
    }
    return rows_done(row) ? json_incref(rows) : NULL;
}

static bool read_parameters(struct view *view)
{
    const struct query *query = view->report->query;
    const char *sort = text_or(query_text(query, "sort"), view->currency ? "cost" : "gpus");
    const char *wrong =
        comparison_parse(query_text(query, "period"), query_text(query, "from"),
                         query_text(query, "to"), day_of(time(NULL)), &view->period);

    while (view->order < BY_COST && !passes(sort, measure_names[view->order]))
        view->order++;
    if (view->order == BY_COST && !passes(sort, "cost"))
        return fail_as(API_BAD_REQUEST,
                       "waste is sorted by gpus, cpus, memory or cost, not by '%s'",
                       tenancy_say_text(sort).text);
    if (view->limit < 1 || view->limit > HIGHEST_LIMIT)
        return fail_as(API_BAD_REQUEST, "the limit is from 1 to %d", HIGHEST_LIMIT);
    return !wrong || fail_as(API_BAD_REQUEST, "%s", wrong);
}

REPORT(waste)
{
    const struct query *query = report->query;
    const struct tenancy_policy *policy = report->policy;
    struct view view = {report,
                        .currency = policy->prices ? policy->prices->currency : NULL,
                        .user = query_text(query, "user"),
                        .caller = lower_case(text_or(query->user.name, "")),
                        .limit = (size_t)query_number(query, "limit", USUAL_LIMIT),
                        .first_started = INT64_MAX};

    if (!timezone_exists(policy->timezone))
        return NULL;
    IN_ZONE(policy->timezone);
    json_t *jobs =
        read_parameters(&view) && (view.store = report_fresh_books(report)) && read_days(&view)
            ? rank_jobs(&view)
            : NULL;
    if (!jobs)
        return NULL;
    if (view.first_started == INT64_MAX)
        add_note("nothing was measured in this period; that takes 'stenant watch' on the nodes, "
                 "and the service");
    return pack("{s{ss ss} so so so so so}", "period", "from",
                day_say(view.period.current.first).text, "to",
                day_say(view.period.current.last).text, "currency", render_text(view.currency),
                "total", describe(&view, &view.total), "tenants", rank(&view, &view.tenants),
                "users", rank(&view, &view.users), "jobs", jobs);
}

SHAPE(Hours, "held:number,idle:number?,unmeasured:number");
SHAPE(WasteRow,
      "tenant:string?,user:string?,gpus:Hours,cpus:Hours,memory:Hours,cost:string?,job?:integer,"
      "started?:integer,account?:string,name?:string");

ROUTE(waste_route) = {
    .method = "GET",
    .path = "/waste",
    .summary = "Tenants, users and jobs, by the hours that they held and did not use.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"period", PARAMETER_TEXT,
                    "such as week, last-month, 30d or 2026-09; this month if left out"},
                   {"from", PARAMETER_TEXT, "in place of a period: its first day",
                    .argument = "DAY"},
                   {"to", PARAMETER_TEXT, "its last day; today if left out", .argument = "DAY"},
                   {"tenant", PARAMETER_TEXT, "only this tenant, with those below it"},
                   {"user", PARAMETER_TEXT, "only this user"},
                   {"sort", PARAMETER_TEXT,
                    "gpus, cpus, memory or cost; if left out, cost where there are prices",
                    .argument = "WHAT"},
                   {"limit", PARAMETER_NUMBER, "so many of each; 10 if left out"}},
    .answer = {"Waste", REPORTED "period:Days,currency:string?,total:WasteRow,tenants:WasteRow[],"
                                 "users:WasteRow[],jobs:WasteRow[]"},
    .work = waste,
};

static const struct column csv_columns[] = {{NULL, "kind", COLUMN_TEXT},
                                            {NULL, "tenant", COLUMN_TEXT},
                                            {NULL, "user", COLUMN_TEXT},
                                            {NULL, "job", COLUMN_NUMBER},
                                            {NULL, "name", COLUMN_TEXT},
                                            {NULL, "gpus_held", COLUMN_DECIMAL},
                                            {NULL, "gpus_idle", COLUMN_DECIMAL},
                                            {NULL, "gpus_unmeasured", COLUMN_DECIMAL},
                                            {NULL, "cpus_held", COLUMN_DECIMAL},
                                            {NULL, "cpus_idle", COLUMN_DECIMAL},
                                            {NULL, "cpus_unmeasured", COLUMN_DECIMAL},
                                            {NULL, "memory_held", COLUMN_DECIMAL},
                                            {NULL, "memory_idle", COLUMN_DECIMAL},
                                            {NULL, "memory_unmeasured", COLUMN_DECIMAL},
                                            {NULL, "cost", COLUMN_DECIMAL},
                                            {0}};

/* "12.00 of 40.00", with what was not measured. */
static json_t *say_hours(const json_t *hours)
{
    double held = json_number_value(json_object_get(hours, "held"));
    double unmeasured = json_number_value(json_object_get(hours, "unmeasured"));
    const json_t *idle = json_object_get(hours, "idle");

    if (held <= 0)
        return json_null();
    if (json_is_null(idle))
        return say("%.2f unmeasured", held);
    return say("%.2f of %.2f%s", json_number_value(idle), held,
               unmeasured >= held / 100 ? textf(" (%.0f%% unmeasured)", 100 * unmeasured / held)
                                        : "");
}

static void print(const struct call *call, json_t *data)
{
    static const char *const kinds[] = {"tenant", "user", "job"};
    const json_t *period = json_object_get(data, "period");
    const char *currency = text_at(data, "currency");
    json_t *all = NEW_ARRAY;

    if (!wants_csv(call))
        render_line("Held and not used, %s to %s.", text_at(period, "from"), text_at(period, "to"));
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        json_t *rows = json_object_get(data, textf("%ss", kinds[kind]));
        const struct column columns[] = {
            {kind > 1 ? "JOB" : NULL, "job", COLUMN_NUMBER},
            {kind > 1 ? "NAME" : NULL, "name", COLUMN_TEXT},
            {kind ? "USER" : NULL, "user", COLUMN_TEXT},
            {"TENANT", "tenant", COLUMN_TEXT},
            {"IDLE GPU HOURS", "gpus", COLUMN_NUMBER},
            {"IDLE CPU HOURS", "cpus", COLUMN_NUMBER},
            {"IDLE GIB HOURS", "memory", COLUMN_NUMBER},
            {currency ? textf("COST IN %s", currency) : NULL, "cost", COLUMN_DECIMAL},
            {0}};
        EACH_ITEM (row, rows) {
            put(append(all, json_incref(row)), "kind", json_string(kinds[kind]));
            EACH_OF (name, measure_names, TENANCY_MEASURES) {
                EACH_PAIR (key, value, json_object_get(row, *name))
                    put(row, textf("%s_%s", *name, key), json_incref(value));
                put(row, *name, say_hours(json_object_get(row, *name)));
            }
        }
        print_more(call, columns, rows);
    }
    if (wants_csv(call))
        render_csv(csv_columns, all);
}

VERB(waste_verb) = {
    .name = "waste",
    .summary = "Ranks tenants, users and jobs by what they held and did not use.",
    .prints_data = true,
    .options = {CSV_OPTION},
    .forms = {{NULL, &waste_route, print}},
};
