#include "sync/plan/plan.h"

#include "client/settings.h"

struct plan *plan_new(struct session *session, struct plan_scope scope)
{
    struct plan *plan = must(calloc(1, sizeof(*plan)));

    plan->session = session;
    plan->scope = scope;
    plan->last = &plan->steps;
    plan->changes = json_array();
    return plan;
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    EACH_STEP (step, plan) {
        json_decref(step->record);
        json_decref(step->set);
        json_decref(step->jobs);
        json_decref(step->events);
    }
    json_decref(plan->changes);
    people_free(plan->people);
    tenancy_arena_free(&plan->arena);
    free(plan);
}

struct step *plan_step(struct plan *plan, const char *cluster, const char *account,
                       const char *user, const char *partition)
{
    const char *key = association_key(&plan->arena, cluster, account, user, partition);
    const struct tenancy_policy *policy = plan->session->policy;
    void **slot = must(tenancy_map_insert(&plan->by_key, &plan->arena, key));

    if (*slot)
        return *slot;
    struct step *step = must(tenancy_arena_alloc(&plan->arena, 1, sizeof(*step)));
    *step = (struct step){
        .key = key,
        .cluster = cluster,
        .account = account,
        .user = user,
        .partition = partition,
        .actual = tenancy_map_find(&plan->session->tree->by_key, key),
        .before = json_object_get(plan->session->applied, key),
        .backs_out = policy && policy->warn_only,
        .shared = policy && policy->cluster_count > 1,
        .set = json_object(),
        .events = json_array(),
    };
    *slot = *plan->last = step;
    plan->last = &step->next;
    return step;
}

void step_begin_record(struct step *step, const char *kind, const char *tenant)
{
    json_decref(step->record);
    step->record =
        pack("{so so so so ss? ss s{}}", "cluster", render_text(step->cluster), "account",
             render_text(step->account), "user", render_text(step->user), "partition",
             render_text(step->partition), "tenant", tenant, "kind", kind, "settings");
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

void step_compare(struct step *step)
{
    if (step->action == ACTION_REMOVE || (!step->actual && !step->record))
        return;
    EACH_PAIR (name, value, json_object_get(step->record, "settings")) {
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
    if (!plan->people || !plan_wants(plan)) {
        plan_free(plan);
        return NULL;
    }
    plan_qos(plan);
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
