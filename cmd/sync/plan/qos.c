/* The QOS that a policy wants. */
#include "sync/plan/plan.h"

#include "client/settings.h"
#include "model/lending.h"
#include "policy/lookup.h"

static bool any_association_has(const struct tree *tree, const char *name)
{
    EACH_OF (association, tree->associations, tree->count)
        if (text_at(association->settings, name))
            return true;
    return false;
}

/* The plugin enforces these too, so one on a resource that Slurm does not track can be left out. */
static void want_per_job(const struct tree *tree, struct step *step, const struct tenancy_qos *qos)
{
    json_auto_t *wanted = json_object();

    per_job_settings(wanted, &qos->limits);
    EACH_PAIR (name, value, wanted) {
        if (setting_tres(name) && !json_object_get(tree->tres_ids, setting_tres(name)))
            continue;
        put(step->record.settings, name,
            json_is_null(value) && any_association_has(tree, name)
                ? say("%" PRIu64, setting_largest(name))
                : json_incref(value));
    }
}

static bool loosens(const char *name)
{
    return starts_with(name, "Grp") || starts_with(name, "MaxJobsP") ||
           starts_with(name, "MaxSubmitJobsP") || same_text(name, "LimitFactor");
}

/* Slurm takes a QOS's limit in place of an association's, so one that cannot be reached lifts a
 * quota. A QOS of the site's that has such settings already goes as far as they take it. */
static void want_way_past(const struct plan *plan, struct step *step)
{
    json_auto_t *shared = json_object();
    struct tenancy_amounts amounts = amounts_in(plan->session->policy, NULL, OF_QUOTAS);

    EACH_PAIR (name, value, step->actual && !step->before.made ? step->actual->settings : NULL) {
        if (loosens(name) && step_site_value(step, name))
            return;
    }
    quota_settings(shared, &amounts);
    EACH_PAIR (name, value, shared) {
        if (!json_object_get(step->record.settings, name))
            put(step->record.settings, name, say("%d", INT32_MAX));
    }
    /* These take the place of a user's counts. */
    EACH_PAIR (name, value, shared) {
        const char *own = setting_tres(name) ? NULL : textf("Max%sPU", name + strlen("Grp"));
        if (own && !json_object_get(step->record.settings, own))
            put(step->record.settings, own, say("%d", INT32_MAX));
    }
}

static struct step *want(struct plan *plan, const char *name)
{
    struct step *step = plan_step(plan, QOS_CLUSTER, name, NULL, NULL);

    if (!step->record.kind)
        step_begin_record(step, FOR_QOS, NULL);
    return step;
}

static void want_entry(struct plan *plan, const struct tenancy_qos *qos)
{
    const struct session *session = plan->session;
    struct step *step = want(plan, qos->name);
    const char *preempts = NULL;

    written_settings(step->record.settings, qos->slurm, true);
    want_per_job(session->tree, step, qos);
    qos_per_user_settings(step->record.settings, &qos->per_user);
    if (qos->outside_quota)
        want_way_past(plan, step);
    for (size_t i = 0; i < qos->preempts.count; i++) {
        const char *name = qos->preempts.items[i];
        if (tree_qos(session->tree, name) || tenancy_map_find(&session->policy->qos_by_name, name))
            preempts = joined(preempts, ",", name);
        else
            add_note("QOS %s is to preempt %s, which Slurm lacks: name it under 'qos'", qos->name,
                     name);
    }
    if (qos->preempts.place.line)
        put(step->record.settings, SETTING_PREEMPT, render_text(sorted_list(preempts)));
}

/* Slurm has no mark on a QOS that gives way, but a list on each that it gives way to. */
static void want_to_preempt(struct plan *plan, const char *name, const char *preemptible)
{
    const struct tenancy_qos *entry = tenancy_map_find(&plan->session->policy->qos_by_name, name);

    if (entry && (entry->preemptible || entry->preempts.place.line))
        return;
    struct step *step = want(plan, name);
    put(step->record.settings, SETTING_PREEMPT,
        render_text(sorted_list(joined(step_site_value(step, SETTING_PREEMPT), ",", preemptible))));
}

void plan_qos(struct plan *plan)
{
    const struct session *session = plan->session;
    const struct tenancy_policy *policy = session->policy;
    const char *preemptible = NULL;

    EACH_OF (qos, policy->qos, plan->scope.users ? 0 : policy->qos_count) {
        if (!policy->warn_only)
            want_entry(plan, qos);
        else if (record_find(&session->applied, association_key(QOS_CLUSTER, qos->name, NULL, NULL))
                     .made &&
                 tree_qos(session->tree, qos->name))
            want(plan, qos->name);
        /* Where GPUs are lent, its jobs borrow. */
        if (qos->preemptible && !policy->warn_only && !tenancy_lending_on(policy, session->cluster))
            preemptible = joined(preemptible, ",", qos->name);
    }
    EACH_OF (qos, policy->qos, preemptible ? policy->qos_count : 0)
        want_to_preempt(plan, qos->name, preemptible);
    EACH_OF (qos, session->tree->qos, preemptible ? session->tree->qos_count : 0)
        if (!record_find(&session->applied, qos->key).made)
            want_to_preempt(plan, qos->account, preemptible);
}
