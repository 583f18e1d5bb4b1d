#include "model/ending.h"

#include "base/text.h"

const char *tenancy_say_ending(struct tenancy_arena *arena, const struct tenancy_ending *ending)
{
    if (ending->kind == ENDING_OF_MEMBER)
        return tenancy_arena_printf(arena, "the membership of %s in %s", ending->member,
                                    ending->tenant);
    return tenancy_arena_printf(
        arena, ending->kind == ENDING_OF_RULE ? "rule %s" : "the change of %s", ending->what);
}

const struct tenancy_ending *tenancy_membership_ended(const struct tenancy_policy *policy,
                                                      const char *tenant, const char *user)
{
    EACH_ENDING (ending, policy)
        if (ending->kind == ENDING_OF_MEMBER && ending->until.time <= policy->at &&
            same_text(ending->member, user) && (!tenant || same_text(ending->tenant, tenant)))
            return ending;
    return NULL;
}
