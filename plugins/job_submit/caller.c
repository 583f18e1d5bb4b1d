#include "caller.h"

#include "answer.h"
#include "model/member.h"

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

int caller_end(struct caller *caller, const char *what, char **message)
{
    int code = answer(caller->snapshot->policy, &caller->verdict, &caller->user, what, message);

    tenancy_arena_free(&caller->verdict.arena);
    snapshot_release(caller->snapshot);
    return code;
}
