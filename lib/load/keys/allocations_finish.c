/* What can be said of allocations and clusters only once the whole policy is read. */
#include "base/text.h"
#include "load/keys/sections.h"
#include "model/allocation.h"
#include "model/limits.h"

/* The first kind with that trait. */
static enum tenancy_allocation_kind kind_with(enum tenancy_allocation_trait trait)
{
    enum tenancy_allocation_kind kind = 0;

    while (!(tenancy_allocation_rules[kind].traits & trait))
        kind++;
    return kind;
}

static void refuse_key(struct tenancy_reader *reader, const struct tenancy_place *place,
                       const char *key, enum tenancy_allocation_kind kind)
{
    if (place->line)
        tenancy_fault(reader, place, "%s belongs to a project with 'allocation: %s'", key,
                      tenancy_allocation_kinds[kind]);
}

static void check_budget(struct tenancy_reader *reader, const struct tenancy_account *project)
{
    const struct tenancy_allocation *allocation = project->allocation;
    const struct {
        const char *key;
        const struct tenancy_place *place;
    } keys[] = {{"per_member", &allocation->per_member.number.place},
                {"warn_at", &allocation->warn_at.place},
                {"when_spent", &allocation->borrows_when_spent.place}};

    EACH_OF (one, keys, COUNT_OF(keys))
        if (one->place->line && !tenancy_account_metered(project))
            tenancy_fault(reader, one->place,
                          "%s belongs to a project with 'allocation: grant' or coop", one->key);
    if (allocation->borrows_when_spent.value && !reader->policy->lending)
        tenancy_fault(reader, &allocation->borrows_when_spent.place,
                      "jobs can borrow only where the policy has 'lending'");
}

static void check_keys(struct tenancy_reader *reader, const struct tenancy_account *project)
{
    static const struct tenancy_resource nodes = {.kind = TENANCY_NODES};
    const struct tenancy_allocation *allocation = project->allocation;
    const struct tenancy_allocation_rules *rules = &tenancy_allocation_rules[allocation->kind];
    const char *name = tenancy_allocation_kinds[allocation->kind];

    if (!name && allocation->place.line)
        return; /* a faulty `allocation`, already reported */
    for (enum tenancy_allocation_kind kind = 0; kind < TENANCY_NO_ALLOCATION; kind++)
        if (kind != allocation->kind)
            refuse_key(reader, &allocation->amounts[kind].number.place,
                       text_or(allocation->amounts[kind].key, ""), kind);
    if (rules->key_ending && !allocation->amounts[allocation->kind].number.place.line)
        tenancy_fault(reader, &allocation->place, "a %s needs su%s or gpu_hours%s", name,
                      rules->key_ending, rules->key_ending);
    if (!rules->months)
        refuse_key(reader, &allocation->carry_over.place, "carry_over", TENANCY_COOP);
    check_budget(reader, project);
    if (!(rules->traits & HAS_TERM)) {
        refuse_key(reader, &allocation->starts.place, "starts", kind_with(HAS_TERM));
        refuse_key(reader, &allocation->lasts.place, "lasts", kind_with(HAS_TERM));
    }
    if (rules->traits & HAS_OWN_NODES && !tenancy_amounts_find(&project->quota, &nodes))
        tenancy_notes_warn(reader->notes, &allocation->place,
                           "%s %s may use any number of nodes; give it 'quota: {nodes: N}'", name,
                           project->name);
}

static void check_cluster(struct tenancy_reader *reader, const struct tenancy_account *project)
{
    const struct tenancy_policy *policy = reader->policy;
    const struct tenancy_allocation *allocation = project->allocation;
    size_t count = 0;

    EACH_OF (cluster, policy->clusters, policy->cluster_count)
        count += tenancy_account_on_cluster(policy, project, cluster->name);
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
    const struct tenancy_account *other =
        tenancy_map_claim(&reader->policy->accounts, reader->arena, name, high);

    if (!high || !name)
        return;
    if (other) {
        tenancy_fault(reader, &other->place,
                      "the name '%s' is taken by the high-priority account of %s %s", name,
                      tenancy_allocation_kinds[project->allocation->kind], project->name);
        return;
    }
    *high = *project;
    high->name = name;
    high->is_default = false;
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
    if (!allocation->warn_at.place.line)
        allocation->warn_at = (struct tenancy_warnings){{7500, 9000}, .count = 2};
    if (tenancy_allocation_rules[allocation->kind].traits & HAS_HIGH_PRIORITY)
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
    EACH_OF (tenant, policy->tenants, policy->tenant_count) {
        if (tenant != owner->tenant && tenancy_names_have(&tenant->clusters, cluster->name))
            tenancy_fault(reader, &tenant->clusters.place, "cluster %s belongs to tenant %s alone",
                          cluster->name, cluster->owner);
    }
}

void allocations_finish(struct tenancy_reader *reader)
{
    const struct tenancy_policy *policy = reader->policy;

    EACH_OF (cluster, policy->clusters, policy->cluster_count)
        if (cluster->owner)
            check_owner(reader, cluster);
    EACH_OF (tenant, policy->tenants, policy->tenant_count) {
        for (size_t j = 0; tenant->account.name && j < tenant->project_count; j++)
            if (tenant->projects[j].name && tenant->projects[j].allocation)
                finish_project(reader, &tenant->projects[j]);
    }
}
