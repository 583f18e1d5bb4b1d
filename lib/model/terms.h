/* The compiled policy: for each role, its limits in each partition, worked out once. Terms keep no
 * places, so roles with equal limits share theirs, and only a job that passes can be judged by
 * them. */
#ifndef TENANCY_MODEL_TERMS_H
#define TENANCY_MODEL_TERMS_H

#include "model/policy.h"

struct tenancy_terms {
    const char *partition;            /* NULL: any */
    const struct tenancy_terms *next; /* of the next partition that is open to the role */
    union tenancy_term_value {
        uint64_t number;                /* the tightest; TENANCY_UNSET: none */
        const char *list;               /* the names that are open, with commas; NULL: all */
        struct tenancy_amounts amounts; /* every one holds */
    } of[TENANCY_LIMITS];
};

/* Gives each role of each tenant its `terms`. It gives none to a role with a limit that is
 * JUDGED_IN_FULL, nor to those that are left when a policy would take long. */
void tenancy_policy_compile(struct tenancy_policy *policy, struct tenancy_arena *scratch);

#endif
