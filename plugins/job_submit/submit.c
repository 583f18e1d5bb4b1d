#include "hooks.h"

#include "admit/admit.h"
#include "base/list.h"
#include "base/text.h"
#include "model/lending.h"
#include "model/limits.h"
#include "model/question.h"
#include "refresh/visitors.h"
#include "slurm/daemon/job_desc.h"
#include "slurm/identity.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_NAME = 128,
};

static char *add_field(char *end, const char *key, const char *value)
{
    return value ? mempcpy(stpcpy(end, key), value, strnlen(value, MAX_NAME)) : end;
}

/* For a value of any length, with semicolons in place of its commas. */
static bool add_list(job_desc_msg_t *job, struct tenancy_arena *arena, const char *key,
                     const char *value)
{
    char *field = value ? tenancy_arena_printf(arena, "%s=%s", key, value) : NULL;

    for (char *at = field; at && (at = strchr(at, ','));)
        *at = ';';
    return !value || (field && job_desc_append(&job->admin_comment, ",", field));
}

/* Slurm's notice of a preemption reaches only a job's steps. A script that waits for it gets it
 * too; any other would only be ended by it. */
static void pass_notice_to_script(job_desc_msg_t *job)
{
    for (const char *at = job->warn_signal ? NULL : job->script;
         at && (at = strstr(at, "trap "));) {
        size_t length = strcspn(at, "\n");
        if (memmem(at, length, "TERM", strlen("TERM"))) {
            job->warn_signal = SIGTERM;
            job->warn_flags = KILL_FULL_JOB;
            job->warn_time = 0;
            return;
        }
        at += length;
    }
}

/* Stored with the job for ever: see job_submit_tenancy(8) for the form. */
static bool stamp(job_desc_msg_t *job, struct tenancy_verdict *verdict)
{
    char text[4 * MAX_NAME];
    char priority[] = {(char)('0' + verdict->priority), '\0'};
    char *end = stpcpy(text, "tenancy:v=1");

    end = add_field(end, ",role=", verdict->role ? verdict->role->name : NULL);
    end = add_field(end, ",kind=", verdict->job.kind == TENANCY_BATCH ? "batch" : "interactive");
    end = add_field(end, ",spec=", verdict->spec ? verdict->spec->name : NULL);
    end = add_field(end, ",priority=", priority);
    if (verdict->route.borrows && job->warn_signal)
        end += snprintf(end, sizeof(",signal=65535/65535"), ",signal=%u/%u", job->warn_signal,
                        job->warn_flags);
    *add_field(end, ",volumes=", verdict->plan ? "yes" : NULL) = '\0';
    return job_desc_append(&job->admin_comment, " ", text) &&
           add_list(job, &verdict->arena, "tags", verdict->tags) &&
           add_list(job, &verdict->arena, "off", verdict->kept_off);
}

/* An earlier plugin may have given a site factor of its own. */
static void raise_priority(job_desc_msg_t *job, uint64_t by)
{
    uint64_t factor = job->site_factor == NO_VAL ? NICE_OFFSET : job->site_factor;

    if (by)
        job->site_factor = (uint32_t)amount_min(amount_plus(factor, by), NO_VAL - 3);
}

static const char *write_job(job_desc_msg_t *job, const struct tenancy_request *asked,
                             struct caller *caller)
{
    struct tenancy_verdict *verdict = &caller->verdict;
    const char *failure = spank_env_attach(job, verdict, caller->snapshot->key);

    if (!failure)
        failure = spank_env_note(job, &verdict->job);
    if (verdict->route.borrows && caller->snapshot->policy->lending->notice_seconds.value)
        pass_notice_to_script(job);
    if (!failure && !stamp(job, verdict))
        failure = JOB_DESC_NO_MEMORY;
    raise_priority(job, verdict->site_factor);
    verdict->job.partition = text_or(verdict->route.partitions, verdict->job.partition);
    verdict->job.licenses = text_or(verdict->route.licenses, verdict->job.licenses);
    return failure ? failure : job_desc_write(job, asked, &verdict->job);
}

static void judge(job_desc_msg_t *job, struct caller *caller)
{
    struct tenancy_verdict *verdict = &caller->verdict;
    const struct tenancy_amounts *earlier = NULL;
    uint32_t offset = job->het_job_offset;
    struct tenancy_request asked;

    tenancy_request_init(&asked, &caller->user, job->script ? TENANCY_BATCH : TENANCY_INTERACTIVE);
    job_desc_read(job, &asked);
    spank_env_read(job, &asked);
    asked.heterogeneous = offset != NO_VAL;
    if (asked.heterogeneous && offset > 0 && !(earlier = components_recall(offset, &asked.kind))) {
        caller_refuse(caller, "this component cannot be judged without those before it.");
        return;
    }

    tenancy_admit(caller->snapshot->policy, caller->snapshot->facts, &asked, earlier, verdict);
    if (verdict->admitted)
        caller_refuse(caller, write_job(job, &asked, caller));
    if (asked.heterogeneous)
        components_remember(offset, asked.kind, verdict->admitted ? &verdict->held : NULL);
}

/* An allocation can be used whatever its command is, so only a refused one goes unrecorded. */
static bool is_question(const job_desc_msg_t *job, bool admitted)
{
    if (job->script)
        return job->het_job_offset == NO_VAL && strcmp(job->script, TENANCY_QUESTION_SCRIPT) == 0;
    return !admitted && job->argc && job->argv && job->argv[0] &&
           strcmp(job->argv[0], TENANCY_QUESTION_COMMAND) == 0;
}

/* A directory service may have a member's groups from before they joined. */
static void reconsider(struct caller *caller)
{
    struct tenancy_verdict *verdict = &caller->verdict;
    const struct tenancy_message *said = verdict->messages;

    while (said && !list_has("members,outsiders,projects", span_of(said->rule)))
        said = said->next;
    if (said && snapshot_doubt(caller->snapshot, caller->user.uid) && !verdict->admitted)
        caller_refuse(caller, "if you have just joined a group, try again in a minute.");
}

static int answer_knock(const job_desc_msg_t *job, struct caller *caller)
{
    caller_identify(caller, job->user_id, job->group_id);
    snapshot_doubt(caller->snapshot, job->user_id);
    caller->verdict.admitted = false;
    return caller_end(caller, NULL, NULL);
}

int submit(job_desc_msg_t *job, char **message)
{
    struct caller caller;
    struct visitor sender;

    caller_begin(&caller);
    if (identity_of(job, &sender))
        visitors_vouch(&sender);
    if (job->script && strcmp(job->script, TENANCY_KNOCK_SCRIPT) == 0)
        return answer_knock(job, &caller);
    caller_refuse(&caller, spank_env_clean(job));
    if (caller_identify(&caller, job->user_id, job->group_id) && caller.verdict.admitted) {
        judge(job, &caller);
        reconsider(&caller);
    }
    return caller_end(&caller, is_question(job, caller.verdict.admitted) ? NULL : "job", message);
}
