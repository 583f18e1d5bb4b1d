#include "answer.h"

#include "base/words.h"
#include "refresh/counts.h"
#include "slurm/daemon/job_desc.h"
#include "slurm/exported.h"

/* An earlier plugin's text may be there. If memory runs out, the log still has ours. */
static void tell(char **message, const char *line)
{
    if (message && line)
        job_desc_append(message, "\n", line);
}

int answer(const struct tenancy_policy *policy, struct tenancy_verdict *verdict,
           const struct tenancy_user *user, const char *what, char **message)
{
    struct tenancy_arena *arena = &verdict->arena;

    if (what)
        counts_add(verdict);
    for (const struct tenancy_message *said = verdict->messages; said; said = said->next) {
        bool refusal = said->tone == TENANCY_REFUSAL;
        tell(message,
             tenancy_arena_printf(arena, "tenancy: %s%s", refusal ? "" : "warning: ", said->text));
        /* slurmrestd, scrontab and the scontrol of 22.05 lose the text. */
        if (what)
            slurm_info("tenancy: %s %s of %s (uid %u), by %s: %s",
                       refusal ? "refused" : "warned of", what,
                       tenancy_say_text(user->name ? user->name : "a user").text, user->uid,
                       said->rule, said->text);
    }
    if (verdict->admitted)
        return SLURM_SUCCESS;

    if (policy)
        tell(message, tenancy_arena_printf(arena, "tenancy: See your limits with 'stenant me'.%s%s",
                                           policy->contact ? " Help: " : "",
                                           policy->contact ? policy->contact : ""));
    return ESLURM_ACCOUNTING_POLICY;
}
