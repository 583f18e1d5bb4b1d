#include "allocation/allocation.h"

#include "admit/limits.h"

#include <string.h>
#include <strings.h>

const char *const tenancy_allocation_kinds[] = {"coop", "grant", "condo", NULL};

bool tenancy_account_metered(const struct tenancy_account *account)
{
    const struct tenancy_allocation *allocation = account->allocation;
    return allocation && (allocation->kind == TENANCY_COOP || allocation->kind == TENANCY_GRANT);
}

bool tenancy_account_is_high(const struct tenancy_account *account)
{
    return account->allocation && account->allocation->high == account;
}

const struct tenancy_account *tenancy_account_above(const struct tenancy_policy *policy,
                                                    const struct tenancy_account *account)
{
    const struct tenancy_tenant *tenant = account->tenant;

    if (account != &tenant->account)
        return &tenant->account;
    return tenant->parent ? tenancy_map_find(&policy->accounts, tenant->parent) : NULL;
}

const struct tenancy_cluster *tenancy_cluster_find(const struct tenancy_policy *policy,
                                                   const char *name)
{
    for (size_t i = 0; i < policy->cluster_count; i++)
        if (strcasecmp(policy->clusters[i].name, name) == 0)
            return &policy->clusters[i];
    return NULL;
}

static bool owns(const struct tenancy_cluster *cluster, const struct tenancy_tenant *tenant)
{
    return cluster->owner && strcmp(cluster->owner, tenant->account.name) == 0;
}

static bool tenant_on(const struct tenancy_policy *policy, const struct tenancy_tenant *tenant,
                      const struct tenancy_cluster *cluster)
{
    if (tenant->clusters.place.line)
        return tenancy_names_have(&tenant->clusters, cluster->name);
    if (cluster->owner)
        return owns(cluster, tenant);
    /* A tenant that has a cluster to itself stays off the shared ones, unless it lists them. */
    for (size_t i = 0; i < policy->cluster_count; i++)
        if (owns(&policy->clusters[i], tenant))
            return false;
    return true;
}

bool tenancy_account_on_cluster(const struct tenancy_policy *policy,
                                const struct tenancy_account *account, const char *cluster)
{
    if (!policy->cluster_count || !cluster)
        return true;
    const struct tenancy_cluster *entry = tenancy_cluster_find(policy, cluster);
    if (!account)
        return !entry || !entry->owner;
    if (!entry || !tenant_on(policy, account->tenant, entry))
        return false;
    const char *own = account->allocation ? account->allocation->cluster : NULL;
    return !own || strcmp(own, entry->name) == 0;
}
