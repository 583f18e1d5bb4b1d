/* What can be said of allocations and clusters only once the whole policy is read. */
#include "load/keys/allocations.h"
#include "model/allocation.h"
#include "model/limits.h"

#include <string.h>

static void check_keys(struct tenancy_reader *reader, const struct tenancy_account *project)
{
    const struct tenancy_allocation *allocation = project->allocation;
    const struct {
        const char *name;
        const struct tenancy_place *place;
        enum tenancy_allocation_kind kind;
        bool required;
    } keys[] = {
        {"su_per_quarter", &allocation->su_per_quarter.place, TENANCY_COOP, true},
        {"su", &allocation->su.place, TENANCY_GRANT, true},
        {"starts", &allocation->starts.place, TENANCY_GRANT, false},
        {"lasts", &allocation->lasts.place, TENANCY_GRANT, false},
    };
    static const struct tenancy_resource nodes = {.kind = TENANCY_NODES};

    if (allocation->kind == TENANCY_NO_ALLOCATION && allocation->place.line)
        return; /* a faulty `allocation`, already reported */
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *kind = tenancy_allocation_kinds[keys[i].kind];
        if (keys[i].place->line && keys[i].kind != allocation->kind)
            tenancy_fault(reader, keys[i].place, "%s belongs to a project with 'allocation: %s'",
                          keys[i].name, kind);
        if (!keys[i].place->line && keys[i].kind == allocation->kind && keys[i].required)
            tenancy_fault(reader, &allocation->place, "a %s needs %s", kind, keys[i].name);
    }
    if (allocation->kind == TENANCY_CONDO && !tenancy_amounts_find(&project->quota, &nodes))
        tenancy_notes_warn(reader->notes, &allocation->place,
                           "condo %s may use any number of nodes; give it 'quota: {nodes: N}'",
                           project->name);
}

static void check_cluster(struct tenancy_reader *reader, const struct tenancy_account *project)
{
    const struct tenancy_policy *policy = reader->policy;
    const struct tenancy_allocation *allocation = project->allocation;
    size_t count = 0;

    for (size_t i = 0; i < policy->cluster_count; i++)
        count += tenancy_account_on_cluster(policy, project, policy->clusters[i].name);
    if (allocation->cluster && count == 0)
        tenancy_fault(reader, &allocation->cluster_place, "tenant %s is not on cluster %s",
                      project->tenant->account.name, allocation->cluster);
    if (count > 1 && !allocation->cluster_place.line && tenancy_account_metered(project))
        tenancy_fault(reader, &allocation->place,
                      "project %s must name its cluster: a balance can be spent on only one",
                      project->name);
}

static void add_high_account(struct tenancy_reader *reader, const struct tenancy_account *project)
{
    struct tenancy_account *high = tenancy_arena_alloc(reader->arena, 1, sizeof(*high));
    char *name = tenancy_arena_printf(reader->arena, "%s" TENANCY_HIGH_SUFFIX, project->name);
    void **slot = name ? tenancy_map_insert(&reader->policy->accounts, reader->arena, name) : NULL;

    if (!high || !slot)
        return;
    if (*slot) {
        tenancy_fault(reader, &((const struct tenancy_account *)*slot)->place,
                      "the name '%s' is taken by the high-priority account of coop %s", name,
                      project->name);
        return;
    }
    *high = *project;
    high->name = name;
    high->is_default = false;
    *slot = high;
    project->allocation->high = high;
}

static void finish_project(struct tenancy_reader *reader, const struct tenancy_account *project)
{
    static const struct tenancy_allocation_type unrestricted;
    const struct tenancy_allocation_types *types = reader->policy->allocation_types;
    struct tenancy_allocation *allocation = project->allocation;

    check_keys(reader, project);
    check_cluster(reader, project);
    allocation->project = project;
    allocation->type = types && allocation->kind != TENANCY_NO_ALLOCATION
                           ? &types->of[allocation->kind]
                           : &unrestricted;
    if (!allocation->lasts.place.line)
        allocation->lasts = allocation->type->lasts;
    if (!allocation->lasts.place.line)
        allocation->lasts.months = 12;
    if (allocation->kind == TENANCY_COOP)
        add_high_account(reader, project);
}

static void check_owner(struct tenancy_reader *reader, const struct tenancy_cluster *cluster)
{
    const struct tenancy_policy *policy = reader->policy;
    const struct tenancy_account *owner = tenancy_map_find(&policy->accounts, cluster->owner);

    if (!owner || !owner->tenant || owner != &owner->tenant->account) {
        tenancy_fault(reader, &cluster->place, "the owner of cluster %s, '%s', is not a tenant",
                      cluster->name, cluster->owner);
        return;
    }
    for (size_t i = 0; i < policy->tenant_count; i++) {
        const struct tenancy_tenant *tenant = &policy->tenants[i];
        if (tenant != owner->tenant && tenancy_names_have(&tenant->clusters, cluster->name))
            tenancy_fault(reader, &tenant->clusters.place, "cluster %s belongs to tenant %s alone",
                          cluster->name, cluster->owner);
    }
}

void allocations_finish(struct tenancy_reader *reader)
{
    const struct tenancy_policy *policy = reader->policy;

    for (size_t i = 0; i < policy->cluster_count; i++)
        if (policy->clusters[i].owner)
            check_owner(reader, &policy->clusters[i]);
    for (size_t i = 0; i < policy->tenant_count; i++) {
        const struct tenancy_tenant *tenant = &policy->tenants[i];
        for (size_t j = 0; tenant->account.name && j < tenant->project_count; j++)
            if (tenant->projects[j].name && tenant->projects[j].allocation)
                finish_project(reader, &tenant->projects[j]);
    }
}
