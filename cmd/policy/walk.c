#include "policy/lookup.h"

static bool any_role(const struct tenancy_roles *roles, limits_test *test, const void *context)
{
    EACH (role, roles)
        if (test(&role->limits, context))
            return true;
    return false;
}

bool any_limits_of(const struct tenancy_tenant *tenant, limits_test *test, const void *context)
{
    EACH_OF (member, tenant->members, tenant->member_count)
        if (test(&member->limits, context))
            return true;
    EACH_OF (partition, tenant->partitions, tenant->partition_count)
        if (test(&partition->limits, context) || any_role(&partition->roles, test, context))
            return true;
    return test(&tenant->limits, context) || any_role(&tenant->roles, test, context);
}

bool any_limits(const struct tenancy_policy *policy, limits_test *test, const void *context)
{
    EACH_TENANT (tenant, policy)
        if (any_limits_of(tenant, test, context))
            return true;
    EACH_OF (qos, policy->qos, policy->qos_count)
        if (test(&qos->limits, context))
            return true;
    return test(&policy->defaults, context);
}

struct search {
    amount_test *test;
    const void *context;
};

static bool among(const struct tenancy_amounts *amounts, const struct search *search)
{
    EACH (amount, amounts)
        if (amount->value != TENANCY_UNLIMITED && search->test(amount, search->context))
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

    EACH_PROJECT (project, tenant)
        if (among(&project->quota, &search))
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

    EACH_TENANT (tenant, policy)
        if (any_quota_of(tenant, test, context))
            return true;
    EACH_OF (spec, policy->specs, policy->spec_count)
        if (spec->enabled && among(&spec->resources, &search))
            return true;
    return any_limits(policy, in_either, &search);
}
