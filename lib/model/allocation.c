#include "model/allocation.h"

#include "model/limits.h"

#include <string.h>
#include <strings.h>

enum {
    DEFAULT_BOOST = 10,
};

#define NAME(id, name, ...) name,
const char *const tenancy_allocation_kinds[] = {ALLOCATION_KINDS(NAME, NAME) NULL};

#define METERED(id, name, key_ending, months, traits, text) {key_ending, months, traits},
#define FREE(id, name, traits, text) {NULL, 0, traits},
const struct tenancy_allocation_rules tenancy_allocation_rules[] = {
    ALLOCATION_KINDS(METERED, FREE){0}};

const struct tenancy_unit_names tenancy_units[] = {
    [TENANCY_SU] = {"su", "SU", "billing"},
    [TENANCY_GPU_HOURS] = {"gpu_hours", "GPU hours", "gres/gpu"},
};

enum tenancy_unit tenancy_unit_named(const char *key)
{
    return key && strcmp(key, tenancy_units[TENANCY_GPU_HOURS].key) == 0 ? TENANCY_GPU_HOURS
                                                                         : TENANCY_SU;
}

enum tenancy_unit tenancy_account_unit(const struct tenancy_account *account)
{
    return account->allocation->amounts[account->allocation->kind].unit;
}

bool tenancy_account_metered(const struct tenancy_account *account)
{
    return account->allocation && tenancy_allocation_rules[account->allocation->kind].key_ending;
}

bool tenancy_account_spends(const struct tenancy_account *account, enum tenancy_unit unit)
{
    const struct tenancy_allocation *allocation = account->allocation;

    return tenancy_account_metered(account) &&
           (tenancy_account_unit(account) == unit ||
            (allocation->per_member.key && allocation->per_member.unit == unit));
}

bool tenancy_account_is_high(const struct tenancy_account *account)
{
    return account->allocation && account->allocation->high == account;
}

const struct tenancy_cluster *tenancy_cluster_find(const struct tenancy_policy *policy,
                                                   const char *name)
{
    EACH_OF (cluster, policy->clusters, policy->cluster_count)
        if (strcasecmp(cluster->name, name) == 0)
            return cluster;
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

const struct tenancy_names *tenancy_allocation_partitions(const struct tenancy_account *account)
{
    if (!account || !account->allocation)
        return NULL;
    const struct tenancy_allocation_type *type = account->allocation->type;
    if (tenancy_account_is_high(account) && type->high_priority.partitions.place.line)
        return &type->high_priority.partitions;
    return type->partitions.place.line ? &type->partitions : NULL;
}

const struct tenancy_names *tenancy_allocation_qos(const struct tenancy_account *account)
{
    if (!account || !account->allocation || !account->allocation->type->qos.place.line)
        return NULL;
    return &account->allocation->type->qos;
}

uint64_t tenancy_allocation_boost(const struct tenancy_account *account)
{
    if (!account || !tenancy_account_is_high(account))
        return 0;
    const struct tenancy_number *boost = &account->allocation->type->high_priority.boost;
    return boost->place.line ? boost->value : DEFAULT_BOOST;
}
