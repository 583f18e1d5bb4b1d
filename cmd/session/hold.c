#include "session/hold.h"

#include "books/events.h"
#include "client/client.h"
#include "client/job_update.h"

#include <slurm/slurm_errno.h>

#define MARK "tenancy:held="
#define WAS ",was="

enum {
    ANSWER_SECONDS = 120,
};

enum hold {
    FREE,
    BY_USER,
    BY_ADMIN
};
static const char *const holds[] = {"free", "user", "admin"};

static enum hold hold_now(const slurm_job_info_t *job)
{
    if (job->priority)
        return FREE;
    return job->state_reason == WAIT_HELD_USER ? BY_USER : BY_ADMIN;
}

/* The hold that the job would have but for us. */
static enum hold hold_beneath(const slurm_job_info_t *job)
{
    const char *mark = job->admin_comment ? strstr(job->admin_comment, MARK) : NULL;
    const char *was = mark && hold_now(job) == BY_ADMIN ? strstr(mark, WAS) : NULL;

    for (size_t i = 0; was && i < COUNT_OF(holds); i++)
        if (strncmp(was + strlen(WAS), holds[i], strlen(holds[i])) == 0)
            return (enum hold)i;
    return hold_now(job);
}

static json_t *without_mark(const char *comment, const char *cause)
{
    const char *start = textf(MARK "%s,", cause);
    const char *mark = strstr(comment, start);
    const char *end = mark ? strchr(mark, ']') : NULL;

    if (!end)
        return say("%s", comment);
    return say("%.*s%s", (int)(mark - comment) - (mark > comment), comment, end + 1);
}

static json_t *with_mark(const char *comment, const char *cause, enum hold was, const char *why)
{
    return say("%s%s" MARK "%s" WAS "%s[%.*s]", comment, *comment ? " " : "", cause, holds[was],
               (int)strcspn(why, "]\n"), why);
}

static bool set_hold(const slurm_job_info_t *job, enum hold hold, const json_t *comment)
{
    job_desc_msg_t change;

    job_update_init(&change, job->job_id);
    change.admin_comment = (char *)json_string_value(comment);
    if (hold != hold_now(job))
        change.priority = hold == FREE ? INFINITE : 0;
    change.alloc_sid = hold == BY_USER ? ALLOC_SID_USER_HOLD : NO_VAL;
    return slurm_update_job(&change) == SLURM_SUCCESS || errno == ESLURM_JOB_FINISHED ||
           errno == ESLURM_INVALID_JOB_ID || errno == ESLURM_ALREADY_DONE;
}

/* Appends to `done` what its owner would notice. */
static bool update_job(const slurm_job_info_t *job, const struct hold_cause *cause, json_t *done)
{
    const char *comment = job->admin_comment ? job->admin_comment : "";
    bool pending = (job->job_state & JOB_STATE_BASE) == JOB_PENDING;
    const char *why = pending ? cause->why(job, cause->context) : NULL;
    json_auto_t *rest = without_mark(comment, cause->name);
    bool marked = json_string_length(rest) < strlen(comment);

    if (why ? marked && hold_now(job) == BY_ADMIN : !marked)
        return true;
    json_auto_t *wanted =
        why ? with_mark(json_string_value(rest), cause->name, hold_beneath(job), why)
            : json_incref(rest);
    bool stays_held = pending && strstr(json_string_value(wanted), MARK);
    if (!set_hold(job, stays_held ? BY_ADMIN : hold_beneath(job), wanted))
        return false;
    if (pending && (why || !stays_held))
        append(done, pack("{sI so so so}", "job", (json_int_t)job->job_id, "account",
                          render_text(job->account), "user", render_text(job->user_name), "why",
                          render_text(why)));
    return true;
}

/* It runs in a process of its own. One job that Slurm will not change does not stop the others. */
static json_t *update_jobs(const void *cause, struct tenancy_cause *why)
{
    job_info_msg_t *jobs = NULL;

    if (slurm_load_jobs(0, &jobs, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS) {
        snprintf(why->text, sizeof(why->text), "%s", slurm_strerror(errno));
        return NULL;
    }
    json_t *answer = pack("{s[]}", "done");
    EACH_OF (job, jobs->job_array, jobs->record_count)
        if ((job->job_state & JOB_STATE_BASE) <= JOB_SUSPENDED &&
            !update_job(job, cause, array_in(answer, "done")))
            put(answer, "trouble", say("job %u: %s", job->job_id, slurm_strerror(errno)));
    return answer;
}

static json_t *change_of(const struct session *session, const json_t *done)
{
    const char *name = text_at(done, "account"), *why = text_at(done, "why");
    const struct tenancy_account *account =
        session->policy && name ? tenancy_map_find(&session->policy->accounts, name) : NULL;
    struct event_subject subject = {session->cluster,
                                    account ? account->tenant->account.name : NULL, name,
                                    text_at(done, "user")};
    json_int_t id = number_at(done, "job");
    json_t *change =
        event_new(why ? "job.hold" : "job.release", subject,
                  why ? say("hold job %lld: %s", id, why) : say("release job %lld", id),
                  pack("{sI}", "job", id));

    put(change, "status", json_string("done"));
    return change;
}

bool holds_update(struct session *session, const struct hold_cause *cause, json_t *changes)
{
    struct tenancy_cause why;
    json_auto_t *answer = tenancy_client_ask(update_jobs, cause, ANSWER_SECONDS, &why);

    EACH_ITEM (done, json_object_get(answer, "done")) {
        append(changes, change_of(session, done));
    }
    return (answer && !text_at(answer, "trouble")) ||
           fail("cannot hold or release waiting jobs: %s",
                answer ? text_at(answer, "trouble") : why.text);
}

json_t *hold_reason(const char *comment)
{
    const char *mark = comment ? strstr(comment, MARK) : NULL;
    const char *why = mark ? strchr(mark, '[') : NULL;

    return why ? say("%.*s", (int)strcspn(why + 1, "]"), why + 1) : NULL;
}
