/* Reads a job's output, stops it and starts it again: each in a child that has become the job's
 * owner, or the output's reader, so that nobody gets from the service what they could not do. */
#include "books/events.h"
#include "client/actions.h"
#include "reports/output.h"
#include "reports/report.h"
#include "util/child.h"
#include "util/file.h"

#include <sys/stat.h>

enum {
    PATIENCE_SECONDS = 20,
    USUAL_LINES = 100,
};

struct errand {
    const struct query *query;
    const struct job_record *job;
    uid_t uid; /* as whom */
    /* An object, or NULL with failure(). */
    json_t *(*run)(const struct errand *errand);
};

static bool become(uid_t uid)
{
    return child_become(uid) ||
           (errno == ENOENT ? fail("the name service does not know uid %u", uid)
                            : fail("only root or the service can act as uid %u", uid));
}

static bool in_child(const void *about)
{
    const struct errand *errand = about;
    json_t *result = become(errand->uid) ? errand->run(errand) : NULL;

    if (result)
        answer_with(&(const char *){json_text(result, JSON_COMPACT)});
    return result || fail_as(API_CONFLICT, "%s", failure());
}

static json_t *send_on(struct errand errand)
{
    const struct query *query = errand.query;
    const struct job_record *job = errand.job;

    if (is_mighty(job->uid) && query_by_login(query))
        return fail_as(API_FORBIDDEN, "no login may act for %s; use the command line", job->user);
    if (is_mighty(job->uid) && query->user.uid != job->uid && query->user.uid != 0)
        return fail_as(API_FORBIDDEN, "only root may act for %s", job->user);
    const char *text = client_text((struct question){ONE_TEXT, .ask = in_child, &errand},
                                   (struct asking){.seconds = PATIENCE_SECONDS});
    if (!text)
        return fail_as(failure_status(), "job %s: %s", job->label, failure());
    json_t *result = must(json_loads(text, 0, NULL));
    put(result, "job", render_text(job->label));
    return result;
}

static json_t *read_output(const struct errand *errand)
{
    const struct query *query = errand->query;
    const char *path =
        text_or(query_flag(query, "errors") ? errand->job->errors : NULL, errand->job->output);
    json_t *result = NULL;
    off_t size = 0;

    if (!path)
        return fail("no output file of it is known");
    CLOSED int file = output_open_for(path, errand->job->uid, query->user.uid, &size);
    if (file >= 0 && !query->out)
        result = output_tail(file, size, query_number(query, "lines", USUAL_LINES));
    else if (file >= 0 && output_copy(file, size, query_number(query, "offset", -1), query->out))
        result = json_object();
    if (!result)
        return fail("cannot read %s on the controller: %s", tenancy_say_whole(path).text,
                    failure());
    put(result, "path", render_text(path));
    return result;
}

REPORT(show_output)
{
    const struct job_record *job = report_job(report);

    return job ? send_on((struct errand){
                     report->query, job,
                     output_reader(report->query, report_tenant_of(report, job->account), job->uid),
                     read_output})
               : NULL;
}

static json_t *outcome(bool good, const char *done)
{
    return good ? pack("{ss}", "done", done) : NULL;
}

static json_t *stop(const struct errand *errand)
{
    const struct job_record *job = errand->job;

    if (job->ended)
        return fail("it has ended");
    if (job->phase == JOB_WAITS)
        return outcome(job_hold(job->label, true), "held");
    bool requeued = job_requeue(job->label, REQUEUE_HELD);
    return requeued || failure_status() != API_REFUSED
               ? outcome(requeued, "stopped")
               : outcome(job_cancel(job->label), "cancelled");
}

/* Slurm would write over it. Returns its new name; NULL if there is nothing to keep, or with
 * `*good` cleared if it cannot be kept. */
static const char *set_aside(const char *path, bool *good)
{
    struct stat about;
    const char *name = NULL;

    if (!path || lstat(path, &about) != 0 || !S_ISREG(about.st_mode) || !about.st_size)
        return NULL;
    for (unsigned run = 1; lstat(name = textf("%s.%u", path, run), &about) == 0; run++)
        continue;
    if (rename(path, name) == 0)
        return name;
    *good = fail("its output would be overwritten, and cannot be renamed: %s", strerror(errno));
    return NULL;
}

static json_t *start(const struct errand *errand)
{
    const struct job_record *job = errand->job;
    const char *paths[] = {job->output, job->errors}, *kept[COUNT_OF(paths)] = {0};
    bool good = true;

    if (!job->ended &&
        !(job->reason && (strstr(job->reason, "Held") || strstr(job->reason, "Hold"))))
        return fail("%s", job->started ? "it is running" : "it is in the queue, and not held");
    for (size_t i = 0; (job->started || job->restarts) && i < COUNT_OF(paths); i++)
        kept[i] = set_aside(paths[i], &good);
    json_t *result = !good        ? NULL
                     : job->ended ? outcome(job_requeue(job->label, REQUEUE_NOW), "requeued")
                                  : outcome(job_hold(job->label, false), "released");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (kept[i] && result)
            append(array_in(result, "kept"), render_text(kept[i]));
        else if (kept[i])
            rename(kept[i], paths[i]);
    return result;
}

static json_t *cancel(const struct errand *errand)
{
    return errand->job->ended ? fail("it has ended")
                              : outcome(job_cancel(errand->job->label), "cancelled");
}

/* `done` is NULL before the act. */
static json_t *event_of(struct report *report, const char *verb, const struct job_record *job,
                        const char *done)
{
    const struct tenancy_tenant *tenant = report_tenant_of(report, job->account);

    return event_new(
        textf("job.%s", verb),
        (struct event_subject){report->cluster, tenant ? tenant->account.name : NULL, job->account,
                               job->user},
        say("%s job %s of %s", done ? done : textf("tried to %s", verb), job->label, job->user),
        pack("{sI ss?}", "job", (json_int_t)job->id, "done", done));
}

static json_t *act_audited(struct report *report, struct store *store, const json_t *origin,
                           const char *verb, struct errand errand)
{
    json_auto_t *attempt = event_of(report, verb, errand.job, NULL);

    if (!store || !event_announce(store, origin, attempt))
        return fail("job %s is left as it is: %s", errand.job->label, failure());
    json_t *result = send_on(errand);
    KEEP_FAILURE;
    json_auto_t *deed = result ? event_of(report, verb, errand.job, text_at(result, "done")) : NULL;
    /* Slurm may have done what it gave no answer to. */
    if (!event_conclude(store, !result && failure_status() == API_UNAVAILABLE ? attempt : deed) ||
        !events_log(store))
        add_note("the audit trail has only the attempt: %s", failure());
    return result;
}

static json_t *control(struct report *report, const char *verb,
                       json_t *(*run)(const struct errand *))
{
    struct query *query = report->query;
    const char *reason = query_text(query, "reason");
    json_auto_t *origin = event_origin("jobs", reason ? reason : "none given");

    if (!origin)
        return NULL;
    if (query->served)
        put(origin, "actor", render_text(query->user.name));
    jobs_forget();
    const struct job_record *job = report_job(report);
    struct store *store = job ? store_open(state_location(), STORE_WRITE) : NULL;
    json_t *result =
        job ? act_audited(report, store, origin, verb, (struct errand){query, job, job->uid, run})
            : NULL;
    store_close(store);
    jobs_forget();
    EACH_ITEM (path, json_object_get(result, "kept"))
        add_note("what its last run wrote is kept in %s",
                 tenancy_say_whole(json_string_value(path)).text);
    json_object_del(result, "kept");
    return result;
}

REPORT(stop_job)
{
    return control(report, "stop", stop);
}

REPORT(start_job)
{
    return control(report, "start", start);
}

REPORT(cancel_job)
{
    return control(report, "cancel", cancel);
}

SHAPE(Done, REPORTED "job:string,done:string");

/* clang-format off */
#define JOB_PARAMETER {"job", PARAMETER_TEXT, "its id, such as 12 or 12_3", true}
#define WHY_PARAMETER {"reason", PARAMETER_TEXT, "with stop, start and cancel: why, for the audit trail", .argument = "TEXT"}
#define ERRORS_PARAMETER {"errors", PARAMETER_FLAG, "of output: its standard error, where that has a file of its own"}
/* clang-format on */

ROUTE(output_route) = {
    .method = "GET",
    .path = "/jobs/{job}/output",
    .summary = "The end of a job's output, if the caller may read the file: at most 1 MiB.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {JOB_PARAMETER,
                   ERRORS_PARAMETER,
                   {"lines", PARAMETER_NUMBER, "how many lines of output; 100 if left out"}},
    .answer = {"Output", REPORTED "job:string,path:string,text:string,bytes:integer,cut:boolean"},
    .work = show_output,
};

ROUTE(download_route) = {
    .method = "GET",
    .path = "/jobs/{job}/output/download",
    .summary =
        "A job's output as it is, if the caller may read the file: at most 64 MiB at a time.",
    .callers = FOR_USERS,
    .needs = NEEDS_SERVICE,
    .parameters = {JOB_PARAMETER,
                   ERRORS_PARAMETER,
                   {"offset", PARAMETER_NUMBER, "for a larger file: the first byte of this part"}},
    .media_type = "application/octet-stream",
    .work = show_output,
};

ROUTE(stop_route) = {
    .method = "POST",
    .path = "/jobs/{job}/stop",
    .summary = "Ends a job and holds it in the queue; cancels one that Slurm cannot requeue.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {JOB_PARAMETER, WHY_PARAMETER},
    .answer = {"Done"},
    .work = stop_job,
};

ROUTE(start_route) = {
    .method = "POST",
    .path = "/jobs/{job}/start",
    .summary = "Releases a stopped job, or requeues one that has just ended.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {JOB_PARAMETER, WHY_PARAMETER},
    .answer = {"Done"},
    .work = start_job,
};

ROUTE(cancel_route) = {
    .method = "POST",
    .path = "/jobs/{job}/cancel",
    .summary = "Ends a job, or takes it out of the queue.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {JOB_PARAMETER, WHY_PARAMETER},
    .answer = {"Done"},
    .work = cancel_job,
};
