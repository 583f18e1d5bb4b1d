#include "sync/plan/plan.h"

#include "client/settings.h"

struct plan *plan_new(struct session *session, struct plan_scope scope)
{
    struct plan *plan = NEW(struct plan);

    /* The steps point into these, and applying them has the session read both anew. */
    scope_keep(session->tree->memory);
    scope_keep(session->applied.memory);
    *plan = (struct plan){session, scope, .last = &plan->steps, .changes = NEW_ARRAY};
    return plan;
}

struct step *plan_step(struct plan *plan, const char *cluster, const char *account,
                       const char *user, const char *partition)
{
    const char *key = association_key(cluster, account, user, partition);
    const struct tenancy_policy *policy = plan->session->policy;
    struct step *step = tenancy_map_find(&plan->by_key, key);

    if (step)
        return step;
    step = map_set(&plan->by_key, key, NEW(struct step));
    *step = (struct step){
        .key = key,
        .cluster = cluster,
        .account = account,
        .user = user,
        .partition = partition,
        .actual = tenancy_map_find(&plan->session->tree->by_key, key),
        .before = record_find(&plan->session->applied, key),
        .backs_out = policy && policy->warn_only,
        .shared = policy && policy->cluster_count > 1,
        .set = NEW_OBJECT,
        .events = NEW_ARRAY,
    };
    *plan->last = step;
    plan->last = &step->next;
    return step;
}

void step_begin_record(struct step *step, enum record_kind kind, const char *tenant)
{
    step->record = record_copy((struct record){kind, step->key, step->cluster, step->account,
                                               step->user, step->partition, .tenant = tenant});
}

bool step_follows_balance(const struct step *step, const char *name)
{
    return step->budget &&
           (same_text(name, step->budget->whole) || same_text(name, step->budget->running));
}

bool plan_covers(const struct plan *plan, const char *tenant, const char *user)
{
    if (!plan->scope.users)
        return true;
    if (!user || (plan->scope.tenant && !same_text(plan->scope.tenant, tenant)))
        return false;
    return json_object_get(plan->people->covered, user) != NULL;
}

void step_set(struct step *step, const char *name, const char *wanted)
{
    const char *actual =
        step->actual ? association_setting(step->actual, name) : setting_default(name);

    if (!wanted)
        wanted = setting_default(name);
    if (!same_text(actual, wanted))
        put(step->set, name, render_text(wanted));
}

static void step_compare(struct step *step)
{
    if (step->action == ACTION_REMOVE || (!step->actual && !step->record.kind))
        return;
    EACH_PAIR (name, value, step->record.settings) {
        step_set(step, name, json_string_value(value));
    }
    step_keep_earlier(step);
    if (!step->actual)
        step->action = ACTION_ADD;
    else if (json_object_size(step->set) || step->is_default)
        step->action = ACTION_CHANGE;
}

struct plan *plan_make(struct session *session, struct plan_scope scope)
{
    struct plan *plan = plan_new(session, scope);

    plan->people = people_resolve(session, &plan->scope);
    if (!plan->people || !plan_wants(plan))
        return NULL;
    plan_counts(plan);
    plan_licenses(plan);
    plan_qos(plan);
    plan_grants(plan);
    if (!plan_shares(plan) || !plan_check_tres(plan))
        return NULL;
    plan_leavers(plan);
    plan_job_limits(plan);
    EACH_STEP (step, plan)
        step_compare(step);
    if (scope.narrow)
        scope.narrow(plan, scope.context);
    plan_strandings(plan);
    plan_describe(plan);
    return plan;
}
