#include "model/resources.h"
#include "policy/lookup.h"

static void add_block(limits_list *list, const struct tenancy_limits *limits)
{
    if (limits->first)
        PUSH(list, *limits);
}

static void add_tenant(limits_list *list, const struct tenancy_tenant *tenant)
{
    EACH_OF (member, tenant->members, tenant->member_count)
        add_block(list, &member->limits);
    EACH_OF (partition, tenant->partitions, tenant->partition_count) {
        add_block(list, &partition->limits);
        EACH (role, &partition->roles)
            add_block(list, &role->limits);
    }
    add_block(list, &tenant->limits);
    EACH (role, &tenant->roles)
        add_block(list, &role->limits);
}

limits_list limits_in(const struct tenancy_policy *policy, const struct tenancy_tenant *only)
{
    limits_list list = {0};

    EACH_OF (tenant, only ? only : policy->tenants, only ? 1 : policy->tenant_count)
        add_tenant(&list, tenant);
    EACH_OF (qos, policy->qos, only ? 0 : policy->qos_count)
        add_block(&list, &qos->limits);
    if (!only)
        add_block(&list, &policy->defaults);
    return list;
}

static void add_amounts(struct tenancy_amounts *all, const struct tenancy_amounts *amounts)
{
    EACH (amount, amounts)
        if (amount->value != TENANCY_UNLIMITED)
            PUSH(all, *amount);
}

struct tenancy_amounts amounts_in(const struct tenancy_policy *policy,
                                  const struct tenancy_tenant *only, unsigned sorts)
{
    limits_list blocks = limits_in(policy, only);
    struct tenancy_amounts all = {0};

    EACH_OF (tenant, only ? only : policy->tenants,
             !(sorts & OF_QUOTAS) ? 0
             : only               ? 1
                                  : policy->tenant_count) {
        EACH_PROJECT (project, tenant)
            add_amounts(&all, &project->quota);
        add_amounts(&all, &tenant->account.quota);
    }
    EACH_OF (spec, policy->specs, sorts & OF_JOBS ? policy->spec_count : 0)
        if (spec->enabled)
            add_amounts(&all, &spec->resources);
    EACH_OF (qos, policy->qos, only ? 0 : policy->qos_count)
        add_amounts(&all, &qos->per_user);
    if (only && only->department)
        add_block(&blocks, &only->department->handed_down);
    if (only)
        add_block(&blocks, &policy->defaults);
    EACH (limits, &blocks) {
        if (sorts & OF_JOBS)
            add_amounts(&all, tenancy_limits_amounts(limits, LIMIT_PER_JOB));
        add_amounts(&all, tenancy_limits_amounts(limits, LIMIT_PER_USER));
    }
    return all;
}
