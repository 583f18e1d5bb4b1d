/* What rules set and add holds through an update: run again on the job as it would be, they must
 * find nothing to change. So a default, which gives way to the user's own value, can be changed. */
#include "admit/rules/view.h"

#include "base/hostlist.h"

/* They do not bear on where or how a job runs. */
#define LABELS (FIELD_BIT(JOB_NAME) | FIELD_BIT(JOB_COMMENT) | FIELD_BIT(JOB_MAIL_USER))

struct cover {
    const struct tenancy_facts *facts;
    unsigned char *marks;
    unsigned char mark;
};

static bool mark_host(const char *name, void *context)
{
    const struct cover *cover = context;
    const struct tenancy_node *node = tenancy_map_find(&cover->facts->nodes_by_name, name);

    if (node)
        cover->marks[node - cover->facts->nodes] |= cover->mark;
    return true;
}

static bool same_hosts(struct view *view, const char *one, const char *other)
{
    const struct tenancy_facts *facts = view->run->facts;
    unsigned char *marks =
        facts ? tenancy_arena_alloc(view->arena, facts->node_count + 1, 1) : NULL;

    if (!marks ||
        !tenancy_hostlist_each(one ? one : "", mark_host, &(struct cover){facts, marks, 1}) ||
        !tenancy_hostlist_each(other ? other : "", mark_host, &(struct cover){facts, marks, 2}))
        return false;
    return !memchr(marks, 1, facts->node_count) && !memchr(marks, 2, facts->node_count);
}

static bool all_in(const struct value *value, const char *list)
{
    for (size_t i = 0; i < value->count; i++)
        if (!list_has(list, span_of(value->items[i])))
            return false;
    return true;
}

static bool same(enum field_id id, struct view *one, struct view *other)
{
    const struct value *a = view_get(one, id, NULL);
    const struct value *b = view_get(other, id, NULL);

    if (values_same(a, b))
        return true;
    if (id == JOB_EXCLUDE || id == JOB_NODELIST)
        return same_hosts(one, a->text, b->text);
    /* Slurm sorts these. */
    return (all_fields[id].kind == FIELD_NAMES || all_fields[id].kind == FIELD_ACCOUNTS) &&
           all_in(a, b->text) && all_in(b, a->text);
}

/* The job before and after the update, and what the rules would make of each. */
struct views {
    struct view was, was_due, is, is_due;
};

static bool is_undone(enum field_id id, struct views *views)
{
    /* A job's record has only the level that was typed, and no update changes its effect. */
    if (id == JOB_PRIORITY)
        return !same(id, &views->was_due, &views->is_due);
    if (same(id, &views->is, &views->is_due))
        return false;
    if (!same(id, &views->was, &views->is))
        return true;
    /* A rule may be newer than the job, which can then still be changed in other ways. */
    return !(FIELD_BIT(id) & LABELS) && !same(id, &views->was_due, &views->is_due);
}

void tenancy_rules_keep(const struct tenancy_rule_run *run, const struct tenancy_request *was_due,
                        const struct tenancy_request *is_due, const struct tenancy_authors *authors)
{
    struct views views;
    struct view *const each[] = {&views.was, &views.was_due, &views.is, &views.is_due};
    const struct tenancy_request *const jobs[] = {run->before, was_due, &run->verdict->job, is_due};

    for (size_t i = 0; i < COUNT_OF(each); i++) {
        view_init(each[i], run, jobs[i]);
        each[i]->account_found = true;
    }
    for (enum field_id id = 0; id < JOB_FIELD_COUNT; id++) {
        const struct rule *rule = authors->of_field[id];

        /* Tags in a constraint have become exclusions. */
        if (!rule && id == JOB_EXCLUDE)
            rule = authors->of_field[JOB_CONSTRAINT];
        if (rule && is_undone(id, &views))
            tenancy_verdict_refuse(run->verdict, rule->name, &rule->place,
                                   "rule %s decides this job's %s (%s), and the update would get "
                                   "round that; submit the job anew.",
                                   rule->name, all_fields[id].name,
                                   field_say(&views.is_due, id).text);
    }
}
