/* The parts of tenancy_policy_lint(). */
#ifndef TENANCY_LOAD_LINT_CHECKS_H
#define TENANCY_LOAD_LINT_CHECKS_H

#include "load/lint/lint.h"
#include "model/limits.h"

struct lint {
    const struct tenancy_policy *policy;
    const struct tenancy_facts *facts; /* may be NULL */
    struct tenancy_notes *notes;
    struct tenancy_arena arena;
    struct tenancy_map role_names; /* of all tenants */
    size_t steps;
};

/* Some checks compare each thing with each. They fall silent rather than take long. */
static inline bool lint_may_go_on(struct lint *lint, size_t steps)
{
    lint->steps += steps;
    return lint->steps < 20000000;
}

/* How many of its `partitions` it has written itself: all, or none. */
static inline size_t own_partitions(const struct tenancy_tenant *tenant)
{
    return tenant->department && tenant->department->partitions == tenant->partitions
               ? 0
               : tenant->partition_count;
}

void lint_hidden_limits(struct lint *lint, const struct tenancy_tenant *tenant);
void lint_specs(struct lint *lint);
void lint_volumes(struct lint *lint, const struct tenancy_tenant *tenant);
/* `tenant` is NULL for the site's rules. */
void lint_rules(struct lint *lint, const struct tenancy_rules *rules,
                const struct tenancy_tenant *tenant);

/* These do nothing without facts. */
void lint_partition(struct lint *lint, const char *name, const struct tenancy_place *place);
void lint_gres(struct lint *lint, const char *name, const char *type,
               const struct tenancy_place *place);

#endif
