/* What must hold of notes, verdicts and plans, whichever input led to them. */
#include "fuzz.h"

#include "base/path.h"
#include "plan/plan.h"

const struct tenancy_signing_key fuzz_key = {"a secret of about 32 bytes", "0123abcd"};

bool is_one_line(const char *text)
{
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            return false;
    return *text;
}

void check_notes(const struct tenancy_notes *notes)
{
    MUST(!notes->out_of_memory);
    for (size_t i = 0; i < notes->count; i++) {
        MUST(is_one_line(notes->items[i].line));
        MUST(notes->items[i].place.line && notes->items[i].place.column);
    }
}

static void check_path(const char *path)
{
    char copy[TENANCY_MAX_PATH_BYTES + 1];

    MUST(strlen(path) < sizeof(copy));
    MUST(path_tidy(memcpy(copy, path, strlen(path) + 1)));
    MUST_EQUAL(copy, path);
}

/* A node that is called ${NODE} leaves the marks as they are. */
static void check_plan(const struct tenancy_plan *plan)
{
    static char text[TENANCY_MAX_PLAN_BYTES];
    static struct record sent, received;
    struct tenancy_plan_holder holder = {plan->uid, plan->account, plan->cluster,
                                         TENANCY_JOB_ID_MARK, TENANCY_NODE_MARK};
    struct tenancy_arena arena = {0};
    const char *why = NULL;

    for (size_t i = 0; i < plan->mount_count; i++) {
        const struct tenancy_mount *mount = &plan->mounts[i];

        check_path(mount->target.text);
        MUST(!tenancy_path_protected(mount->target.text));
        for (size_t j = 0; j < i; j++)
            MUST(!tenancy_path_within(plan->mounts[j].target.text, mount->target.text));
        for (size_t j = 0; mount->type != TENANCY_NFS && j < mount->source_count; j++)
            check_path(mount->sources[j].text);
    }
    MUST(tenancy_plan_sign(plan, &fuzz_key, text) && is_one_line(text));
    const struct tenancy_plan *opened =
        tenancy_plan_open(&arena, text, &fuzz_key, 1, &holder, &why);
    MUST(opened);
    record_clear(&sent);
    record_clear(&received);
    record_plan(&sent, plan);
    record_plan(&received, opened);
    MUST_EQUAL(sent.text, received.text);
    tenancy_arena_free(&arena);
}

static void check_verdict(const struct tenancy_verdict *verdict)
{
    bool has_refusal = false;

    for (const struct tenancy_message *said = verdict->messages; said; said = said->next) {
        has_refusal |= said->tone == TENANCY_REFUSAL;
        if (!is_one_line(said->text))
            broken(__FILE__, __LINE__, "a message is one line", said->text, "");
    }
    MUST(verdict->admitted != has_refusal);
    MUST(verdict->priority >= 1 && verdict->priority <= 9);
    if (verdict->admitted && verdict->plan)
        check_plan(verdict->plan);
}

void check_job(const struct job *job)
{
    MUST(!job->lacked_memory);
    MUST(!job->trouble || is_one_line(job->trouble));
    for (size_t i = 0; i < job->submission.judged; i++)
        check_verdict(&job->submission.verdicts[i]);
    if (job->update.job.user)
        check_verdict(&job->update);
}

void judge_some(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                size_t choice, struct record *record)
{
    enum {
        STRIDE = 6
    };

    for (size_t i = choice % STRIDE; i < site()->job_count; i += STRIDE) {
        struct job job;

        job_judge(&job, policy, facts, site()->jobs[i], NULL, true);
        check_job(&job);
        if (record)
            record_job(record, &job);
        job_clear(&job);
    }
}
