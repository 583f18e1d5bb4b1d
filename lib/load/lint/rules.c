/* Rules that can never fire. Each test here is sure of what it says, and misses some. */
#include "load/lint/checks.h"

#include "base/list.h"
#include "model/rule.h"

static bool ranges_cover(const struct condition *wide, struct range range)
{
    for (size_t i = 0; i < wide->range_count; i++)
        if (wide->ranges[i].least <= range.least && range.most <= wide->ranges[i].most)
            return true;
    return false;
}

static bool patterns_cover(const struct condition *wide, const struct pattern *pattern)
{
    EACH_OF (other, wide->patterns, wide->pattern_count) {
        if (other->kind == pattern->kind && strcmp(other->text, pattern->text) == 0)
            return true;
        if (pattern->kind == PATTERN_LITERAL && other->kind != PATTERN_GROUP &&
            pattern_matches(other, pattern->text))
            return true;
    }
    return false;
}

/* Does `wide` hold for every job that `narrow` holds for? */
static bool condition_covers(struct lint *lint, const struct condition *wide,
                             const struct condition *narrow)
{
    size_t size = (size_t)(wide->range_count + wide->pattern_count) *
                  (narrow->range_count + narrow->pattern_count);

    if (wide->field != narrow->field ||
        (wide->argument && strcmp(wide->argument, narrow->argument) != 0) ||
        (narrow->if_unset && !wide->if_unset) || !lint_may_go_on(lint, size))
        return false;
    for (size_t i = 0; i < narrow->range_count; i++)
        if (!ranges_cover(wide, narrow->ranges[i]))
            return false;
    EACH_OF (pattern, narrow->patterns, narrow->pattern_count)
        if (!patterns_cover(wide, pattern))
            return false;
    return true;
}

static bool clause_covers(struct lint *lint, const struct clause *wide, const struct clause *narrow)
{
    if (!lint_may_go_on(lint, wide->count * narrow->count))
        return false;
    EACH_OF (condition, wide->conditions, wide->count) {
        size_t j = 0;
        while (j < narrow->count && !condition_covers(lint, condition, &narrow->conditions[j]))
            j++;
        if (j == narrow->count)
            return false;
    }
    return true;
}

static bool test_covers(struct lint *lint, const struct test *wide, const struct clause *narrow)
{
    for (size_t i = 0; i < wide->count && lint_may_go_on(lint, 1); i++)
        if (clause_covers(lint, &wide->clauses[i], narrow))
            return true;
    return false;
}

static bool name_exists(const struct lint *lint, const struct tenancy_tenant *tenant,
                        enum field_id field, const char *name)
{
    const struct tenancy_account *account = tenancy_map_find(&lint->policy->accounts, name);
    bool is_ours = account && (!tenant || tenancy_tenant_within(account->tenant, tenant));

    if (field == JOB_SPEC)
        return tenancy_map_find(&lint->policy->specs_by_name, name);
    if (field == JOB_TENANT)
        return is_ours && account == &account->tenant->account;
    if (field == JOB_ACCOUNT)
        return is_ours || !tenant;
    for (size_t i = 0; field == JOB_ROLE && tenant && i < tenant->roles.count; i++)
        if (strcmp(tenant->roles.items[i].name, name) == 0)
            return true;
    return field != JOB_ROLE ||
           ((!tenant || tenant->is_department) && tenancy_map_find(&lint->role_names, name));
}

/* Also warns of each name in it that stands for nothing. */
static bool can_hold(struct lint *lint, const struct tenancy_tenant *tenant,
                     const struct condition *condition)
{
    enum field_id field = condition->field;
    bool at_least_one =
        field == JOB_NODES || field == JOB_TASKS || field == JOB_CPUS || field == JOB_PRIORITY;
    bool possible = condition->if_unset && field != JOB_KIND && field != JOB_UID;

    EACH_OF (range, condition->ranges, condition->range_count)
        possible |= !at_least_one || range->most >= halves_of(1);
    if (field == JOB_TYPED_GPUS)
        lint_gres(lint, "gpu", condition->argument, &condition->place);
    EACH_OF (pattern, condition->patterns, condition->pattern_count) {
        const char *name = pattern->text;
        bool is_literal = pattern->kind == PATTERN_LITERAL;

        if (is_literal && field == JOB_PARTITION)
            lint_partition(lint, name, &condition->place);
        if (is_literal && field == JOB_GPU_TYPE)
            lint_gres(lint, "gpu", name, &condition->place);
        if (!is_literal || !lint_may_go_on(lint, tenant ? tenant->roles.count : 1) ||
            name_exists(lint, tenant, field, name))
            possible = true;
        else
            tenancy_notes_warn(lint->notes, &condition->place, "no job here has the %s '%s'",
                               all_fields[field].name, name);
    }
    return possible;
}

static bool allows_zero(const struct condition *condition)
{
    return condition->if_unset || ranges_cover(condition, (struct range){0, 0});
}

static bool wants_gpus_and_none(const struct clause *clause)
{
    bool some = false;
    bool none = false;

    EACH_OF (condition, clause->conditions, clause->count) {
        enum field_id field = condition->field;
        bool only_zero = true;

        EACH_OF (range, condition->ranges, condition->range_count)
            only_zero &= range->most == 0;
        none |= (field == JOB_GPUS || field == JOB_GPUS_PER_NODE) && only_zero;
        some |= ((field >= JOB_GPUS && field <= JOB_TYPED_GPUS) || field == JOB_CPUS_PER_GPU ||
                 field == JOB_MEMORY_PER_GPU) &&
                !allows_zero(condition);
    }
    return some && none;
}

/* Does `rule` give a value to a field that the clause wants unset? */
static bool fills_in(const struct rule *rule, const struct clause *clause)
{
    EACH_OF (assignment, rule->assignments, rule->assignment_count) {
        enum field_id field = assignment->field;
        bool is_sure = (field < JOB_EXCLUSIVE || field == JOB_MEMORY || field == JOB_PARTITION) &&
                       (assignment->value.count == 1 || assignment->number != TENANCY_UNSET);

        for (size_t j = 0; is_sure && j < clause->count; j++) {
            const struct condition *condition = &clause->conditions[j];
            if (condition->field == field && !condition->pattern_count && !condition->range_count)
                return true;
        }
    }
    return false;
}

static uint64_t fields_written(const struct rule *rule)
{
    uint64_t fields = 0;

    EACH_OF (assignment, rule->assignments, rule->assignment_count)
        fields |= field_reach(assignment->field);
    return fields;
}

/* The earlier rule that leaves none of the clause's jobs to `rule`, or NULL. */
static const struct rule *taken_by(struct lint *lint, const struct tenancy_rules *rules,
                                   const struct rule *rule, const struct clause *clause)
{
    uint64_t seen = 0;

    EACH_OF (condition, clause->conditions, clause->count)
        seen |= FIELD_BIT(condition->field);
    for (const struct rule *earlier = rule; earlier > rules->items && lint_may_go_on(lint, 1);) {
        earlier--;
        bool takes = earlier->refusal.count ? !lint->policy->warn_only : fills_in(earlier, clause);
        if (takes && !earlier->unless.count && !earlier->until.time &&
            (earlier->applies_to == rule->applies_to ||
             (earlier->refusal.count && rule->applies_to == ON_SUBMISSIONS &&
              earlier->applies_to == ON_ALL)) &&
            (!earlier->when.count || test_covers(lint, &earlier->when, clause)))
            return earlier;
        /* Past a rule that writes one of these fields, the job may have been another. */
        if (fields_written(earlier) & seen)
            return NULL;
    }
    return NULL;
}

/* NULL if the clause can make the rule fire, else why not. */
static const char *why_never(struct lint *lint, const struct tenancy_rules *rules,
                             const struct rule *rule, const struct clause *clause,
                             const struct tenancy_tenant *tenant)
{
    const char *why = NULL;

    EACH_OF (condition, clause->conditions, clause->count)
        if (!can_hold(lint, tenant, condition))
            why = tenancy_arena_printf(&lint->arena, "no job meets its condition on %s",
                                       all_fields[condition->field].name);
    if (why)
        return why;
    if (wants_gpus_and_none(clause))
        return "it looks for a job with GPUs and without any";
    if (test_covers(lint, &rule->unless, clause))
        return "its 'unless' holds whenever its 'when' does";
    const struct rule *earlier = taken_by(lint, rules, rule, clause);
    return earlier ? tenancy_arena_printf(&lint->arena, "rule %s, above it, %s", earlier->name,
                                          earlier->refusal.count ? "refuses all those jobs"
                                                                 : "has set the field by then")
                   : NULL;
}

static void check_assignment(struct lint *lint, const struct assignment *assignment)
{
    const char *text = assignment->value.count == 1 ? assignment->value.pieces[0].text : NULL;

    if (text && assignment->field == JOB_GPU_TYPE)
        lint_gres(lint, "gpu", text, &assignment->place);
    for (struct span name; assignment->field == JOB_PARTITION && list_take(&text, &name);) {
        const char *copy = tenancy_arena_copy(&lint->arena, name.text, name.length);
        if (copy)
            lint_partition(lint, copy, &assignment->place);
    }
}

void lint_rules(struct lint *lint, const struct tenancy_rules *rules,
                const struct tenancy_tenant *tenant)
{
    static const struct clause always = {0};

    for (size_t i = 0; rules && i < rules->count; i++) {
        const struct rule *rule = &rules->items[i];
        const char *why = rule->when.count ? NULL : why_never(lint, rules, rule, &always, tenant);
        size_t dead = 0;

        EACH_OF (clause, rule->when.clauses, rule->when.count)
            dead += (why = why_never(lint, rules, rule, clause, tenant)) != NULL;
        if (why && dead == rule->when.count)
            tenancy_notes_warn(lint->notes, &rule->place, "rule %s can never fire: %s", rule->name,
                               why);
        EACH_OF (clause, rule->unless.clauses, rule->unless.count)
            EACH_OF (condition, clause->conditions, clause->count)
                can_hold(lint, tenant, condition);
        EACH_OF (assignment, rule->assignments, rule->assignment_count)
            check_assignment(lint, assignment);
    }
}
