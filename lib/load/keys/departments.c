/* The tree of tenants, and what each inherits from the departments above it. */
#include "load/keys/sections.h"

#include "model/limits.h"
#include "model/resources.h"

/* Gives each tenant its `department`, unless that would close a circle. */
static void link_tenants(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    const struct tenancy_policy *policy = reader->policy;
    /* For each tenant, the walk upward that first came by. */
    size_t *walk = tenancy_arena_alloc(reader->scratch, policy->tenant_count, sizeof(*walk));

    for (size_t i = 0; walk && i < policy->tenant_count; i++) {
        for (size_t at = i; !walk[at];) {
            struct tenancy_tenant *tenant = &policy->tenants[at];
            const struct tenancy_yaml *written =
                tenancy_yaml_find(&node->pairs[at].value, "parent");
            const struct tenancy_account *parent =
                tenant->parent ? tenancy_map_find(&policy->accounts, tenant->parent) : NULL;

            walk[at] = i + 1;
            if (!parent || !written)
                break;
            if (parent != &parent->tenant->account) {
                tenancy_fault(reader, &written->place, "'%s' is a project, and cannot be a parent",
                              parent->name);
                break;
            }
            at = (size_t)(parent->tenant - policy->tenants);
            if (walk[at] == i + 1) {
                tenancy_fault(reader, &written->place, "parent '%s' puts this tenant below itself",
                              parent->name);
                break;
            }
            tenant->department = parent->tenant;
            policy->tenants[at].is_department = true;
        }
    }
}

static struct tenancy_amounts merged(struct tenancy_arena *arena, const struct tenancy_amounts *own,
                                     const struct tenancy_amounts *above)
{
    struct tenancy_amounts all = {
        tenancy_arena_alloc(arena, own->count + above->count, sizeof(*all.items)), 0};

    if (!all.items)
        return all;
    EACH (amount, own)
        all.items[all.count++] = *amount;
    EACH (amount, above)
        if (!tenancy_amounts_find(own, &amount->resource))
            all.items[all.count++] = *amount;
    return all;
}

static void hand_down(struct tenancy_arena *arena, struct tenancy_tenant *tenant,
                      const struct tenancy_limits *above)
{
    for (enum tenancy_limit id = 0; id < TENANCY_LIMITS; id++) {
        const struct tenancy_setting *own = tenancy_limits_find(&tenant->limits, id);
        const struct tenancy_setting *inherited = tenancy_limits_find(above, id);
        struct tenancy_setting *setting =
            own || inherited ? tenancy_arena_alloc(arena, 1, sizeof(*setting)) : NULL;

        if (!setting)
            continue;
        *setting = own ? *own : *inherited;
        if (own && inherited && limit_has_amounts(id))
            setting->amounts = merged(arena, &own->amounts, &inherited->amounts);
        setting->next = tenant->handed_down.first;
        tenant->handed_down.first = setting;
    }
}

/* Its department has had its turn. */
static void inherit(struct tenancy_arena *arena, struct tenancy_tenant *tenant)
{
    static const struct tenancy_tenant nobody;
    const struct tenancy_tenant *above = tenant->department ? tenant->department : &nobody;

    tenant->depth = above->depth + 1;
    tenant->suspended_by =
        tenant->suspended || tenant->account.retired ? tenant : above->suspended_by;
    if (!tenant->partitions_place.line) {
        tenant->partitions = above->partitions;
        tenant->partition_count = above->partition_count;
        tenant->partitions_place = above->partitions_place;
    }
    if (tenant->is_department)
        hand_down(arena, tenant, &above->handed_down);
}

/* False if it lies too deep. */
static bool settle(struct tenancy_reader *reader, const struct tenancy_tenant *tenant, size_t below)
{
    struct tenancy_tenant *all = reader->policy->tenants;

    if (tenant && !tenant->depth) {
        if (below == TENANCY_MAX_LEVELS || !settle(reader, tenant->department, below + 1))
            return false;
        inherit(reader->arena, &all[tenant - all]);
    }
    return !tenant || tenant->depth <= TENANCY_MAX_LEVELS;
}

void departments_finish(struct tenancy_reader *reader, const struct tenancy_yaml *node)
{
    link_tenants(reader, node);
    EACH_OF (tenant, reader->policy->tenants, reader->policy->tenant_count) {
        if (settle(reader, tenant, 0))
            continue;
        tenancy_fault(reader, &tenant->account.place,
                      "tenant %s lies deeper than the limit of %d levels", tenant->account.name,
                      TENANCY_MAX_LEVELS);
        return;
    }
}
