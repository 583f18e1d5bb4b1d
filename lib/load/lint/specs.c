/* Specs that nobody can use. */
#include "load/lint/checks.h"

#include <inttypes.h>

static uint64_t spec_asks(const struct tenancy_spec *spec, const struct tenancy_resource *resource)
{
    const struct tenancy_amount *nodes =
        tenancy_amounts_find(&spec->resources, &(struct tenancy_resource){.kind = TENANCY_NODES});
    uint64_t per_node = resource->kind == TENANCY_NODES;

    for (size_t i = 0; resource->kind != TENANCY_NODES && i < spec->resources.count; i++) {
        struct tenancy_resource asked = spec->resources.items[i].resource;
        if (!resource->type)
            asked.type = NULL;
        if (tenancy_resource_equal(&asked, resource))
            per_node = amount_plus(per_node, spec->resources.items[i].value);
    }
    return amount_times(per_node, nodes ? nodes->value : 1);
}

/* The setting that keeps the holder of these limits from the spec, or NULL. */
static const struct tenancy_place *obstacle(struct lint *lint, const struct tenancy_layers *layers,
                                            const struct tenancy_spec *spec)
{
    static const enum tenancy_limit keys[] = {LIMIT_PER_JOB, LIMIT_PER_USER};
    const struct tenancy_names *specs = tenancy_layers_names(layers, LIMIT_SPECS, NULL);
    const struct tenancy_number *kinds = tenancy_layers_number(layers, LIMIT_KINDS, NULL);
    const struct tenancy_amount *amount = NULL;

    if (!lint_may_go_on(lint, specs ? specs->count : 0))
        return NULL;
    if (specs && !tenancy_names_have(specs, spec->name))
        return &specs->place;
    if (spec->kinds.place.line && !spec->kinds.value)
        return &spec->kinds.place;
    if (kinds && !(kinds->value & (spec->kinds.place.line ? spec->kinds.value : UINT64_MAX)))
        return &kinds->place;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        for (struct tenancy_cursor cursor = {0};
             (amount = tenancy_layers_next(layers, keys[i], &cursor));)
            if (spec_asks(spec, &amount->resource) > amount->value)
                return &amount->place;
    EACH_LEVEL (tenant, layers->tenant)
        EACH (quota, &tenant->account.quota)
            if (spec_asks(spec, &quota->resource) > quota->value)
                return &quota->place;
    return NULL;
}

static const struct tenancy_place *obstacle_for(struct lint *lint, const struct tenancy_spec *spec,
                                                const struct tenancy_tenant *tenant,
                                                const struct tenancy_role *role,
                                                const struct tenancy_member *member)
{
    struct tenancy_layers layers;

    if (!lint_may_go_on(lint, 10))
        return NULL;
    tenancy_layers_of_user(&layers, lint->policy, tenant, role, member);
    const struct tenancy_place *place = obstacle(lint, &layers, spec);
    for (size_t i = 0; place && i < lint->policy->qos_count; i++) {
        struct tenancy_layers under_qos = layers;
        tenancy_layers_add_qos(&under_qos, &lint->policy->qos[i], NULL);
        if (!lint_may_go_on(lint, 10) || !obstacle(lint, &under_qos, spec))
            place = NULL;
    }
    if (place || !tenant || !tenant->partitions_place.line)
        return place;

    place = &tenant->partitions_place;
    for (size_t i = 0; place && i < tenant->partition_count; i++)
        if (!lint_may_go_on(lint, tenant->partition_count))
            return NULL;
        else if (tenancy_layers_of_partition(&layers, tenant, role,
                                             tenant->partitions[i].partition))
            place = obstacle(lint, &layers, spec);
    return place;
}

/* One of the settings that keep all users from the spec; NULL if someone can use it, or if there
 * are no users yet. */
static const struct tenancy_place *obstacle_for_all(struct lint *lint,
                                                    const struct tenancy_spec *spec)
{
    const struct tenancy_policy *policy = lint->policy;
    const struct tenancy_place *place = NULL;

    if (policy->outsiders_allowed && !(place = obstacle_for(lint, spec, NULL, NULL, NULL)))
        return NULL;
    EACH_OF (tenant, policy->tenants, policy->tenant_count) {
        if (!lint_may_go_on(lint, 1) ||
            (tenant->guest && !(place = obstacle_for(lint, spec, tenant, tenant->guest, NULL))))
            return NULL;
        EACH_OF (member, tenant->members, tenant->member_count)
            if (!(place = obstacle_for(lint, spec, tenant, member->role, member)))
                return NULL;
    }
    return place;
}

void lint_specs(struct lint *lint)
{
    EACH_OF (spec, lint->policy->specs, lint->policy->spec_count) {
        const struct tenancy_place *place = spec->enabled ? obstacle_for_all(lint, spec) : NULL;

        if (place)
            tenancy_notes_warn(lint->notes, &spec->place,
                               "nobody can use spec %s: each user has a limit against it, such as "
                               "that at %s:%" PRIu32,
                               spec->name, place->file, place->line);
    }
}
