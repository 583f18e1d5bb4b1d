/* Runs rules on a job. */
#include "rules/rule.h"

#include "admit/limits.h"

#include <fnmatch.h>

bool pattern_matches(const struct pattern *pattern, const char *text)
{
    /* Most comparisons end at the first letter. */
    if (pattern->literal_length && *text != *pattern->text)
        return false;
    if (pattern->kind == PATTERN_LITERAL)
        return strcmp(text, pattern->text) == 0;
    if (strncmp(text, pattern->text, pattern->literal_length) != 0)
        return false;
    return pattern->kind == PATTERN_PREFIX || fnmatch(pattern->text, text, 0) == 0;
}

static bool in_group(const struct tenancy_user *user, const char *group)
{
    struct tenancy_names groups = {.items = (const char **)user->groups,
                                   .count = user->group_count};
    return tenancy_names_have(&groups, group);
}

static inline bool condition_holds(const struct condition *condition, struct view *view)
{
    const struct value *value = view_get(view, condition->field, condition->argument);

    if (condition->if_unset && !value->given)
        return true;
    for (size_t i = 0; i < condition->range_count; i++)
        if (value->halves >= condition->ranges[i].least &&
            value->halves <= condition->ranges[i].most)
            return value->halves != TENANCY_UNSET;
    for (size_t i = 0; i < condition->pattern_count; i++) {
        const struct pattern *pattern = &condition->patterns[i];

        if (pattern->kind == PATTERN_GROUP && in_group(view->job->user, pattern->text))
            return true;
        for (size_t j = 0; pattern->kind != PATTERN_GROUP && j < value->count; j++)
            if (pattern_matches(pattern, value->items[j]))
                return true;
    }
    return false;
}

static bool test_holds(const struct test *test, struct view *view)
{
    for (const struct clause *clause = test->clauses; clause < test->clauses + test->count;
         clause++) {
        size_t held = 0;
        while (held < clause->count && condition_holds(&clause->conditions[held], view))
            held++;
        if (held == clause->count)
            return true;
    }
    return false;
}

static inline bool fires(const struct rule *rule, struct view *view)
{
    return (!rule->when.count || test_holds(&rule->when, view)) &&
           !(rule->unless.count && test_holds(&rule->unless, view));
}

static bool looks_at_a_change(const struct test *test, struct view *before, struct view *after)
{
    for (size_t i = 0; i < test->count; i++)
        for (size_t j = 0; j < test->clauses[i].count; j++) {
            const struct condition *condition = &test->clauses[i].conditions[j];
            const struct value *was = view_get(before, condition->field, condition->argument);
            const struct value *is = view_get(after, condition->field, condition->argument);

            if (was->halves != is->halves ||
                strcmp(was->text ? was->text : "", is->text ? is->text : "") != 0)
                return true;
        }
    return false;
}

/* A waiting job may break a rule through no act of its owner: the rule is newer, or Slurm or a
 * later rule filled the field in. */
static bool update_breaks(const struct rule *rule, struct view *after)
{
    struct view before;

    view_init(&before, after->run, after->run->before);
    before.account_found = true;
    return !fires(rule, &before) || looks_at_a_change(&rule->when, &before, after) ||
           looks_at_a_change(&rule->unless, &before, after);
}

/* NULL if there is none; the limits then say what is wrong with the job. */
static const char *allowed_partitions(struct view *view)
{
    const struct tenancy_rule_run *run = view->run;
    const struct tenancy_facts *facts = run->facts;
    const char *list = NULL;

    view_get(view, JOB_TENANT, NULL);
    const struct tenancy_tenant *tenant =
        run->verdict->account ? run->verdict->account->tenant : NULL;
    size_t count = tenant ? tenant->partition_count : 0;
    if (facts)
        count = facts->partition_count;
    for (size_t i = 0; i < count; i++) {
        const char *name = facts ? facts->partitions[i].name : tenant->partitions[i].partition;
        if (run->may_run_in(run, name))
            list = list ? tenancy_arena_printf(view->arena, "%s,%s", list, name) : name;
    }
    return list;
}

struct setting {
    const char *text;
    uint64_t number;
    bool skipped;
};

static struct setting work_out(const struct rule *rule, const struct assignment *assignment,
                               struct view *view)
{
    const struct field *field = &all_fields[assignment->field];
    const struct field *culprit = NULL;
    struct setting setting = {.number = assignment->number};
    struct tenancy_verdict *verdict = view->run->verdict;

    if (!assignment->value.count)
        return setting;
    setting.text = template_fill(&assignment->value, view, field, &culprit);
    if (!setting.text) {
        setting.skipped = true;
        enum field_id id = (enum field_id)(culprit - all_fields);
        if (view_get(view, id, NULL)->text)
            tenancy_verdict_refuse(
                verdict, rule->name, &assignment->place,
                "rule %s makes the %s from this job's %s, and '%s' is not a plain name.",
                rule->name, field->name, culprit->name, field_say(view, id).text);
        else
            tenancy_verdict_detail(verdict, rule->name, &assignment->place,
                                   "rule %s leaves %s as it is, since the job has no %s.",
                                   rule->name, field->name, culprit->name);
    } else if (field_is_numeric(field)) {
        const char *complaint = field_parse_setting(field, setting.text, &setting.number);
        setting.skipped = complaint != NULL;
        if (complaint)
            tenancy_verdict_refuse(verdict, rule->name, &assignment->place,
                                   "rule %s cannot set %s: '%s' %s.", rule->name, field->name,
                                   tenancy_say_text(setting.text).text, complaint);
    }
    return setting;
}

/* All values are worked out first, so each sees the job as it was before this rule. */
static void assign(const struct rule *rule, struct view *view)
{
    struct setting settings[2 * JOB_FIELD_COUNT];
    struct tenancy_verdict *verdict = view->run->verdict;
    size_t count = rule->assignment_count;

    for (size_t i = 0; i < count; i++)
        settings[i] = work_out(rule, &rule->assignments[i], view);
    for (size_t i = 0; i < count; i++) {
        const struct assignment *assignment = &rule->assignments[i];

        if (assignment->all_allowed) {
            settings[i].text = allowed_partitions(view);
            settings[i].skipped = !settings[i].text;
        }
        if (settings[i].skipped)
            continue;
        view_change(view, assignment->field, assignment->adds, settings[i].text,
                    settings[i].number);
        if (verdict->trace)
            tenancy_verdict_detail(
                verdict, rule->name, &assignment->place, "rule %s sets %s to %s.", rule->name,
                all_fields[assignment->field].name, field_say(view, assignment->field).text);
    }
}

void tenancy_rules_apply(const struct tenancy_rules *rules, const struct tenancy_rule_run *run)
{
    struct tenancy_verdict *verdict = run->verdict;
    struct view view;

    if (!rules)
        return;
    view_init(&view, run, &verdict->job);
    for (size_t i = 0; i < rules->count; i++) {
        const struct rule *rule = &rules->items[i];

        if ((run->before && !rule->refusal.count) || !fires(rule, &view))
            continue;
        if (rule->refusal.count && (!run->before || update_breaks(rule, &view)))
            tenancy_verdict_refuse(verdict, rule->name, &rule->place, "%s (rule %s)",
                                   template_say(&rule->refusal, &view), rule->name);
        assign(rule, &view);
        if (rule->warning.count)
            tenancy_verdict_warn(verdict, rule->name, &rule->place, "%s",
                                 template_say(&rule->warning, &view));
    }
}
