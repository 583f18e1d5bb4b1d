#include "policy/walk.h"

#include "model/limits.h"

static bool any_role(const struct tenancy_roles *roles, limits_test *test, const void *context)
{
    for (size_t i = 0; i < roles->count; i++)
        if (test(&roles->items[i].limits, context))
            return true;
    return false;
}

bool any_limits_of(const struct tenancy_tenant *tenant, limits_test *test, const void *context)
{
    for (size_t i = 0; i < tenant->member_count; i++)
        if (test(&tenant->members[i].limits, context))
            return true;
    for (size_t i = 0; i < tenant->partition_count; i++)
        if (test(&tenant->partitions[i].limits, context) ||
            any_role(&tenant->partitions[i].roles, test, context))
            return true;
    return test(&tenant->limits, context) || any_role(&tenant->roles, test, context);
}

bool any_limits(const struct tenancy_policy *policy, limits_test *test, const void *context)
{
    for (size_t i = 0; i < policy->tenant_count; i++)
        if (any_limits_of(&policy->tenants[i], test, context))
            return true;
    for (size_t i = 0; i < policy->qos_count; i++)
        if (test(&policy->qos[i].limits, context))
            return true;
    return test(&policy->defaults, context);
}

struct search {
    amount_test *test;
    const void *context;
};

static bool among(const struct tenancy_amounts *amounts, const struct search *search)
{
    for (size_t i = 0; i < amounts->count; i++)
        if (amounts->items[i].value != TENANCY_UNLIMITED &&
            search->test(&amounts->items[i], search->context))
            return true;
    return false;
}

static bool in_per_user(const struct tenancy_limits *limits, const void *search)
{
    return among(tenancy_limits_amounts(limits, LIMIT_PER_USER), search);
}

static bool in_either(const struct tenancy_limits *limits, const void *search)
{
    return among(tenancy_limits_amounts(limits, LIMIT_PER_JOB), search) ||
           among(tenancy_limits_amounts(limits, LIMIT_PER_USER), search);
}

bool any_quota_of(const struct tenancy_tenant *tenant, amount_test *test, const void *context)
{
    struct search search = {test, context};

    for (size_t i = 0; i < tenant->project_count; i++)
        if (among(&tenant->projects[i].quota, &search))
            return true;
    return among(&tenant->account.quota, &search);
}

bool any_per_user_of(const struct tenancy_policy *policy, const struct tenancy_tenant *tenant,
                     amount_test *test, const void *context)
{
    struct search search = {test, context};

    return any_limits_of(tenant, in_per_user, &search) || in_per_user(&policy->defaults, &search);
}

bool any_amount(const struct tenancy_policy *policy, amount_test *test, const void *context)
{
    struct search search = {test, context};

    for (size_t i = 0; i < policy->tenant_count; i++)
        if (any_quota_of(&policy->tenants[i], test, context))
            return true;
    for (size_t i = 0; i < policy->spec_count; i++)
        if (policy->specs[i].enabled && among(&policy->specs[i].resources, &search))
            return true;
    return any_limits(policy, in_either, &search);
}
