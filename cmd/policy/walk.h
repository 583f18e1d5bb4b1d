/* What a policy makes use of. Each calls `test` until it returns true, and says whether
 * it did. */
#ifndef STENANT_POLICY_WALK_H
#define STENANT_POLICY_WALK_H

#include "model/policy.h"
#include "util/util.h"

typedef bool limits_test(const struct tenancy_limits *limits, const void *context);
bool any_limits_of(const struct tenancy_tenant *tenant, limits_test *test, const void *context);
bool any_limits(const struct tenancy_policy *policy, limits_test *test, const void *context);
typedef bool amount_test(const struct tenancy_amount *amount, const void *context);
/* The quotas of a tenant and its projects. */
bool any_quota_of(const struct tenancy_tenant *tenant, amount_test *test, const void *context);
/* The per_user amounts that may hold for a tenant's members. */
bool any_per_user_of(const struct tenancy_policy *policy, const struct tenancy_tenant *tenant,
                     amount_test *test, const void *context);
/* Every amount of per_job, per_user, a quota or a spec. */
bool any_amount(const struct tenancy_policy *policy, amount_test *test, const void *context);

#endif
