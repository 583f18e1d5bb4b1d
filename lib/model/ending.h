/* What a policy has for a time only. A loaded policy is that of one moment: what has ended by then,
 * or has yet to begin, is not in it. */
#ifndef TENANCY_MODEL_ENDING_H
#define TENANCY_MODEL_ENDING_H

#include "model/policy.h"

struct tenancy_moment {
    int64_t time; /* seconds since the epoch; 0: there is none */
    struct tenancy_place place;
};

enum tenancy_ending_kind {
    ENDING_OF_MEMBER,
    ENDING_OF_RULE,
    ENDING_OF_CHANGE,
};

/* An `until`, whether or not it has passed. */
struct tenancy_ending {
    enum tenancy_ending_kind kind;
    struct tenancy_moment until;
    const char *tenant; /* NULL: it is the site's */
    const char *member; /* the user or @group whom it is about; may be NULL */
    const char *email;  /* theirs; may be NULL */
    const char *what;   /* a rule's name, or a change's path */
    const struct tenancy_ending *next;
};

#define EACH_ENDING(ending, policy)                                                                \
    for (const struct tenancy_ending *(ending) = (policy)->endings; ending;                        \
         (ending) = (ending)->next)

/* Must its files be loaded again, to have what holds at that time? */
static inline bool tenancy_policy_is_outdated(const struct tenancy_policy *policy, int64_t time)
{
    return time < policy->holds_from || (policy->holds_until && time >= policy->holds_until);
}

/* "the membership of gina in water", "rule maintenance". NULL: out of memory. */
const char *tenancy_say_ending(struct tenancy_arena *arena, const struct tenancy_ending *ending);

/* The end of the user's own entry in that tenant, or with NULL in any, if it has passed. */
const struct tenancy_ending *tenancy_membership_ended(const struct tenancy_policy *policy,
                                                      const char *tenant, const char *user);

#endif
