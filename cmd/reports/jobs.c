#include "reports/jobs.h"

#include "base/hostlist.h"
#include "books/rows.h"
#include "meter/category.h"
#include "meter/metering.h"
#include "reports/waiting.h"
#include "util/calendar.h"
#include "util/stamp.h"

enum {
    USUAL_LIMIT = 1000,
    HIGHEST_LIMIT = 100000,
};

static const char *const states[] = {
    "PENDING",   "RUNNING",   "SUSPENDED", "COMPLETED", "CANCELLED", "FAILED",        "TIMEOUT",
    "NODE_FAIL", "PREEMPTED", "BOOT_FAIL", "DEADLINE",  "REQUEUED",  "OUT_OF_MEMORY", "RESIZING"};
enum {
    STATES_BEFORE_THE_END = 3
};

/* What a filter looks at. */
struct traits {
    json_int_t uid;
    const char *account, *user, *cluster, *partitions, *nodes, *state;
};

static bool is_another(const char *name, void *wanted)
{
    const char **node = wanted;

    if (same_text(name, *node))
        *node = NULL;
    return *node != NULL;
}

static bool has_node(const char *nodes, const char *node)
{
    if (nodes)
        tenancy_hostlist_each(nodes, is_another, &node);
    return !node;
}

static bool has_partition(const char *list, const char *partition)
{
    for (struct span item; list_take(&list, &item);)
        if (span_is(item, partition))
            return true;
    return false;
}

static bool passes(const char *wanted, const char *name)
{
    return !wanted || (name && strcasecmp(wanted, name) == 0);
}

static bool matches(struct report *report, const struct job_filter *filter, struct traits job)
{
    return passes(filter->user, job.user) && passes(filter->cluster, job.cluster) &&
           passes(filter->state, job.state) &&
           passes(filter->project, report_project_of(report, job.account)) &&
           (!filter->tenant || filter->tenant == report_tenant_of(report, job.account)) &&
           (!filter->partition || has_partition(job.partitions, filter->partition)) &&
           report_shows_job(report, job.account, job.uid) &&
           (!filter->node || has_node(job.nodes, filter->node));
}

static void complete(struct report *report, json_t *job, struct waiting *waiting)
{
    static const char *const stamped[] = {"spec", "role", "kind"};
    const struct tenancy_tenant *tenant = report_tenant_of(report, text_at(job, "account"));
    bool local = same_text(text_at(job, "cluster"), report->cluster);
    bool measured = local && same_text(text_at(job, "state"), "RUNNING") && text_at(job, "nodes");
    json_t *used = measured ? samples_of_job(report->query->samples, (uint32_t)number_at(job, "id"),
                                             text_at(job, "nodes"))
                            : NULL;

    put(job, "local", json_boolean(local));
    put(job, "tenant", render_text(tenant ? tenant->account.name : NULL));
    for (size_t i = 0; i < COUNT_OF(stamped); i++)
        put(job, stamped[i], render_text(stamp_field(text_at(job, "comment"), stamped[i])));
    put(job, "why",
        same_text(text_at(job, "state"), "PENDING") ? waiting_why(waiting, job) : json_null());
    put(job, "used", used ? used : json_null());
}

enum {
    ID,
    UID,
    ACCOUNT,
    USER,
    CLUSTER,
    PARTITION,
    NODES,
    STATE,
    SUBMITTED,
    STARTED,
    ENDED,
    LIMIT,
    NAME,
    RESOURCES,
    COMMENT
};

static json_t *describe_past(struct report *report, sqlite3_stmt *row)
{
    json_int_t id = sqlite3_column_int64(row, ID), limit = sqlite3_column_int64(row, LIMIT) / 60;
    json_int_t submitted = sqlite3_column_int64(row, SUBMITTED);
    json_auto_t *output =
        same_text(row_text(row, CLUSTER), report->cluster)
            ? store_query(report->store,
                          "SELECT path FROM job_output WHERE job_id = ? AND submitted = ?",
                          pack("[II]", id, submitted))
            : NULL;

    return pack("{sI so ss ss sI ss ss ss sn sI sI sI so ss so ss ss? ss}", "id", id, "label",
                say("%lld", id), "name", row_text(row, NAME), "user", row_text(row, USER), "uid",
                sqlite3_column_int64(row, UID), "account", row_text(row, ACCOUNT), "partition",
                row_text(row, PARTITION), "state", row_text(row, STATE), "reason", "submitted",
                submitted, "started", sqlite3_column_int64(row, STARTED), "ended",
                sqlite3_column_int64(row, ENDED), "limit_minutes",
                limit ? json_integer(limit) : json_null(), "nodes", row_text(row, NODES),
                "resources", resources_from_tres(row_text(row, RESOURCES)), "comment",
                row_text(row, COMMENT), "output", text_at(json_array_get(output, 0), "path"),
                "cluster", row_text(row, CLUSTER));
}

static struct tenancy_words run_key(const char *cluster, json_int_t id, json_int_t submitted)
{
    struct tenancy_words key;

    snprintf(key.text, sizeof(key.text), "%lld/%lld/%s", id, submitted, cluster);
    return key;
}

/* Adds one more than the limit, if there are that many. `known` has the runs that are listed. */
static bool add_past(struct report *report, const struct job_filter *filter, const json_t *known,
                     json_t *jobs)
{
    ROWS *row =
        report_fresh_books(report)
            ? rows_prepare(report->store,
                           "SELECT job_id, uid, account, user, cluster, partition, nodes, state,"
                           " submitted, started, ended, limit_seconds, name, resources, comment"
                           " FROM job WHERE ended > ?1 AND (?2 IS NULL OR job_id = ?2)"
                           " ORDER BY ended DESC")
            : NULL;

    if (!row)
        return false;
    sqlite3_bind_int64(row, 1, time(NULL) - JOBS_KEPT_DAYS * DAY_SECONDS);
    sqlite3_bind_text(row, 2, filter->job, -1, SQLITE_STATIC);
    while ((json_int_t)json_array_size(jobs) <= filter->limit && sqlite3_step(row) == SQLITE_ROW)
        if (matches(report, filter,
                    (struct traits){sqlite3_column_int64(row, UID), row_text(row, ACCOUNT),
                                    row_text(row, USER), row_text(row, CLUSTER),
                                    row_text(row, PARTITION), row_text(row, NODES),
                                    row_text(row, STATE)}) &&
            !json_object_get(known, run_key(row_text(row, CLUSTER), sqlite3_column_int64(row, ID),
                                            sqlite3_column_int64(row, SUBMITTED))
                                        .text))
            append(jobs, describe_past(report, row));
    return rows_done(row);
}

static bool is_named(const json_t *job, const char *name)
{
    char number[32];

    snprintf(number, sizeof(number), "%lld", number_at(job, "id"));
    return !name || same_text(name, number) || same_text(name, text_at(job, "label"));
}

json_t *report_jobs(struct report *report, const struct job_filter *filter)
{
    json_auto_t *live = report_live(report, LIVE_JOBS);
    json_auto_t *known = json_object();
    struct waiting waiting = {.report = report, .jobs = live};

    if (!live)
        return NULL;
    json_t *jobs = json_array();
    for (size_t i = json_array_size(live); i-- > 0;) {
        json_t *job = json_array_get(live, i);
        if ((!filter->past && number_at(job, "ended")) || !is_named(job, filter->job) ||
            !matches(report, filter,
                     (struct traits){number_at(job, "uid"), text_at(job, "account"),
                                     text_at(job, "user"), text_at(job, "cluster"),
                                     text_at(job, "partition"), text_at(job, "nodes"),
                                     text_at(job, "state")}))
            continue;
        append(jobs, json_incref(job));
        put(known,
            run_key(text_at(job, "cluster"), number_at(job, "id"), number_at(job, "submitted"))
                .text,
            json_true());
    }
    if (filter->past && !(filter->job && json_array_size(jobs)) &&
        !add_past(report, filter, known, jobs))
        add_note("past jobs are not known: %s", failure());
    if ((json_int_t)json_array_size(jobs) > filter->limit && !filter->job)
        add_note("there are more jobs than these %lld", filter->limit);
    while ((json_int_t)json_array_size(jobs) > filter->limit)
        json_array_remove(jobs, json_array_size(jobs) - 1);
    EACH_ITEM (job, jobs) {
        complete(report, job, &waiting);
    }
    waiting_clear(&waiting);
    return jobs;
}

json_t *report_job(struct report *report)
{
    const char *name = query_text(report->query, "job"),
               *cluster = query_text(report->query, "cluster");
    json_auto_t *jobs = report_jobs(
        report,
        &(struct job_filter){
            .job = name, .cluster = cluster ? cluster : report->cluster, .past = true, .limit = 1});

    if (jobs && !json_array_size(jobs))
        return fail_as(API_NOT_FOUND, "there is no job %s of the last %d days that you may see",
                       tenancy_say_text(name).text, JOBS_KEPT_DAYS);
    return json_incref(json_array_get(jobs, 0));
}

REPORT(list_jobs)
{
    struct query *query = report->query;
    struct job_filter filter = {.tenant = query->tenant,
                                .project = query_text(query, "project"),
                                .user = query_text(query, "user"),
                                .cluster = query_text(query, "cluster"),
                                .partition = query_text(query, "partition"),
                                .node = query_text(query, "node"),
                                .state = query_text(query, "state"),
                                .past = query_flag(query, "past"),
                                .limit = query_number(query, "limit", USUAL_LIMIT)};
    size_t state = 0;

    while (state < COUNT_OF(states) && !passes(filter.state, states[state]))
        state++;
    if (state == COUNT_OF(states))
        return fail_as(API_BAD_REQUEST,
                       "'%s' is no state of a job; write it like pending, running or failed",
                       tenancy_say_text(filter.state).text);
    if (filter.limit < 1 || filter.limit > HIGHEST_LIMIT)
        return fail_as(API_BAD_REQUEST, "the limit is from 1 to %d", HIGHEST_LIMIT);
    filter.past |= state >= STATES_BEFORE_THE_END;
    json_t *jobs = report_jobs(report, &filter);
    return jobs ? pack("{so}", "jobs", jobs) : NULL;
}

REPORT(one_job)
{
    json_t *job = report_job(report);
    return job ? pack("{so}", "job", job) : NULL;
}

const struct route jobs_route = {
    .method = "GET",
    .path = "/jobs",
    .summary = "Jobs: their state, their spec, and why they wait.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {{"tenant", PARAMETER_TEXT, "only this tenant's"},
                   {"project", PARAMETER_TEXT, "only this project's"},
                   {"user", PARAMETER_TEXT, "only this user's"},
                   {"cluster", PARAMETER_TEXT, "only this cluster's"},
                   {"partition", PARAMETER_TEXT, "only this partition's"},
                   {"node", PARAMETER_TEXT, "only those on this node"},
                   {"state", PARAMETER_TEXT, "only those in this state, such as pending",
                    .argument = "STATE"},
                   {"past", PARAMETER_FLAG, "also those that ended in the last 7 days"},
                   {"limit", PARAMETER_NUMBER, "at most so many; 1000 if left out"}},
    .work = list_jobs,
};
ROUTE(jobs_route);

const struct route job_route = {
    .method = "GET",
    .path = "/jobs/{job}",
    .summary = "One job.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {{"job", PARAMETER_TEXT, "its id, such as 12 or 12_3", true},
                   {"cluster", PARAMETER_TEXT, "its cluster, if not this one"}},
    .work = one_job,
};
ROUTE(job_route);

const struct column job_columns[] = {
    {"JOB", "label", COLUMN_TEXT},        {NULL, "cluster", COLUMN_TEXT},
    {"NAME", "name", COLUMN_TEXT},        {"USER", "user", COLUMN_TEXT},
    {NULL, "tenant", COLUMN_TEXT},        {"ACCOUNT", "account", COLUMN_TEXT},
    {NULL, "partition", COLUMN_TEXT},     {"STATE", "state", COLUMN_TEXT},
    {"SPEC", "spec", COLUMN_TEXT},        {"CPUS", "cpus", COLUMN_NUMBER},
    {"MEMORY", "memory", COLUMN_MIB},     {"GPUS", "gpus", COLUMN_NUMBER},
    {NULL, "submitted", COLUMN_TIME},     {"STARTED", "started", COLUMN_TIME},
    {NULL, "ended", COLUMN_TIME},         {"NODES", "nodes", COLUMN_TEXT},
    {"WHY IT WAITS", "why", COLUMN_TEXT}, {0},
};

json_t *job_rows(json_t *jobs)
{
    EACH_ITEM (job, jobs) {
        json_object_update_missing(job, json_object_get(job, "resources"));
    }
    return jobs;
}
