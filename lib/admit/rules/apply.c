/* Runs rules on a job. */
#include "admit/rules/view.h"

/* NULL if there is none; the limits then say what is wrong with the job. */
static const char *allowed_partitions(const struct tenancy_rules *rules, const struct rule *rule,
                                      struct view *view)
{
    const struct tenancy_rule_run *run = view->run;
    const struct tenancy_facts *facts = run->facts;
    const struct tenancy_rules *site = run->policy->rules;
    const char *list = NULL;

    view_get(view, JOB_TENANT, NULL);
    const struct tenancy_tenant *tenant =
        run->verdict->account ? run->verdict->account->tenant : NULL;
    size_t count = tenant ? tenant->partition_count : 0;
    if (facts)
        count = facts->partition_count;
    for (size_t i = 0; i < count; i++) {
        const char *name = facts ? facts->partitions[i].name : tenant->partitions[i].partition;
        /* Later refusals take their partitions out in their turn. */
        bool refused = refusals_close(rules, (size_t)(rule - rules->items), view, name) ||
                       (site && site != rules && refusals_close(site, site->count, view, name));
        if (!refused && run->may_run_in(run, name))
            list = list_join(view->arena, list, name);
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

/* False: out of memory. */
static bool remember_as_asked(struct view *view)
{
    const struct tenancy_rule_run *run = view->run;

    if (!run->asked || *run->asked)
        return true;
    struct tenancy_request *copy = tenancy_arena_alloc(view->arena, 1, sizeof(*copy));
    if (copy)
        *copy = *view->job;
    *run->asked = copy;
    return copy;
}

/* All values are worked out first, so each sees the job as it was before this rule. */
static void assign(const struct tenancy_rules *rules, const struct rule *rule, struct view *view)
{
    struct tenancy_authors *authors = view->run->authors;
    struct setting settings[2 * JOB_FIELD_COUNT];
    struct tenancy_verdict *verdict = view->run->verdict;
    size_t count = rule->assignment_count;

    if (!count || !remember_as_asked(view))
        return;
    for (size_t i = 0; i < count; i++)
        settings[i] = work_out(rule, &rule->assignments[i], view);
    for (size_t i = 0; i < count; i++) {
        const struct assignment *assignment = &rule->assignments[i];

        if (assignment->all_allowed) {
            /* An update's partitions are held to the same limits and refusals directly. */
            settings[i].text = authors ? NULL : allowed_partitions(rules, rule, view);
            settings[i].skipped = !settings[i].text;
        }
        if (settings[i].skipped)
            continue;
        view_change(view, assignment->field, assignment->adds, settings[i].text,
                    settings[i].number);
        if (authors)
            authors->of_field[assignment->field] = rule;
        if (verdict->trace)
            tenancy_verdict_detail(
                verdict, rule->name, &assignment->place, "rule %s sets %s to %s.", rule->name,
                all_fields[assignment->field].name, field_say(view, assignment->field).text);
    }
}

static uint64_t marks_of(struct view *view, enum field_id id)
{
    if (id == JOB_FIELD_COUNT)
        return UINT64_MAX;
    const struct value *value = view_get(view, id, NULL);
    uint64_t marks = value->halves == TENANCY_UNSET ? 0 : mark_of_number(value->halves);

    for (size_t i = 0; i < value->count; i++)
        marks |= mark_of_name(value->items[i]);
    /* A reservation may bring any partition. */
    return id == JOB_PARTITION && !value->given && view->job->reservation ? UINT64_MAX : marks;
}

/* The first rule from that one on whose guard does not let the job past. */
static size_t next_rule(const struct tenancy_rules *rules, size_t at, struct view *view)
{
    uint64_t marks[JOB_FIELD_COUNT + 1];
    uint64_t marked = 0;

    for (; at < rules->count; at++) {
        const struct guard *guard = &rules->guards[at];
        if (!(marked & FIELD_BIT(guard->field)))
            marks[guard->field] = marks_of(view, guard->field);
        marked |= FIELD_BIT(guard->field);
        if (marks[guard->field] & guard->marks)
            break;
    }
    return at;
}

void tenancy_rules_apply(const struct tenancy_rules *rules, const struct tenancy_rule_run *run)
{
    struct tenancy_verdict *verdict = run->verdict;
    struct view view;

    if (!rules)
        return;
    view_init(&view, run, &verdict->job);
    for (size_t i = 0; (i = next_rule(rules, i, &view)) < rules->count; i++) {
        const struct rule *rule = &rules->items[i];

        if (rule->applies_to == (run->before || run->authors ? ON_SUBMISSIONS : ON_UPDATES))
            continue;
        if (rule->refusal.count && !run->authors)
            refusal_apply(rule, &view);
        if (rule->refusal.count || run->before || !rule_fires(rule, &view))
            continue;
        assign(rules, rule, &view);
        if (rule->warning.count)
            tenancy_verdict_warn(verdict, rule->name, &rule->place, "%s",
                                 template_say(&rule->warning, &view));
    }
}
