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
    for (size_t i = 0; i < facts->partition_count; i++)
        if (strcmp(facts->partitions[i].name, name) == 0)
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
    for (size_t i = 0; i < facts->partition_count; i++)
        for (size_t j = 0; j < facts->partitions[i].set_count; j++)
            if (!lint_may_go_on(lint, 1) ||
                shape_gres(facts->partitions[i].sets[j].shape, name, type))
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
    for (size_t i = 0; i < roles->count; i++)
        lint_limits(lint, &roles->items[i].limits);
}

static void lint_hardware(struct lint *lint, const struct tenancy_tenant *tenant)
{
    lint_amounts(lint, &tenant->account.quota);
    lint_limits(lint, &tenant->limits);
    lint_roles(lint, &tenant->roles);
    for (size_t i = 0; i < tenant->member_count; i++)
        lint_limits(lint, &tenant->members[i].limits);
    for (size_t i = 0; i < tenant->project_count; i++)
        lint_amounts(lint, &tenant->projects[i].quota);
    for (size_t i = 0; i < tenant->partition_count; i++) {
        lint_partition(lint, tenant->partitions[i].partition, &tenant->partitions[i].place);
        lint_limits(lint, &tenant->partitions[i].limits);
        lint_roles(lint, &tenant->partitions[i].roles);
    }
}

static void lint_members(struct lint *lint, const struct tenancy_tenant *tenant)
{
    const struct tenancy_amount *most = tenancy_amounts_find(
        &tenant->account.quota, &(struct tenancy_resource){.kind = TENANCY_MEMBERS});
    size_t users = 0;

    for (size_t i = 0; i < tenant->member_count; i++)
        users += !tenant->members[i].is_group;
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

void tenancy_policy_lint(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                         struct tenancy_notes *notes)
{
    struct lint lint = {.policy = policy, .notes = notes};

    EACH_OF (tenant, policy->tenants, policy->tenant_count) {
        for (size_t j = 0; j < tenant->roles.count; j++) {
            void **slot =
                tenancy_map_insert(&lint.role_names, &lint.arena, tenant->roles.items[j].name);
            if (slot)
                *slot = &tenant->roles.items[j];
        }
        lint.facts = is_on_cluster(tenant, facts) ? facts : NULL;
        lint_hardware(&lint, tenant);
        lint_members(&lint, tenant);
        lint_hidden_limits(&lint, tenant);
        lint_rules(&lint, tenant->rules, tenant);
    }
    lint.facts = facts;
    lint_limits(&lint, &policy->defaults);
    for (size_t i = 0; i < policy->spec_count; i++)
        if (policy->specs[i].enabled)
            lint_amounts(&lint, &policy->specs[i].resources);
    lint_rules(&lint, policy->rules, NULL);
    lint_specs(&lint);
    notes->out_of_memory |= lint.arena.failed;
    tenancy_arena_free(&lint.arena);
    tenancy_notes_sort(notes);
}
