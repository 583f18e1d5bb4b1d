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
    EACH_OF (entry, session->policy->qos, session->policy->qos_count) {
        struct association coming = {.settings = NEW_OBJECT};
        written_settings(coming.settings, entry->slurm, true);
        qos_per_user_settings(coming.settings, &entry->per_user);
        if (!entry->outside_quota && qos_replaces_count(&coming, count))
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
    SCRATCH_SCOPE;
    const struct step step = {.actual = tenancy_map_find(&session->tree->by_key, key),
                              .before = record_find(&session->applied, key)};

    if (!step.actual || !step.actual->user || !account_named(session->policy, step.actual->account))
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
        if (value && step->user)
            put(step->record.settings, guard, json_string(value));
    }
}

void plan_counts(struct plan *plan)
{
    for (size_t i = 0; !plan->session->policy->warn_only && i < COUNT_OF(counts); i++)
        guard_counts(plan, counts[i][0], counts[i][1]);
}
