/* Which QOS each association has, and which by default. Only what it would otherwise lack is set,
 * and so only that is ever taken back. */
#include "sync/plan/plan.h"

#include "client/settings.h"
#include "model/allocation.h"
#include "model/overlay.h"
#include "policy/lookup.h"

/* An association as it will be: either may be NULL, and both are above root. */
struct place {
    struct step *step;
    const struct association *actual;
};

static struct place place_above(const struct plan *plan, struct place place)
{
    const struct step *step = place.step;
    const char *parent = !step        ? NULL
                         : step->user ? step->account
                                      : text_at(step->record.settings, "Parent");

    if (!parent && place.actual && !place.actual->parent)
        return (struct place){0};
    const char *key = parent || !place.actual
                          ? association_key(step->cluster, text_or(parent, "root"), NULL, NULL)
                          : place.actual->parent->key;
    return (struct place){tenancy_map_find(&plan->by_key, key),
                          tenancy_map_find(&plan->session->tree->by_key, key)};
}

/* What it will have of QOS:NAME or DefaultQOS, by itself or from above, as planned so far. */
static const char *planned(const struct plan *plan, struct place place, const char *name)
{
    for (int depth = 0; (place.step || place.actual) && depth < TENANCY_MAX_LEVELS; depth++) {
        const struct step *step = place.step;
        bool was_ours = step && json_object_get(step->before.settings, name), decides = false;
        const char *value = step ? text_at(step->record.settings, name) : NULL;

        if (!value && was_ours)
            value = text_at(step->before.earlier, name);
        else if (!value && place.actual)
            value = association_own(place.actual, name, &decides);
        if (value || decides)
            return value;
        place = place_above(plan, place);
    }
    return NULL;
}

static bool will_exist(const struct plan *plan, const char *qos)
{
    const struct session *session = plan->session;

    if (tree_qos(session->tree, qos) ||
        (!plan->scope.narrow &&
         tenancy_map_find(&plan->by_key, association_key(QOS_CLUSTER, qos, NULL, NULL))))
        return true;
    add_note("Slurm lacks QOS %s: name it under the policy's 'qos', and apply", qos);
    return false;
}

static void grant(const struct plan *plan, struct step *step, const char *qos)
{
    const char *name = textf(SETTING_QOS_PREFIX "%s", qos);

    if (will_exist(plan, qos) && !planned(plan, (struct place){step, step->actual}, name))
        put(step->record.settings, name, json_string("yes"));
}

static void grant_all(const struct plan *plan, struct step *step, const struct tenancy_names *list)
{
    for (size_t i = 0; list && i < list->count; i++)
        grant(plan, step, list->items[i]);
}

/* A user gets from their account what is not written for their role or for them. */
static const struct tenancy_names *written_for(const struct step *step,
                                               const struct tenancy_policy *policy,
                                               const struct tenancy_layers *layers,
                                               enum tenancy_limit id, enum tenancy_level *level)
{
    const struct tenancy_names *names = tenancy_layers_names(layers, id, level);

    return names && (!step->user || *level == TENANCY_OF_MEMBER || *level == TENANCY_OF_ROLE) &&
                   tenancy_platform_allows(policy, &names->place)
               ? names
               : NULL;
}

static void follow_limits(const struct plan *plan, struct step *step,
                          const struct tenancy_tenant *tenant)
{
    const struct tenancy_policy *policy = plan->session->policy;
    enum tenancy_level level = TENANCY_OF_DEFAULTS;
    struct tenancy_layers layers;

    tenancy_layers_of_user(&layers, policy, tenant, step->role, step->member);
    grant_all(plan, step, written_for(step, policy, &layers, LIMIT_QOS, &level));

    const struct tenancy_names *usual =
        written_for(step, policy, &layers, LIMIT_DEFAULT_QOS, &level);
    if (!usual || !will_exist(plan, *usual->items))
        return;
    grant(plan, step, *usual->items);
    if (step->user || level == TENANCY_OF_TENANT ||
        !same_text(planned(plan, (struct place){step, step->actual}, SETTING_DEFAULT_QOS),
                   *usual->items))
        put(step->record.settings, SETTING_DEFAULT_QOS, say("%s", *usual->items));
}

/* Those above it come first. */
static void visit(const struct plan *plan, struct tenancy_map *visited, struct step *step)
{
    const struct tenancy_account *account =
        step ? account_named(plan->session->policy, step->account) : NULL;

    if (!account || !step->record.kind || step->leaving || tenancy_map_find(visited, step->key))
        return;
    if (!step->user) {
        map_set(visited, step->key, step);
        visit(plan, visited, place_above(plan, (struct place){step, step->actual}).step);
    }
    if (step->record.kind == FOR_PROJECT)
        grant_all(plan, step, tenancy_allocation_qos(account));
    else if (!step->backs_out && (step->role || step->record.kind == FOR_TENANT))
        follow_limits(plan, step, account->tenant);
}

void plan_grants(struct plan *plan)
{
    struct tenancy_map visited = {0};

    /* Each account's step comes before those of its users. */
    EACH_STEP (step, plan)
        visit(plan, &visited, step);
}
