/* Whether a job meets a rule's conditions. */
#include "admit/rules/view.h"

#include "admit/size/pool.h"
#include "model/member.h"

static inline bool condition_holds(const struct condition *condition, struct view *view)
{
    const struct value *value = view_get(view, condition->field, condition->argument);

    if (condition->if_unset && !value->given)
        return true;
    EACH_OF (range, condition->ranges, condition->range_count)
        if (value->halves >= range->least && value->halves <= range->most)
            return value->halves != TENANCY_UNSET;
    EACH_OF (pattern, condition->patterns, condition->pattern_count) {
        if (pattern->kind == PATTERN_GROUP && tenancy_user_in_group(view->job->user, pattern->text))
            return true;
        for (size_t j = 0; pattern->kind != PATTERN_GROUP && j < value->count; j++)
            if (pattern_matches(pattern, value->items[j]))
                return true;
    }
    return false;
}

/* Could the job get a node with none of the condition's features, as with fast|slow? */
static bool has_way_round(const struct condition *condition, struct view *view)
{
    const struct tenancy_request *job = view->job;
    const struct value *value = view_get(view, JOB_CONSTRAINT, NULL);
    const char *others = "";

    if (!job->prefer && !(job->constraint && strchr(job->constraint, '|')))
        return false;
    for (size_t i = 0; others && i < value->count; i++) {
        bool named = false;
        EACH_OF (pattern, condition->patterns, condition->pattern_count)
            named |= pattern_matches(pattern, value->items[i]);
        if (!named)
            others = tenancy_arena_printf(view->arena, "%s,%s", others, value->items[i]);
    }
    return !others || constraints_allow(job, others);
}

/* A condition in the `unless` of a refusal. */
static bool condition_spares(const struct condition *condition, struct view *view)
{
    if (condition->if_unset &&
        !view_get(view->as_asked ? view->as_asked : view, condition->field, condition->argument)
             ->given)
        return true;
    return condition_holds(condition, view) &&
           !(condition->field == JOB_CONSTRAINT && has_way_round(condition, view));
}

static inline bool test_holds(const struct test *test, struct view *view, bool spares)
{
    EACH_OF (clause, test->clauses, test->count) {
        size_t met = 0;

        while (met < clause->count &&
               (spares ? condition_spares : condition_holds)(&clause->conditions[met], view))
            met++;
        if (met == clause->count)
            return true;
    }
    return false;
}

bool rule_fires(const struct rule *rule, struct view *view)
{
    return (!rule->when.count || test_holds(&rule->when, view, false)) &&
           !(rule->unless.count && test_holds(&rule->unless, view, rule->refusal.count));
}
