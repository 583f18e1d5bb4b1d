/* Reads a job's output, stops it and starts it again: each in a child that has become the job's
 * owner, or the output's reader, so that nobody gets from the service what they could not do. */
#include "reports/control.h"

#include "books/events.h"
#include "client/client.h"
#include "client/state.h"
#include "reports/jobs.h"
#include "reports/output.h"
#include "slurm/exported.h"
#include "util/child.h"

#include <signal.h>
#include <slurm/slurm_errno.h>

enum {
    PATIENCE_SECONDS = 20,
    USUAL_LINES = 100,
};

struct errand {
    struct query *query;
    const json_t *job;
    /* An object, or NULL with failure(). */
    json_t *(*run)(const struct errand *errand);
    FILE *out; /* of a download */
};

static json_t *read_output(const struct errand *errand);

static bool become(uid_t uid)
{
    return child_become(uid) ||
           (errno == ENOENT ? fail("the name service does not know uid %u", uid)
                            : fail("only root or the service can act as uid %u", uid));
}

/* A failure is a string. */
static json_t *in_child(const void *question, struct tenancy_cause *why)
{
    const struct errand *errand = question;
    uid_t uid = errand->run == read_output ? output_reader(errand->query, errand->job)
                                           : (uid_t)number_at(errand->job, "uid");
    json_t *result = become(uid) ? errand->run(errand) : NULL;

    (void)why;
    return result ? result : say("%s", failure());
}

static json_t *as_owner(struct errand errand)
{
    struct query *query = errand.query;
    const json_t *job = errand.job;
    json_int_t owner = number_at(job, "uid");
    struct tenancy_cause why;

    bool mighty = owner == 0 || owner == slurm_conf.slurm_user_id;
    if (mighty && query_by_login(query))
        return fail_as(API_FORBIDDEN, "no login may act for %s; use the command line",
                       text_at(job, "user"));
    if (mighty && query->user.uid != owner && query->user.uid != 0)
        return fail_as(API_FORBIDDEN, "only root may act for %s", text_at(job, "user"));
    json_auto_t *result = tenancy_client_ask(in_child, &errand, PATIENCE_SECONDS, &why);
    if (!json_is_object(result))
        return fail_as(result ? API_CONFLICT : API_UNAVAILABLE, "job %s: %s", text_at(job, "label"),
                       result ? json_string_value(result) : why.text);
    put(result, "job", json_incref(json_object_get(job, "label")));
    return json_incref(result);
}

static json_t *read_output(const struct errand *errand)
{
    const struct query *query = errand->query;
    const char *path = text_at(errand->job, "output");
    json_t *result = NULL;
    off_t size = 0;

    if (!path)
        return fail("no output file of it is known");
    int file = output_open_for(path, (uid_t)number_at(errand->job, "uid"), query->user.uid, &size);
    if (file >= 0 && !errand->out)
        result = output_tail(file, size, query_number(query, "lines", USUAL_LINES));
    else if (file >= 0 && output_copy(file, size, query_number(query, "offset", -1), errand->out))
        result = json_object();
    if (file >= 0)
        close(file);
    if (result)
        put(result, "path", json_string(path));
    else
        fail("cannot read %s on the controller: %s", tenancy_say_whole(path).text, failure());
    return result;
}

static json_t *outcome(bool good, const char *done)
{
    if (!good)
        fail("%s", errno == ESLURM_INVALID_JOB_ID ? "Slurm no longer has it; submit it again"
                                                  : slurm_strerror(errno));
    return good ? pack("{ss}", "done", done) : NULL;
}

static json_t *refuse(const char *words)
{
    return fail("%s", words);
}

/* For an array, Slurm tells each task's error apart. */
static bool succeeded(int code, const job_array_resp_msg_t *tasks)
{
    for (uint32_t i = 0; code == SLURM_SUCCESS && tasks && i < tasks->job_array_count; i++)
        errno = code = (int)tasks->error_code[i];
    return code == SLURM_SUCCESS;
}

static bool set_priority(const json_t *job, uint32_t priority)
{
    job_array_resp_msg_t *tasks = NULL;
    job_desc_msg_t change;

    slurm_init_job_desc_msg(&change);
    change.job_id_str = (char *)text_at(job, "label");
    change.priority = priority;
    change.alloc_sid = priority ? NO_VAL : ALLOC_SID_USER_HOLD;
    int code = slurm_update_job2(&change, &tasks);
    return succeeded(code, tasks);
}

static bool requeue(const json_t *job, uint32_t flags)
{
    job_array_resp_msg_t *tasks = NULL;
    int code = slurm_requeue2((char *)text_at(job, "label"), flags, &tasks);

    return succeeded(code, tasks);
}

static json_t *stop(const struct errand *errand)
{
    const json_t *job = errand->job;

    if (number_at(job, "ended"))
        return refuse("it has ended");
    if (same_text(text_at(job, "state"), "PENDING"))
        return outcome(set_priority(job, 0), "held");
    bool requeued = requeue(job, JOB_REQUEUE_HOLD);
    if (requeued || (errno != ESLURM_BATCH_ONLY && errno != ESLURM_DISABLED))
        return outcome(requeued, "stopped");
    return outcome(slurm_kill_job2(text_at(job, "label"), SIGKILL, 0, NULL) == SLURM_SUCCESS,
                   "cancelled");
}

static json_t *start(const struct errand *errand)
{
    const json_t *job = errand->job;
    const char *reason = text_at(job, "reason");

    if (!number_at(job, "ended") && !(reason && (strstr(reason, "Held") || strstr(reason, "Hold"))))
        return refuse(number_at(job, "started") ? "it is running"
                                                : "it is in the queue, and not held");
    if (!number_at(job, "ended"))
        return outcome(set_priority(job, INFINITE), "released");
    bool requeued = requeue(job, 0);
    if (!requeued && (errno == ESLURM_BATCH_ONLY || errno == ESLURM_DISABLED))
        return refuse("only a batch job that Slurm may requeue can be started again");
    return outcome(requeued, "requeued");
}

/* `done` is NULL before the act. */
static json_t *event_of(const struct report *report, const char *verb, const json_t *job,
                        const char *done)
{
    const char *name = textf("job.%s", verb);
    json_auto_t *deed = done ? say("%s", done) : say("tried to %s", verb);

    return event_new(name,
                     (struct event_subject){report->cluster, text_at(job, "tenant"),
                                            text_at(job, "account"), text_at(job, "user")},
                     say("%s job %s of %s", json_string_value(deed), text_at(job, "label"),
                         text_at(job, "user")),
                     pack("{sI ss?}", "job", number_at(job, "id"), "done", done));
}

static json_t *act_audited(struct report *report, struct store *store, const json_t *origin,
                           const char *verb, struct errand errand)
{
    json_auto_t *attempt = event_of(report, verb, errand.job, NULL);

    if (!store || !event_announce(store, origin, attempt))
        return fail("job %s is left as it is: %s", text_at(errand.job, "label"), failure());
    json_t *result = as_owner(errand);
    json_auto_t *deed = result ? event_of(report, verb, errand.job, text_at(result, "done")) : NULL;
    /* Slurm may have done what it gave no answer to. */
    bool unknown = !result && failure_status() == API_UNAVAILABLE;
    KEEP_FAILURE;
    if (!event_conclude(store, unknown ? attempt : deed) || !events_log(store))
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
        return fail_as(API_BAD_REQUEST, "%s", failure());
    if (query->served)
        put(origin, "actor", render_text(query->user.name));
    live_forget();
    json_auto_t *job = report_job(report);
    if (!job)
        return NULL;
    struct store *store = store_open(state_location(), STORE_WRITE);
    json_t *result =
        act_audited(report, store, origin, verb, (struct errand){query, job, run, NULL});
    store_close(store);
    live_forget();
    return result;
}

REPORT(show_output)
{
    json_auto_t *job = report_job(report);
    return job ? as_owner((struct errand){report->query, job, read_output, NULL}) : NULL;
}

static bool copy_output(struct report *report, FILE *out)
{
    json_auto_t *job = report_job(report);
    json_auto_t *done =
        job ? as_owner((struct errand){report->query, job, read_output, out}) : NULL;

    return done != NULL;
}

static bool download(struct query *query, FILE *out)
{
    return report_write(query, out, copy_output);
}

REPORT(stop_job)
{
    return control(report, "stop", stop);
}

REPORT(start_job)
{
    return control(report, "start", start);
}

#define JOB_PARAMETER                                                                              \
    {                                                                                              \
        "job", PARAMETER_TEXT, "its id, such as 12 or 12_3", true                                  \
    }
#define REASON_PARAMETER                                                                           \
    {                                                                                              \
        "reason", PARAMETER_TEXT, "with stop and start: why, for the audit trail",                 \
            .argument = "TEXT"                                                                     \
    }

const struct route output_route = {
    .method = "GET",
    .path = "/jobs/{job}/output",
    .summary = "The end of a job's output, if the caller may read the file: at most 1 MiB.",
    .callers = FOR_USERS,
    .needs = PREFERS_SERVICE,
    .parameters = {JOB_PARAMETER,
                   {"lines", PARAMETER_NUMBER, "how many lines of output; 100 if left out"}},
    .work = show_output,
};
ROUTE(output_route);

static const struct route download_route = {
    .method = "GET",
    .path = "/jobs/{job}/output/download",
    .summary =
        "A job's output as it is, if the caller may read the file: at most 64 MiB at a time.",
    .callers = FOR_USERS,
    .needs = NEEDS_SERVICE,
    .parameters = {JOB_PARAMETER,
                   {"offset", PARAMETER_NUMBER, "for a larger file: the first byte of this part"}},
    .media_type = "application/octet-stream",
    .write = download,
};
ROUTE(download_route);

const struct route stop_route = {
    .method = "POST",
    .path = "/jobs/{job}/stop",
    .summary = "Ends a job and holds it in the queue; cancels one that Slurm cannot requeue.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {JOB_PARAMETER, REASON_PARAMETER},
    .work = stop_job,
};
ROUTE(stop_route);

const struct route start_route = {
    .method = "POST",
    .path = "/jobs/{job}/start",
    .summary = "Releases a stopped job, or requeues one that has just ended.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {JOB_PARAMETER, REASON_PARAMETER},
    .work = start_job,
};
ROUTE(start_route);
