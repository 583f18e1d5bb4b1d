#include "hooks.h"

#include "base/words.h"
#include "model/member.h"
#include "refresh/counts.h"
#include "slurm/daemon/job_desc.h"
#include "slurm/exported.h"

void caller_begin(struct caller *caller)
{
    caller->snapshot = snapshot_acquire();
    caller->user = (struct tenancy_user){0};
    tenancy_verdict_init(&caller->verdict, false);
    caller->verdict.admitted = true;
}

void caller_refuse(struct caller *caller, const char *reason)
{
    if (reason)
        tenancy_verdict_refuse_always(&caller->verdict, "plugin", NULL, "%s", reason);
}

bool caller_identify(struct caller *caller, uint32_t uid, uint32_t gid)
{
    const struct snapshot *snapshot = caller->snapshot;
    struct tenancy_arena *arena = &caller->verdict.arena;

    caller->user.uid = uid;
    if (!snapshot->policy || (!snapshot->facts && !snapshot->policy->warn_only)) {
        if (uid != 0)
            caller_refuse(caller, snapshot->trouble ? snapshot->trouble : "no policy is in force.");
        return false;
    }

    bool known = snapshot_user(snapshot, uid, gid, arena, &caller->user);
    caller->user.accounting = associations_open(&caller->associations, uid, arena);
    /* Someone half known must not pass for an outsider or a guest. */
    if (known || snapshot->policy->warn_only ||
        (caller->user.name && tenancy_member_next(snapshot->policy, &caller->user, NULL)))
        return true;
    if (uid != 0)
        caller_refuse(caller, "the controller is still looking up your user and groups; try again "
                              "in a few seconds.");
    return false;
}

/* An earlier plugin's text may be there. If memory runs out, the log still has ours. */
static void tell(char **message, const char *line)
{
    if (message && line)
        job_desc_append(message, "\n", line);
}

int caller_end(struct caller *caller, const char *what, char **message)
{
    const struct tenancy_policy *policy = caller->snapshot->policy;
    const struct tenancy_user *user = &caller->user;
    struct tenancy_verdict *verdict = &caller->verdict;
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
    if (!verdict->admitted && policy)
        tell(message, tenancy_arena_printf(arena, "tenancy: See your limits with 'stenant me'.%s%s",
                                           policy->contact ? " Help: " : "",
                                           policy->contact ? policy->contact : ""));
    tenancy_arena_free(arena);
    snapshot_release(caller->snapshot);
    return verdict->admitted ? SLURM_SUCCESS : ESLURM_ACCOUNTING_POLICY;
}
