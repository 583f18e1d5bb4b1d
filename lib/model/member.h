/* Who belongs where. */
#ifndef TENANCY_MODEL_MEMBER_H
#define TENANCY_MODEL_MEMBER_H

#include "model/facts.h"
#include "model/policy.h"

/* For a member by group whom Slurm does not know yet: the user, the group and the account. */
#define TENANCY_NEWCOMER                                                                           \
    "%s is new in group %s, and can use account %s within a minute. If it takes longer, the "      \
    "policy is not applied yet: an administrator must run 'stenant apply'."

bool tenancy_user_in_group(const struct tenancy_user *user, const char *group);

/* Is the user among these users and @groups? */
bool tenancy_user_listed(const struct tenancy_user *user, const struct tenancy_names *names);

/* The entry that makes the user a member: their own, else that of their first listed group. */
const struct tenancy_member *tenancy_member_find(const struct tenancy_policy *policy,
                                                 const struct tenancy_tenant *tenant,
                                                 const struct tenancy_user *user);

/* That entry in the first of the user's tenants after `after`, or from the start with NULL. */
const struct tenancy_member *tenancy_member_next(const struct tenancy_policy *policy,
                                                 const struct tenancy_user *user,
                                                 const struct tenancy_tenant *after);

/* May a member of its tenant charge jobs to this account? */
bool tenancy_account_open_to(const struct tenancy_account *account,
                             const struct tenancy_user *user);

/* Where a member's jobs go in this tenant when they name no project. NULL: nowhere. */
const struct tenancy_account *tenancy_account_default(const struct tenancy_tenant *tenant,
                                                      const struct tenancy_user *user);

/* Where one of the policy's `users` or `groups` is first named. */
const struct tenancy_place *tenancy_first_mention(const struct tenancy_policy *policy,
                                                  const char *name, bool is_group);

#endif
