#include "tenancy.h"

#include "load/load.h"
#include "options/submission.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct tenancy {
    struct tenancy_policy *policy;
    struct tenancy_notes notes;
};

struct tenancy_answer {
    struct tenancy_arena arena;
    enum tenancy_result result;
    const char *account;
    const char **messages;
    size_t count;
};

tenancy_t *tenancy_open(const char *path)
{
    tenancy_t *tenancy = calloc(1, sizeof(*tenancy));

    if (!tenancy)
        return NULL;
    enum tenancy_outcome outcome =
        tenancy_policy_read(path ? path : "", &tenancy->policy, &tenancy->notes);
    if (!tenancy->notes.out_of_memory && (outcome != TENANCY_UNREADABLE || errno != ENOMEM))
        return tenancy;
    tenancy_close(tenancy);
    return NULL;
}

const char *tenancy_open_fault(const tenancy_t *tenancy, size_t index)
{
    const struct tenancy_notes *notes = &tenancy->notes;

    return index < notes->count && notes->items[index].is_fault ? notes->items[index].line : NULL;
}

void tenancy_close(tenancy_t *tenancy)
{
    if (!tenancy)
        return;
    tenancy_policy_free(tenancy->policy);
    tenancy_notes_clear(&tenancy->notes);
    free(tenancy);
}

static void keep_trouble(tenancy_answer_t *answer, const char *trouble)
{
    answer->messages = tenancy_arena_alloc(&answer->arena, 1, sizeof(char *));
    if (answer->messages)
        answer->messages[answer->count++] = tenancy_arena_strdup(&answer->arena, trouble);
}

static void keep_verdicts(tenancy_answer_t *answer, const struct tenancy_submission *submission)
{
    const struct tenancy_verdict *verdicts = submission->verdicts;
    size_t room = 1;

    EACH_OF (verdict, verdicts, submission->judged)
        for (const struct tenancy_message *said = verdict->messages; said; said = said->next)
            room++;
    answer->messages = tenancy_arena_alloc(&answer->arena, room, sizeof(char *));
    for (size_t i = 0; answer->messages && i < submission->judged; i++)
        for (const struct tenancy_message *said = verdicts[i].messages; said; said = said->next)
            answer->messages[answer->count++] = tenancy_arena_strdup(&answer->arena, said->text);
    answer->result = submission->admitted ? TENANCY_RESULT_ADMITTED : TENANCY_RESULT_REFUSED;
    if (submission->admitted)
        answer->account = tenancy_arena_strdup(&answer->arena, verdicts[0].job.account);
}

tenancy_answer_t *tenancy_judge(const tenancy_t *tenancy, const char *user,
                                const char *const *groups, const char *const *options)
{
    static const char *const no_options[] = {NULL};
    uint32_t id = user && strcmp(user, "root") == 0 ? 0 : TENANCY_NOBODY;
    struct tenancy_user who = {.name = user, .uid = id, .gid = id, .groups = groups};
    struct tenancy_command command = {.words = options ? options : no_options, .user = &who};
    struct tenancy_submission submission = {0};
    tenancy_answer_t *answer = calloc(1, sizeof(*answer));

    if (!answer)
        return NULL;
    while (groups && groups[who.group_count])
        who.group_count++;
    const char *trouble =
        tenancy->policy ? tenancy_submission_read(&submission, &command) : "the policy has faults";
    if (trouble)
        keep_trouble(answer, trouble);
    else if (tenancy_submission_judge(&submission, tenancy->policy, NULL, false))
        keep_verdicts(answer, &submission);
    bool failed = submission.arena.failed || answer->arena.failed;
    EACH_OF (verdict, submission.verdicts, submission.judged)
        failed |= verdict->arena.failed;
    tenancy_submission_clear(&submission);
    if (!failed)
        return answer;
    tenancy_answer_free(answer);
    return NULL;
}

enum tenancy_result tenancy_answer_result(const tenancy_answer_t *answer)
{
    return answer->result;
}

const char *tenancy_answer_message(const tenancy_answer_t *answer, size_t index)
{
    return index < answer->count ? answer->messages[index] : NULL;
}

const char *tenancy_answer_account(const tenancy_answer_t *answer)
{
    return answer->account;
}

void tenancy_answer_free(tenancy_answer_t *answer)
{
    if (answer)
        tenancy_arena_free(&answer->arena);
    free(answer);
}
