/* Rules that refuse. Where a job names several partitions, QOS or reservations, Slurm picks one of
 * each, so a refusal is tried on every pick. */
#include "admit/rules/view.h"

enum {
    MOST_PICKS = 256, /* of a QOS and a reservation, for each partition */
};

/* The caller puts the field's whole value back. */
static void pick(struct view *view, enum field_id id, const char *name)
{
    struct value *value = &view->values[id];

    value->text = name;
    value->items = &value->text;
    value->count = 1;
}

static size_t count_picks(const struct rule *rule, struct view *view, enum field_id id)
{
    size_t count = view_get(view, id, NULL)->count;

    return rule->looks_at & FIELD_BIT(id) && count > 1 ? count : 1;
}

static bool fires_for_a_pick(const struct rule *rule, struct view *view)
{
    if (!(rule->looks_at & (FIELD_BIT(JOB_QOS) | FIELD_BIT(JOB_RESERVATION))))
        return rule_fires(rule, view);

    size_t qos_count = count_picks(rule, view, JOB_QOS);
    size_t reservation_count = count_picks(rule, view, JOB_RESERVATION);
    const struct value qos = view->values[JOB_QOS];
    const struct value reservations = view->values[JOB_RESERVATION];
    bool fires = qos_count * reservation_count > MOST_PICKS;

    for (size_t i = 0; !fires && i < qos_count * reservation_count; i++) {
        if (qos_count > 1)
            pick(view, JOB_QOS, qos.items[i % qos_count]);
        if (reservation_count > 1)
            pick(view, JOB_RESERVATION, reservations.items[i / qos_count]);
        fires = rule_fires(rule, view);
    }
    view->values[JOB_QOS] = qos;
    view->values[JOB_RESERVATION] = reservations;
    return fires;
}

static bool fires_in(const struct rule *rule, struct view *view, const char *partition)
{
    const struct value whole = *view_get(view, JOB_PARTITION, NULL);

    pick(view, JOB_PARTITION, partition);
    bool fires = fires_for_a_pick(rule, view);
    view->values[JOB_PARTITION] = whole;
    return fires;
}

/* A reservation that is newer than the facts could bring any partition. */
static bool could_be_anywhere(struct view *view)
{
    const struct tenancy_facts *facts = view->run->facts;
    const char *reservation = view->job->reservation;

    return reservation && *reservation && facts && !view_get(view, JOB_PARTITION, NULL)->given &&
           !tenancy_map_find(&facts->reservations_by_name, reservation);
}

struct finding {
    bool fires;
    const char *partition; /* one where it does; NULL: it makes no difference */
    const char *advice;    /* goes before that name */
    const char *rest;      /* the other partitions, if the job can do with them */
};

static struct finding try_any_partition(const struct rule *rule, struct view *view)
{
    const struct tenancy_facts *facts = view->run->facts;

    EACH_OF (partition, facts->partitions, facts->partition_count)
        if (fires_in(rule, view, partition->name))
            return (struct finding){true, partition->name,
                                    "With --reservation, give --partition too; it could be", NULL};
    return (struct finding){0};
}

static bool rule_chose(const struct view *view, const char *partition)
{
    const struct tenancy_request *asked = view->run->asked ? *view->run->asked : NULL;

    return asked && view->values[JOB_PARTITION].given &&
           !list_has(asked->partition, span_of(partition));
}

static const char *partitions_spared(const struct rule *rule, struct view *view)
{
    const struct value whole = *view_get(view, JOB_PARTITION, NULL);
    const char *list = NULL;

    for (size_t i = 0; i < whole.count; i++)
        if (!fires_in(rule, view, whole.items[i]))
            list = list_join(view->arena, list, whole.items[i]);
    return list;
}

static struct finding try_partitions(const struct rule *rule, struct view *view)
{
    const struct value *partitions = view_get(view, JOB_PARTITION, NULL);
    struct finding finding = {0};

    if (!partitions->count)
        return (struct finding){.fires = fires_for_a_pick(rule, view)};
    for (size_t i = 0; i < partitions->count; i++) {
        const char *name = partitions->items[i];

        if (!fires_in(rule, view, name))
            continue;
        if (!rule_chose(view, name))
            return (struct finding){true, name,
                                    partitions->count > 1 ? "That holds in partition" : NULL, NULL};
        finding = (struct finding){true, name, "A rule sends this job to partition", NULL};
    }
    if (finding.fires && partitions->count > 1)
        finding.rest = partitions_spared(rule, view);
    return finding;
}

static struct finding try_rule(const struct rule *rule, struct view *view)
{
    if (!(rule->looks_at & FIELD_BIT(JOB_PARTITION)))
        return (struct finding){.fires = fires_for_a_pick(rule, view)};
    return could_be_anywhere(view) ? try_any_partition(rule, view) : try_partitions(rule, view);
}

static bool looks_at_a_change(const struct test *test, struct view *before, struct view *after)
{
    EACH_OF (clause, test->clauses, test->count)
        EACH_OF (condition, clause->conditions, clause->count)
            if (!values_same(view_get(before, condition->field, condition->argument),
                             view_get(after, condition->field, condition->argument)))
                return true;
    return false;
}

/* A waiting job may break a rule through no act of its owner: the rule is newer, or Slurm or a
 * later rule filled the field in. */
static bool update_breaks(const struct rule *rule, struct view *after)
{
    struct view before;

    if (rule->applies_to == ON_UPDATES)
        return view_get(after, JOB_CHANGED, NULL)->given;
    view_init(&before, after->run, after->run->before);
    before.account_found = true;
    return !try_rule(rule, &before).fires || looks_at_a_change(&rule->when, &before, after) ||
           looks_at_a_change(&rule->unless, &before, after);
}

static void refuse(const struct rule *rule, struct view *view, const struct finding *finding)
{
    const struct value whole = *view_get(view, JOB_PARTITION, NULL);

    if (finding->partition)
        pick(view, JOB_PARTITION, finding->partition);
    const char *text = template_say(&rule->refusal, view);
    view->values[JOB_PARTITION] = whole;
    if (finding->advice)
        tenancy_verdict_refuse(view->run->verdict, rule->name, &rule->place, "%s (rule %s) %s %s.",
                               text, rule->name, finding->advice,
                               tenancy_say_text(finding->partition).text);
    else
        tenancy_verdict_refuse(view->run->verdict, rule->name, &rule->place, "%s (rule %s)", text,
                               rule->name);
}

void refusal_apply(const struct rule *rule, struct view *view)
{
    struct tenancy_verdict *verdict = view->run->verdict;
    struct finding finding = try_rule(rule, view);

    if (!finding.fires || (view->run->before && !update_breaks(rule, view)))
        return;
    if (!finding.rest || verdict->warn_only) {
        refuse(rule, view, &finding);
        return;
    }
    view_change(view, JOB_PARTITION, false, finding.rest, TENANCY_UNSET);
    if (verdict->trace)
        tenancy_verdict_detail(verdict, rule->name, &rule->place,
                               "rule %s leaves the job only partition %s.", rule->name,
                               field_say(view, JOB_PARTITION).text);
}

static bool is_about_partitions(const struct rule *rule)
{
    return rule->refusal.count && rule->applies_to != ON_UPDATES &&
           rule->looks_at & FIELD_BIT(JOB_PARTITION);
}

/* For a second look at refusals that came before a change: what a rule has filled in since then is
 * not held against the user. */
static void look_back(struct view *view, struct view *as_asked)
{
    const struct tenancy_request *asked = *view->run->asked;

    view_init(as_asked, view->run, asked);
    as_asked->account_found = true;
    view->as_asked = as_asked;
}

bool refusals_close(const struct tenancy_rules *rules, size_t count, struct view *view,
                    const char *partition)
{
    struct view as_asked;
    bool closed = false;

    look_back(view, &as_asked);
    view_get(view, JOB_PARTITION, NULL);
    bool given = view->values[JOB_PARTITION].given;
    view->values[JOB_PARTITION].given = true;
    for (size_t i = 0; !closed && i < count; i++)
        closed =
            is_about_partitions(&rules->items[i]) && fires_in(&rules->items[i], view, partition);
    view->values[JOB_PARTITION].given = given;
    view->as_asked = NULL;
    return closed;
}

void tenancy_rules_confirm(const struct tenancy_rules *rules, const struct tenancy_rule_run *run)
{
    struct view view;
    struct view as_asked;

    if (!rules || !*run->asked || !run->verdict->admitted)
        return;
    view_init(&view, run, &run->verdict->job);
    look_back(&view, &as_asked);
    EACH (rule, rules)
        if (is_about_partitions(rule))
            refusal_apply(rule, &view);
}
