#include "sync/plan/plan.h"

#include "client/settings.h"
#include "policy/lookup.h"

/* Each count of a user's jobs, and the limit that says the same of one association. */
static const char *const counts[][2] = {{"MaxJobs", "GrpJobs"}, {"MaxSubmitJobs", "GrpSubmitJobs"}};

static bool is_replaced(const struct session *session, const char *count)
{
    const struct tree *tree = session->tree;

    EACH_OF (qos, tree->qos, tree->qos_count) {
        const struct tenancy_qos *entry =
            tenancy_map_find(&session->policy->qos_by_name, qos->account);
        if (!(entry && entry->outside_quota) && qos_replaces_count(qos, count))
            return true;
    }
    return false;
}

/* NULL: it needs no second limit, since the site's own is as tight. The plugin itself keeps a
 * count of 0. */
static const char *count_to_guard(json_t *settings, const char *count, const char *sites)
{
    const char *value = text_at(settings, count);

    if (!value || same_text(value, "0") ||
        (sites && strtoll(sites, NULL, 10) <= strtoll(value, NULL, 10)))
        return NULL;
    return value;
}

bool counts_lag(const struct session *session, const char *key)
{
    const struct step step = {.actual = tenancy_map_find(&session->tree->by_key, key),
                              .before = record_find(&session->applied, key)};

    if (!step.actual || !account_named(session->policy, step.actual->account))
        return false;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const char *guard = text_at(step.before.settings, counts[i][1]);
        if (count_to_guard(step.before.settings, counts[i][0],
                           step_site_value(&step, counts[i][1])) &&
            !same_text(guard, "0") && is_replaced(session, counts[i][0]) != (guard != NULL))
            return true;
    }
    return false;
}

static void guard_counts(struct plan *plan, const char *count, const char *guard)
{
    if (!is_replaced(plan->session, count))
        return;
    EACH_STEP (step, plan) {
        const char *value =
            count_to_guard(step->record.settings, count, step_site_value(step, guard));
        if (value)
            put(step->record.settings, guard, json_string(value));
    }
}

static bool any_association_has(const struct tree *tree, const char *name)
{
    EACH_OF (association, tree->associations, tree->count)
        if (text_at(association->settings, name))
            return true;
    return false;
}

/* The plugin enforces these. Slurm's must only not hold for ever a job that the policy admits: a
 * tighter one of the QOS is raised, and the QOS is given one to replace those of associations. */
static void want_limits(struct plan *plan, const struct tenancy_qos *qos)
{
    struct tree *tree = plan->session->tree;
    json_auto_t *wanted = json_object();
    struct step *step = plan_step(plan, QOS_CLUSTER, qos->name, NULL, NULL);

    step_begin_record(step, FOR_QOS, NULL);
    per_job_settings(wanted, &qos->limits);
    EACH_PAIR (name, value, wanted) {
        const char *own = step_site_value(step, name);
        uint64_t needed = json_is_string(value) ? strtoull(json_string_value(value), NULL, 10)
                                                : setting_largest(name);
        if (own || any_association_has(tree, name))
            put(step->record.settings, name,
                say("%" PRIu64, amount_max(needed, own ? strtoull(own, NULL, 10) : 0)));
    }
}

void plan_qos(struct plan *plan)
{
    const struct tenancy_policy *policy = plan->session->policy;

    if (policy->warn_only)
        return;
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        guard_counts(plan, counts[i][0], counts[i][1]);
    for (size_t i = 0; !plan->scope.users && i < policy->qos_count; i++) {
        const char *name = policy->qos[i].name;
        if (tree_qos(plan->session->tree, name))
            want_limits(plan, &policy->qos[i]);
        else
            add_note("qos names %s, which Slurm lacks: sacctmgr add qos %s", name, name);
    }
}
