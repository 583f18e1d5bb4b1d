/* The walk over a policy, and what it names that the cluster lacks. */
#include "load/lint/checks.h"

#include "load/keys/reader.h"
#include "model/member.h"

#include <string.h>

void lint_partition(struct lint *lint, const char *name, const struct tenancy_place *place)
{
    const struct tenancy_facts *facts = lint->facts;
    struct tenancy_reader reader = {0};

    if (!facts || !lint_may_go_on(lint, facts->partition_count))
        return;
    EACH_OF (partition, facts->partitions, facts->partition_count)
        if (strcmp(partition->name, name) == 0)
            return;
    tenancy_notes_warn(lint->notes, place, "the cluster has no partition '%s'%s",
                       tenancy_say_text(name).text,
                       tenancy_suggest(&reader, name, facts->partitions, facts->partition_count,
                                       sizeof(*facts->partitions))
                           .text);
}

void lint_gres(struct lint *lint, const char *name, const char *type,
               const struct tenancy_place *place)
{
    const struct tenancy_facts *facts = lint->facts;

    if (!facts)
        return;
    EACH_OF (partition, facts->partitions, facts->partition_count)
        EACH_OF (set, partition->sets, partition->set_count)
            if (!lint_may_go_on(lint, 1) || shape_gres(set->shape, name, type))
                return;
    if (type && strcmp(name, "gpu") == 0)
        tenancy_notes_warn(lint->notes, place, "the cluster has no GPU type '%s'",
                           tenancy_say_text(type).text);
    else
        tenancy_notes_warn(lint->notes, place, "no node of the cluster has gres/%s%s%s",
                           tenancy_say_text(name).text, type ? ":" : "",
                           tenancy_say_text(type).text);
}

static void lint_amounts(struct lint *lint, const struct tenancy_amounts *amounts)
{
    EACH (amount, amounts) {
        if (amount->resource.gres && (amount->value || amount->resource.type))
            lint_gres(lint, amount->resource.gres, amount->resource.type, &amount->place);
    }
}

static void lint_limits(struct lint *lint, const struct tenancy_limits *limits)
{
    for (const struct tenancy_setting *setting = limits->first; setting; setting = setting->next)
        if (limit_has_amounts(setting->id))
            lint_amounts(lint, &setting->amounts);
}

static void lint_roles(struct lint *lint, const struct tenancy_roles *roles)
{
    EACH (role, roles)
        lint_limits(lint, &role->limits);
}

static void lint_hardware(struct lint *lint, const struct tenancy_tenant *tenant)
{
    lint_amounts(lint, &tenant->account.quota);
    lint_limits(lint, &tenant->limits);
    lint_roles(lint, &tenant->roles);
    EACH_OF (member, tenant->members, tenant->member_count)
        lint_limits(lint, &member->limits);
    EACH_OF (project, tenant->projects, tenant->project_count)
        lint_amounts(lint, &project->quota);
    EACH_OF (partition, tenant->partitions, own_partitions(tenant)) {
        lint_partition(lint, partition->partition, &partition->place);
        lint_limits(lint, &partition->limits);
        lint_roles(lint, &partition->roles);
    }
}

static void lint_members(struct lint *lint, const struct tenancy_tenant *tenant)
{
    const struct tenancy_amount *most = tenancy_amounts_find(
        &tenant->account.quota, &(struct tenancy_resource){.kind = TENANCY_MEMBERS});
    size_t users = 0;

    EACH_OF (member, tenant->members, tenant->member_count)
        users += !member->is_group;
    if (most && users > most->value)
        tenancy_notes_warn(lint->notes, &most->place, "tenant %s already has %s",
                           tenant->account.name, tenancy_say_count(users, "member").text);
    /* Only the name service knows who is in a group. */
    for (size_t i = 0; users == tenant->member_count && i < tenant->project_count; i++) {
        const struct tenancy_names *names = &tenant->projects[i].members;
        for (size_t j = 0; j < names->count && lint_may_go_on(lint, 10); j++)
            if (names->items[j][0] != '@' &&
                !tenancy_member_find(lint->policy, tenant,
                                     &(struct tenancy_user){.name = names->items[j]}))
                tenancy_notes_warn(lint->notes, &names->place, "'%s' is not a member of tenant %s",
                                   tenancy_say_text(names->items[j]).text, tenant->account.name);
    }
}

static bool is_on_cluster(const struct tenancy_tenant *tenant, const struct tenancy_facts *facts)
{
    return facts && (!tenant->clusters.place.line || !facts->cluster ||
                     tenancy_names_have(&tenant->clusters, facts->cluster));
}

static void lint_broken(struct lint *lint, const struct tenancy_facts *facts)
{
    const struct tenancy_policy *policy = lint->policy;

    EACH_OF (tenant, policy->tenants, policy->tenant_count) {
        lint->facts = is_on_cluster(tenant, facts) ? facts : NULL;
        lint_hardware(lint, tenant);
        lint_volumes(lint, tenant);
    }
    lint->facts = facts;
    lint_limits(lint, &policy->defaults);
    EACH_OF (qos, policy->qos, policy->qos_count)
        lint_amounts(lint, &qos->per_user);
    EACH_OF (spec, policy->specs, policy->spec_count)
        if (spec->enabled)
            lint_amounts(lint, &spec->resources);
}

static void finish(struct lint *lint)
{
    lint->notes->out_of_memory |= lint->arena.failed;
    tenancy_arena_free(&lint->arena);
    tenancy_notes_sort(lint->notes);
}

void tenancy_policy_lint_broken(const struct tenancy_policy *policy,
                                const struct tenancy_facts *facts, struct tenancy_notes *notes)
{
    struct lint lint = {.policy = policy, .notes = notes};

    lint_broken(&lint, facts);
    finish(&lint);
}

void tenancy_policy_lint(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                         struct tenancy_notes *notes)
{
    struct lint lint = {.policy = policy, .notes = notes};

    lint_broken(&lint, facts);
    EACH_OF (tenant, policy->tenants, policy->tenant_count)
        EACH (role, &tenant->roles)
            tenancy_map_put(&lint.role_names, &lint.arena, role->name, role);
    EACH_OF (tenant, policy->tenants, policy->tenant_count) {
        if (tenant->account.retired)
            continue;
        lint.facts = is_on_cluster(tenant, facts) ? facts : NULL;
        lint_members(&lint, tenant);
        lint_hidden_limits(&lint, tenant);
        lint_rules(&lint, tenant->rules, tenant);
    }
    lint.facts = facts;
    lint_rules(&lint, policy->rules, NULL);
    lint_specs(&lint);
    finish(&lint);
}
