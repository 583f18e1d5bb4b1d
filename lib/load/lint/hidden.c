/* Limits that never decide anything, since another always comes first. */
#include "load/lint/checks.h"

#include <inttypes.h>
#include <string.h>

static void report(struct lint *lint, const struct tenancy_place *place, const char *key,
                   const char *other, const struct tenancy_place *other_place)
{
    tenancy_notes_warn(lint->notes, place,
                       "this limit on %s is never reached: %s at %s:%" PRIu32
                       " is lower, and hides it",
                       key, other, other_place->file, other_place->line);
}

/* `unlimited` is how a limit is lifted, and is not meant to be reached. */
static bool is_above(uint64_t value, uint64_t ceiling)
{
    return value != TENANCY_UNLIMITED && value > ceiling;
}

/* A limit on all GPUs also binds each type. */
static void check_under(struct lint *lint, const struct tenancy_amounts *amounts,
                        const struct tenancy_amounts *ceilings, const char *what)
{
    for (size_t i = 0; i < amounts->count && lint_may_go_on(lint, ceilings->count); i++) {
        const struct tenancy_amount *amount = &amounts->items[i];
        struct tenancy_resource untyped = {amount->resource.kind, amount->resource.gres, NULL};
        const struct tenancy_amount *ceiling = tenancy_amounts_find(ceilings, &amount->resource);

        if (!ceiling || !is_above(amount->value, ceiling->value))
            ceiling = tenancy_amounts_find(ceilings, &untyped);
        if (ceiling && is_above(amount->value, ceiling->value))
            report(lint, &amount->place, tenancy_say_resource(&amount->resource).text, what,
                   &ceiling->place);
    }
}

/* For a block that nothing more specific can lift a neighbour of. */
static void check_within(struct lint *lint, const struct tenancy_limits *limits)
{
    check_under(lint, tenancy_limits_amounts(limits, LIMIT_PER_JOB),
                tenancy_limits_amounts(limits, LIMIT_PER_JOB), "the limit on all types");
    check_under(lint, tenancy_limits_amounts(limits, LIMIT_PER_JOB),
                tenancy_limits_amounts(limits, LIMIT_PER_USER), "per_user");
}

static void check_under_quota(struct lint *lint, const struct tenancy_limits *limits,
                              const struct tenancy_tenant *tenant)
{
    check_under(lint, tenancy_limits_amounts(limits, LIMIT_PER_JOB), &tenant->account.quota,
                "the tenant's quota");
    check_under(lint, tenancy_limits_amounts(limits, LIMIT_PER_USER), &tenant->account.quota,
                "the tenant's quota");
}

/* With `resource`, of per_job; else of max_time. */
static struct tenancy_number limit_in(const struct tenancy_limits *limits,
                                      const struct tenancy_resource *resource)
{
    const struct tenancy_amount *amount =
        resource ? tenancy_amounts_find(tenancy_limits_amounts(limits, LIMIT_PER_JOB), resource)
                 : NULL;

    if (!resource)
        return tenancy_limits_number(limits, LIMIT_MAX_TIME);
    return amount ? (struct tenancy_number){amount->value, amount->place}
                  : (struct tenancy_number){0};
}

/* The most that anyone has in `role`, or in any role with NULL. Unset: no limit. */
static struct tenancy_number most_of_anyone(struct lint *lint, const struct tenancy_tenant *tenant,
                                            const char *role,
                                            const struct tenancy_resource *resource)
{
    struct tenancy_number inherited = limit_in(&tenant->limits, resource);
    struct tenancy_number most = {0};

    if (!lint_may_go_on(lint, tenant->roles.count + tenant->member_count + lint->policy->qos_count))
        return most;
    if (!inherited.place.line && tenant->department)
        inherited = limit_in(&tenant->department->handed_down, resource);
    if (!inherited.place.line)
        inherited = limit_in(&lint->policy->defaults, resource);
    for (size_t i = 0; i < tenant->roles.count; i++) {
        struct tenancy_number own = limit_in(&tenant->roles.items[i].limits, resource);

        if (role && strcmp(role, tenant->roles.items[i].name) != 0)
            continue;
        if (!own.place.line)
            own = inherited;
        if (!own.place.line)
            return own;
        if (own.value >= most.value)
            most = own;
    }
    EACH_OF (member, tenant->members, tenant->member_count) {
        if (member->limits.first && (!role || strcmp(role, member->role->name) == 0) &&
            limit_in(&member->limits, resource).value > most.value)
            most = limit_in(&member->limits, resource);
    }
    EACH_OF (qos, lint->policy->qos, lint->policy->qos_count)
        if (limit_in(&qos->limits, resource).value > most.value)
            most = limit_in(&qos->limits, resource);
    return most;
}

/* A partition's limits can only lower what a user has. */
static void check_ceiling(struct lint *lint, const struct tenancy_tenant *tenant, const char *role,
                          const struct tenancy_limits *limits)
{
    const struct tenancy_amounts *per_job = tenancy_limits_amounts(limits, LIMIT_PER_JOB);

    for (size_t i = 0; i <= per_job->count; i++) {
        const struct tenancy_resource *resource = i ? &per_job->items[i - 1].resource : NULL;
        struct tenancy_number own = limit_in(limits, resource);

        if (!own.place.line)
            continue;
        struct tenancy_number most = most_of_anyone(lint, tenant, role, resource);
        if (most.place.line && is_above(own.value, most.value))
            report(lint, &own.place, resource ? tenancy_say_resource(resource).text : "max_time",
                   "a partition cannot raise a limit, and the one", &most.place);
    }
    check_under_quota(lint, limits, tenant);
}

static void report_overridden(struct lint *lint, const struct tenancy_place *place, const char *key)
{
    tenancy_notes_warn(lint->notes, place,
                       "this limit on %s is never used: every role sets its own, which hides it",
                       key);
}

static void check_overridden_amounts(struct lint *lint, const struct tenancy_tenant *tenant,
                                     enum tenancy_limit key)
{
    const struct tenancy_amounts *amounts = tenancy_limits_amounts(&tenant->limits, key);

    for (size_t i = 0; i < amounts->count && lint_may_go_on(lint, tenant->roles.count); i++) {
        const struct tenancy_amount *amount = &amounts->items[i];
        size_t roles = 0;

        while (roles < tenant->roles.count &&
               tenancy_amounts_find(tenancy_limits_amounts(&tenant->roles.items[roles].limits, key),
                                    &amount->resource))
            roles++;
        if (roles == tenant->roles.count)
            report_overridden(lint, &amount->place, tenancy_say_resource(&amount->resource).text);
    }
}

static void check_overridden_number(struct lint *lint, const struct tenancy_tenant *tenant,
                                    enum tenancy_limit key)
{
    const struct tenancy_setting *setting = tenancy_limits_find(&tenant->limits, key);

    EACH (role, &tenant->roles)
        if (!tenancy_limits_find(&role->limits, key))
            return;
    if (setting)
        report_overridden(lint, &setting->number.place, tenancy_limit_keys[key].name);
}

static bool has_amounts(const struct tenancy_limits *limits)
{
    return tenancy_limits_amounts(limits, LIMIT_PER_JOB)->count ||
           tenancy_limits_amounts(limits, LIMIT_PER_USER)->count;
}

void lint_hidden_limits(struct lint *lint, const struct tenancy_tenant *tenant)
{
    bool members_have_own = false;
    bool roles_have_own = false;

    EACH_OF (member, tenant->members, tenant->member_count) {
        const struct tenancy_limits *limits = &member->limits;
        if (!has_amounts(limits))
            continue;
        members_have_own = true;
        check_under_quota(lint, limits, tenant);
        check_within(lint, limits);
    }
    EACH (role, &tenant->roles) {
        roles_have_own |= has_amounts(&role->limits);
        check_under_quota(lint, &role->limits, tenant);
        if (!members_have_own)
            check_within(lint, &role->limits);
    }
    check_under_quota(lint, &tenant->limits, tenant);
    if (!members_have_own && !roles_have_own && !tenant->is_department)
        check_within(lint, &tenant->limits);
    check_under(lint, &tenant->account.quota, &tenant->account.quota, "the quota of all types");
    EACH_OF (project, tenant->projects, tenant->project_count)
        check_under(lint, &project->quota, &tenant->account.quota, "the tenant's quota");

    EACH_LEVEL (department, tenant->department)
        check_under(lint, &tenant->account.quota, &department->account.quota,
                    "the quota of a department above it");

    /* What a department's own members never meet may hold for those below it. */
    if (tenant->is_department)
        return;
    EACH_OF (access, tenant->partitions, own_partitions(tenant)) {
        check_ceiling(lint, tenant, NULL, &access->limits);
        for (size_t j = 0; j < access->roles.count; j++)
            check_ceiling(lint, tenant, access->roles.items[j].name,
                          &access->roles.items[j].limits);
    }
    check_overridden_amounts(lint, tenant, LIMIT_PER_JOB);
    check_overridden_amounts(lint, tenant, LIMIT_PER_USER);
    check_overridden_number(lint, tenant, LIMIT_MAX_TIME);
    check_overridden_number(lint, tenant, LIMIT_MAX_PRIORITY);
}
