/* A victim's stamp has reclaimed=START-END: the run that is meant, and when we end it. With an END
 * of 0, Slurm has chosen it. */
#include "sync/steward/steward.h"

#include "books/events.h"
#include "client/actions.h"
#include "client/records.h"
#include "util/calendar.h"
#include "util/stamp.h"

#include <signal.h>

#define MARK "reclaimed"

/* -1 if this run has no mark. */
static time_t marked_end(const struct job_record *job)
{
    const char *mark = job->borrows && job->started ? stamp_field(job->comment, MARK) : NULL;
    char *rest = NULL;

    return mark && strtoll(mark, &rest, 10) == job->started && *rest == '-'
               ? (time_t)strtoll(rest + 1, NULL, 10)
               : -1;
}

bool is_victim(const struct job_record *job)
{
    return job->borrows && job->started && (job->preempted || marked_end(job) >= 0);
}

bool is_reclaimed(const struct job_record *job)
{
    return job->borrows && (job->phase == JOB_RUNS || job->is_completing) &&
           (marked_end(job) > 0 ||
            (job->is_completing && stamp_field(job->comment, MARK) && job->phase == JOB_WAITS));
}

/* When the notice that Slurm has given is over. Its GraceTime is a little longer. */
static time_t notice_ends(const struct steward *steward, const struct job_record *job)
{
    const struct tenancy_lending *lending = steward->policy->lending;
    time_t end = lending ? job->preempted + (time_t)lending->notice_seconds.value : job->ends;

    return end < job->ends ? end : job->ends;
}

/* From 23.02, Slurm requeues a victim of its own whose script ends. One that is requeued in any
 * other way keeps a flag, for which its next run counts as preempted however it ends. */
static bool send_away(const struct job_record *job)
{
    if (!job->requeues)
        return job_cancel(job->label);
    return job->preempted && slurm_release >= 2302 ? job_kill_script(job)
                                                   : job_requeue(job->label, REQUEUE_IF_RUNNING);
}

static void report(struct steward *steward, const struct job_record *job, const char *name,
                   const char *what)
{
    const struct tenancy_account *account = account_named(steward->policy, job->account);
    struct event_subject subject = {
        site_conf.cluster, account ? account->tenant->account.name : NULL, job->account, job->user};

    event_show(steward->changes,
               event_new(name, subject, say("job %s %s", job->label, what),
                         pack("{sI}", "job", (json_int_t)job->id)),
               "done");
}

static bool mark(struct steward *steward, struct job_record *job, time_t end, const char *why)
{
    const char *comment =
        stamp_field(job->comment, "kind") ? job->comment : joined(job->comment, " ", "tenancy:v=1");

    comment = stamp_with_field(comment, MARK,
                               textf("%lld-%lld", (long long)job->started, (long long)end));
    if (!steward_did(steward, job, job_set_comment(job->label, comment)))
        return false;
    job->comment = comment;
    const char *what = textf("borrows, and is %s by %s: %s", job->requeues ? "requeued" : "ended",
                             say_local_time(end ? end : notice_ends(steward, job), "%T").text, why);
    job_tell(job->id, textf("tenancy: job %s %s.", job->label, what));
    report(steward, job, "job.preempt", what);
    return true;
}

void victim_choose(struct steward *steward, struct job_record *job,
                   const struct job_record *for_job)
{
    time_t notice = (time_t)steward->policy->lending->notice_seconds.value;
    const char *own = stamp_field(job->comment, "signal");
    char *flags = NULL;
    int signal = own ? (int)strtol(own, &flags, 10) : SIGTERM;

    if (mark(steward, job, time(NULL) + notice,
             textf("job %s, which is within its guarantee, needs its room under a quota",
                   for_job->label)) &&
        notice)
        steward_did(steward, job,
                    job_signal(job->label, signal,
                               own && *flags ? (unsigned)strtoul(flags + 1, NULL, 10) : 0));
}

static void follow(struct steward *steward, struct job_record *job)
{
    time_t marked = marked_end(job), end = marked > 0 ? marked : notice_ends(steward, job);

    if (job->phase == JOB_RUNS && end <= time(NULL)) {
        steward_did(steward, job, send_away(job));
    } else if (job->phase == JOB_RUNS && marked < 0) {
        mark(steward, job, 0, "a job within its guarantee needs its place");
    } else if (job->phase == JOB_IS_OVER && job->requeues && !job->is_completing &&
               list_has("COMPLETED,FAILED,PREEMPTED", span_of(job->state)) &&
               steward_did(steward, job, job_requeue(job->label, REQUEUE_NOW))) {
        /* Slurm does this itself from 23.02, for its own victims. */
        report(steward, job, "job.requeue",
               "is requeued, as it ended while it was being preempted");
    }
}

void victims_follow(struct steward *steward)
{
    EACH (job, &steward->jobs)
        if (is_victim(job))
            follow(steward, job);
}

struct last_run {
    uint32_t job_id;
    time_t ended;
    bool was_preempted;
};

static bool keep_last(const struct recorded_job *run, void *context)
{
    struct last_run *last = context;

    if (run->id == last->job_id && run->ended > last->ended)
        *last = (struct last_run){run->id, run->ended, same_text(run->state, "PREEMPTED")};
    return true;
}

void victims_release(struct steward *steward, struct dbd *dbd)
{
    json_auto_t *cluster = pack("{sb}", site_conf.cluster, true);

    EACH (job, &steward->jobs) {
        struct last_run last = {.job_id = job->id};
        struct job_search runs = {cluster, .job_id = job->id, .every_run = true, .visit = keep_last,
                                  .context = &last};

        if (job->borrows && job->hold == HELD_BY_ADMIN &&
            same_text(job->reason, "JobHoldMaxRequeue") &&
            steward_did(steward, job, recorded_jobs_visit(dbd, &runs)) && last.was_preempted &&
            steward_did(steward, job, job_set_hold(job, NOT_HELD, NULL)))
            report(steward, job, "job.requeue",
                   "is released: Slurm held it for being requeued so often, but it was preempted");
    }
}
