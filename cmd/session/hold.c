#include "session/hold.h"

#include "books/events.h"
#include "client/actions.h"
#include "policy/lookup.h"

#define MARK "tenancy:held="
#define WAS ",was="

static const char *const holds[] = {
    [NOT_HELD] = "free", [HELD_BY_USER] = "user", [HELD_BY_ADMIN] = "admin"};

/* The hold that the job would have but for us. */
static enum hold hold_beneath(const struct job_record *job)
{
    const char *mark = job->comment ? strstr(job->comment, MARK) : NULL;
    const char *was = mark && job->hold == HELD_BY_ADMIN ? strstr(mark, WAS) : NULL;

    for (size_t i = 0; was && i < COUNT_OF(holds); i++)
        if (starts_with(was + strlen(WAS), holds[i]))
            return (enum hold)i;
    return job->hold;
}

static const char *without_mark(const char *comment, const char *cause)
{
    const char *mark = *comment ? strstr(comment, textf(MARK "%s,", cause)) : NULL;
    const char *end = mark ? strchr(mark, ']') : NULL;

    return end ? textf("%.*s%s", (int)(mark - comment) - (mark > comment), comment, end + 1)
               : comment;
}

static json_t *event_of(const struct session *session, const struct job_record *job,
                        const char *why)
{
    const struct tenancy_account *account = account_named(session->policy, job->account);
    struct event_subject subject = {
        session->cluster, account ? account->tenant->account.name : NULL, job->account, job->user};

    return event_new(why ? "job.hold" : "job.release", subject,
                     why ? say("hold job %u: %s", job->id, why) : say("release job %u", job->id),
                     pack("{sI}", "job", (json_int_t)job->id));
}

/* Appends to `changes` what its owner would notice. */
static bool update_job(const struct session *session, const struct job_record *job,
                       const char *cause, const char *why, json_t *changes)
{
    const char *comment = job->comment ? job->comment : "", *wanted = without_mark(comment, cause);
    bool marked = wanted != comment, waits = job->phase == JOB_WAITS;

    if (why ? marked && job->hold == HELD_BY_ADMIN : !marked)
        return true;
    if (why)
        wanted = joined(wanted, " ",
                        textf(MARK "%s" WAS "%s[%.*s]", cause, holds[hold_beneath(job)],
                              (int)strcspn(why, "]\n"), why));
    bool stays_held = waits && strstr(wanted, MARK);
    if (!job_set_hold(job, stays_held ? HELD_BY_ADMIN : hold_beneath(job), wanted))
        return fail("job %u: %s", job->id, failure());
    if (waits && (why || !stays_held))
        event_show(changes, event_of(session, job, why), "done");
    return true;
}

/* One job that Slurm will not change does not stop the others. */
bool holds_update(struct session *session, const struct hold_cause *cause, json_t *changes)
{
    job_list jobs;
    bool good = jobs_read((struct asking){0}, JOBS_PLAIN, &jobs);

    EACH (job, &jobs)
        if (job->phase != JOB_IS_OVER)
            good &= update_job(session, job, cause->name,
                               job->phase == JOB_WAITS ? cause->why(job, cause->context) : NULL,
                               changes);
    return good || fail("cannot hold or release waiting jobs: %s", failure());
}

const char *hold_reason(const char *comment)
{
    const char *mark = comment ? strstr(comment, MARK) : NULL;
    const char *why = mark ? strchr(mark, '[') : NULL;

    return why ? textf("%.*s", (int)strcspn(why + 1, "]"), why + 1) : NULL;
}
