#include "reports/report.h"

#include "api/form.h"
#include "books/rows.h"
#include "meter/category.h"
#include "meter/meter.h"
#include "util/calendar.h"
#include "util/stamp.h"

#include <signal.h>
#include <sys/wait.h>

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

static bool has_node(const char *nodes, const char *node)
{
    SCRATCH_SCOPE;
    host_list hosts = hosts_in(nodes);

    return tenancy_names_have(&(struct tenancy_names){.items = hosts.items, .count = hosts.count},
                              node);
}

static bool matches(struct report *report, const struct job_filter *filter,
                    const struct job_record *job)
{
    return passes(filter->user, job->user) && passes(filter->cluster, job->cluster) &&
           passes(filter->state, job->state) &&
           passes(filter->project, report_project_of(report, job->account)) &&
           (!filter->tenant ||
            tenancy_tenant_within(report_tenant_of(report, job->account), filter->tenant)) &&
           (!filter->partition || list_has(job->partition, span_of(filter->partition))) &&
           report_shows_job(report, job->account, job->uid) &&
           (!filter->node || has_node(job->nodes, filter->node));
}

static json_t *time_or_null(time_t when)
{
    return when ? json_integer(when) : json_null();
}

static const char *why_ended(const struct job_record *job)
{
    const char *mark = job->comment && same_text(job->state, "CANCELLED")
                           ? strstr(job->comment, RECYCLED_MARK)
                           : NULL;

    return mark ? textf("it was recycled, as it had been %s", mark + strlen(RECYCLED_MARK)) : NULL;
}

static json_t *describe(struct waiting *waiting, const struct job_record *job)
{
    struct report *report = waiting->report;
    const struct tenancy_tenant *tenant = report_tenant_of(report, job->account);
    bool local = same_text(job->cluster, report->cluster),
         has_status = job->status != TENANCY_UNSET;
    int status = (int)job->status;

    /* clang-format off */
    return pack("{sI ss so so sI so so ss ss? so so so so so so so so ss sb ss? so so so so so? ss? sb so so so sI}",
        "id", (json_int_t)job->id, "label", job->label, "name", render_text(job->name),
        "user", render_text(job->user), "uid", (json_int_t)job->uid,
        "account", render_text(job->account), "partition", render_text(job->partition),
        "state", job->state, "reason", job->reason, "submitted", time_or_null(job->submitted),
        "started", time_or_null(job->started), "ended", time_or_null(job->ended),
        "limit_minutes", render_amount(job->limit_minutes), "nodes", render_text(job->nodes),
        "resources", resources_from_tres(job->tres, false), "comment", render_text(job->comment),
        "output", render_text(job->output), "cluster", job->cluster, "local", local,
        "tenant", tenant ? tenant->account.name : NULL,
        "spec", render_text(stamp_field(job->comment, "spec")),
        "role", render_text(stamp_field(job->comment, "role")),
        "kind", render_text(stamp_field(job->comment, "kind")),
        "why", render_text(job->phase == JOB_WAITS ? waiting_why(waiting, job) : why_ended(job)),
        "used", local && job->phase == JOB_RUNS
            ? samples_of_job(report->query->samples, job->id, job->nodes) : NULL,
        "share", same_text(job->share, TENANCY_COMMON) ? "" : job->share,
        "preemptible", job->borrows || tres_amount(job->tres, "borrowed/cpus"),
        "errors", render_text(job->errors),
        "exit_code", has_status && WIFEXITED(status) ? json_integer(WEXITSTATUS(status)) : json_null(),
        "signal", has_status && WIFSIGNALED(status) && WTERMSIG(status) < NSIG ? json_integer(WTERMSIG(status)) : json_null(),
        "restarts", (json_int_t)job->restarts);
    /* clang-format on */
}

/* Its texts last until the next step. */
static struct job_record read_past(sqlite3_stmt *row)
{
    return (struct job_record){
        .label = row_text(row, 0),
        .cluster = row_text(row, 1),
        .user = row_text(row, 2),
        .name = row_text(row, 3),
        .account = row_text(row, 4),
        .partition = row_text(row, 5),
        .state = row_text(row, 6),
        .nodes = row_text(row, 7),
        .tres = row_text(row, 8),
        .comment = row_text(row, 9),
        .output = (const char *)sqlite3_column_text(row, 10),
        .id = (uint32_t)sqlite3_column_int64(row, 11),
        .uid = (uint32_t)sqlite3_column_int64(row, 12),
        .submitted = sqlite3_column_int64(row, 13),
        .started = sqlite3_column_int64(row, 14),
        .ended = sqlite3_column_int64(row, 15),
        .limit_minutes =
            sqlite3_column_int64(row, 16) ? (uint64_t)sqlite3_column_int64(row, 16) : TENANCY_UNSET,
        .errors = (const char *)sqlite3_column_text(row, 17),
        .status = sqlite3_column_type(row, 18) == SQLITE_NULL
                      ? TENANCY_UNSET
                      : (uint64_t)sqlite3_column_int64(row, 18),
        .phase = JOB_IS_OVER,
    };
}

static const char *run_key(const struct job_record *job)
{
    return textf("%u/%lld/%s", job->id, (long long)job->submitted, job->cluster);
}

#define FILE_OF(column)                                                                            \
    "(SELECT " column                                                                              \
    " FROM job_output WHERE cluster = ?3 AND job_id = job.job_id AND submitted = job.submitted)"
#define WANTED "WHERE ended > ?1 AND (?2 IS NULL OR job_id = ?2 OR task = ?2)"

/* Adds one more than the limit, if there are that many, and no run that is there already. */
static bool add_past(struct report *report, const struct job_filter *filter, job_list *found)
{
    ROWS *row =
        report_fresh_books(report)
            ? rows_prepare(
                  report->store,
                  "SELECT coalesce(task, job_id), cluster, user, name, account, partition, state, "
                  "nodes,"
                  " resources, comment, " FILE_OF(
                      "path") ", job_id, uid, submitted, started, ended,"
                              " limit_seconds / 60, " FILE_OF(
                                  "errors") ", status FROM job " WANTED
                                            " UNION ALL SELECT coalesce(task, job_id), cluster, "
                                            "user, name, account, partition, state, NULL,"
                                            " resources, comment, NULL, job_id, uid, submitted, 0, "
                                            "ended, limit_seconds / 60, NULL, NULL"
                                            " FROM job_unrun " WANTED " ORDER BY ended DESC")
            : NULL;
    struct tenancy_map known = {0};

    if (!row)
        return false;
    EACH (job, found)
        *slot_in(&known, run_key(job)) = job;
    sqlite3_bind_int64(row, 1, time(NULL) - JOBS_KEPT_DAYS * DAY_SECONDS);
    sqlite3_bind_text(row, 2, filter->job, -1, SQLITE_STATIC);
    sqlite3_bind_text(row, 3, report->cluster, -1, SQLITE_STATIC);
    while (found->count <= filter->limit && sqlite3_step(row) == SQLITE_ROW) {
        struct job_record job = read_past(row);
        if (!matches(report, filter, &job) || tenancy_map_find(&known, run_key(&job)))
            continue;
        EACH_OF (text, (const char **)&job, offsetof(struct job_record, id) / sizeof(char *))
            *text = *text ? textf("%s", *text) : NULL;
        found->items[found->count++] = job;
    }
    return rows_done(row);
}

/* `live` gets all that the controllers have. */
static bool find_jobs(struct report *report, const struct job_filter *filter, job_list *live,
                      job_list *found)
{
    if (!report_live_jobs(report, live))
        return false;
    *found = (job_list){NEW_LIST(struct job_record, filter->limit), 0};
    for (size_t i = live->count; i-- > 0 && found->count <= filter->limit;) {
        const struct job_record *job = &live->items[i];
        if ((filter->past || !job->ended) &&
            (!filter->job || same_text(filter->job, job->label) ||
             same_text(filter->job, textf("%u", job->id))) &&
            matches(report, filter, job))
            found->items[found->count++] = *job;
    }
    if (filter->past && !(filter->job && found->count) && !add_past(report, filter, found))
        add_note("past jobs are not known: %s", failure());
    if (found->count > filter->limit && !filter->job)
        add_note("there are more jobs than these %zu", filter->limit);
    found->count = amount_min(found->count, filter->limit);
    if (filter->job && !found->count && !report->wants_latest) {
        report->wants_latest = true; /* it may have been submitted a moment ago */
        return find_jobs(report, filter, live, found);
    }
    return !filter->job || found->count ||
           fail_as(API_NOT_FOUND, "there is no job %s of the last %d days that you may see",
                   tenancy_say_text(filter->job).text, JOBS_KEPT_DAYS);
}

json_t *report_jobs(struct report *report, const struct job_filter *filter)
{
    struct waiting waiting = {.report = report, .users.policy = report->policy};
    job_list found;

    if (!find_jobs(report, filter, &waiting.jobs, &found))
        return NULL;
    json_t *rows = json_array();
    EACH (job, &found)
        append(rows, describe(&waiting, job));
    return rows;
}

static struct job_filter filter_for_one(const struct report *report)
{
    const char *cluster = query_text(report->query, "cluster");

    return (struct job_filter){.job = query_text(report->query, "job"),
                               .cluster = cluster ? cluster : report->cluster,
                               .past = true,
                               .limit = 1};
}

const struct job_record *report_job(struct report *report)
{
    struct job_filter filter = filter_for_one(report);
    job_list live, found;

    return find_jobs(report, &filter, &live, &found) ? found.items : NULL;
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
                                .limit = (size_t)query_number(query, "limit", USUAL_LIMIT)};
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
    struct job_filter filter = filter_for_one(report);
    json_auto_t *jobs = report_jobs(report, &filter);

    if (jobs)
        job_add_fit(report, json_array_get(jobs, 0));
    return jobs ? pack("{sO}", "job", json_array_get(jobs, 0)) : NULL;
}

SHAPE(Job,
      "id:integer,label:string,name:string?,user:string,tenant:string?,account:string?,cluster:"
      "string,local:boolean,partition:string?,state:string,reason:string?,why:string?,submitted:"
      "integer?,started:integer?,ended:integer?,limit_minutes:integer?,nodes:string?,resources:"
      "Resources,output:string?,spec:string?,role:string?,kind:string?,used:JobUse?,share:string?,"
      "errors:string?,exit_code:integer?,signal:integer?,restarts:integer,preemptible:boolean,use?:"
      "ResourceUse[],would_have_done?:Size?");
SHAPE(JobUse, "millicpus:integer?,memory_mib:integer?,gpu_percent:integer?");

ROUTE(jobs_route) = {
    .method = "GET",
    .path = "/jobs",
    .summary = "Jobs: their state, their spec, and why they wait.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {{"tenant", PARAMETER_TEXT, "only this tenant's, with those below it"},
                   {"project", PARAMETER_TEXT, "only this project's"},
                   {"user", PARAMETER_TEXT, "only this user's"},
                   {"cluster", PARAMETER_TEXT, "only this cluster's"},
                   {"partition", PARAMETER_TEXT, "only this partition's"},
                   {"node", PARAMETER_TEXT, "only those on this node"},
                   {"state", PARAMETER_TEXT, "only those in this state, such as pending",
                    .argument = "STATE"},
                   {"past", PARAMETER_FLAG, "also those that ended in the last 7 days"},
                   {"limit", PARAMETER_NUMBER, "at most so many; 1000 if left out"}},
    .answer = {"Jobs", REPORTED "jobs:Job[]"},
    .work = list_jobs,
};

ROUTE(job_route) = {
    .method = "GET",
    .path = "/jobs/{job}",
    .summary = "One job.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {{"job", PARAMETER_TEXT, "its id, such as 12 or 12_3", true},
                   {"cluster", PARAMETER_TEXT, "its cluster, if not this one"}},
    .answer = {"OneJob", REPORTED "job:Job"},
    .work = one_job,
};

const struct column job_columns[] = {
    {"JOB", "label", COLUMN_TEXT},        {NULL, "cluster", COLUMN_TEXT},
    {"NAME", "name", COLUMN_TEXT},        {"USER", "user", COLUMN_TEXT},
    {NULL, "tenant", COLUMN_TEXT},        {"ACCOUNT", "account", COLUMN_TEXT},
    {NULL, "partition", COLUMN_TEXT},     {"STATE", "state", COLUMN_TEXT},
    {"SPEC", "spec", COLUMN_TEXT},        {"CPUS", "cpus", COLUMN_NUMBER},
    {"MEMORY", "memory", COLUMN_MIB},     {"GPUS", "gpus", COLUMN_NUMBER},
    {NULL, "submitted", COLUMN_TIME},     {"STARTED", "started", COLUMN_TIME},
    {NULL, "ended", COLUMN_TIME},         {"NODES", "nodes", COLUMN_TEXT},
    {"WHY IT WAITS", "why", COLUMN_TEXT}, {NULL, "preemptible", COLUMN_TEXT},
    {NULL, "exit_code", COLUMN_NUMBER},   {0},
};

json_t *job_rows(const struct call *call, json_t *jobs)
{
    EACH_ITEM (job, jobs) {
        json_object_update_missing(job, json_object_get(job, "resources"));
        if (flag_at(job, "preemptible") && number_at(job, "started") && !wants_csv(call))
            put(job, "state", say("%s, borrowing", text_at(job, "state")));
        if (number_at(job, "exit_code") && !wants_csv(call))
            put(job, "state",
                say("%s, exit code %lld", text_at(job, "state"), number_at(job, "exit_code")));
    }
    return jobs;
}
