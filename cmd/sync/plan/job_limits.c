/* The plugin enforces max_time and per_job, so Slurm needs no MaxWall or MaxTRES for them. But one
 * that the site has would hold for ever a job that the policy admits, so it is raised to match.
 * None is lowered: that would strand jobs that are waiting. */
#include "client/settings.h"
#include "model/overlay.h"
#include "policy/lookup.h"
#include "sync/plan/plan.h"

/* An association's limit, as those below it will inherit it. */
struct handed_down {
    uint64_t value;
    bool adopted;
};

/* One setting's way down the tree. */
struct descent {
    struct plan *plan;
    const char *name;
    struct tenancy_map accounts; /* by key, to struct handed_down */
};

/* What the policy says of it for one association. */
struct ruling {
    uint64_t value;
    bool is_own;      /* the platform has written it for this very tenant or member */
    bool is_specific; /* or for the member's role */
};

static uint64_t amount_of(const char *text)
{
    return text ? strtoull(text, NULL, 10) : TENANCY_UNLIMITED;
}

static void want(struct step *step, const char *name, uint64_t value)
{
    put(step->record.settings, name,
        value == TENANCY_UNLIMITED ? json_null() : say("%" PRIu64, amount_min(value, INT32_MAX)));
}

static struct ruling ruling_for(const struct descent *descent, const struct step *step)
{
    const struct tenancy_policy *policy = descent->plan->session->policy;
    const struct tenancy_account *account = account_named(policy, step->account);
    enum tenancy_level level = TENANCY_OF_DEFAULTS;
    struct tenancy_layers layers;

    tenancy_layers_of_user(&layers, policy, account->tenant, step->role, step->member);
    struct tenancy_number limit = per_job_limit(&layers, descent->name, &level);
    bool by_platform = limit.place.line && !tenancy_tenant_wrote(policy, &limit.place);
    bool is_own = by_platform && level == (step->user ? TENANCY_OF_MEMBER : TENANCY_OF_TENANT);
    return (struct ruling){limit.value, is_own,
                           is_own || (by_platform && level == TENANCY_OF_ROLE)};
}

/* For a tenant's account, or the association of a member or a guest. */
static struct handed_down follow_policy(const struct descent *descent, struct step *step,
                                        struct handed_down above)
{
    const char *name = descent->name;
    struct ruling ruling = ruling_for(descent, step);
    uint64_t own = amount_of(step_site_value(step, name));
    bool adopted = flag_at(step->before.adopted, name);

    /* It is written under `slurm`. */
    if (json_object_get(step->record.settings, name))
        return (struct handed_down){amount_of(text_at(step->record.settings, name)), false};

    if (own != TENANCY_UNLIMITED) {
        adopted = (adopted && text_at(step->before.earlier, name)) ||
                  (ruling.is_own && ruling.value == own);
        if (!adopted && !(ruling.is_own && ruling.value > own))
            return (struct handed_down){own, false};
        if (ruling.value != TENANCY_UNLIMITED && (ruling.is_own || !step->user)) {
            want(step, name, amount_max(own, ruling.value));
            return (struct handed_down){amount_max(own, ruling.value), adopted};
        }
        if (ruling.is_own)
            want(step, name, TENANCY_UNLIMITED);
    } else if (ruling.is_own && ruling.value == above.value && above.value != TENANCY_UNLIMITED) {
        adopted = put(step->record.adopted, name, json_true());
    }
    uint64_t needed = ruling.value == TENANCY_UNLIMITED ? setting_largest(name) : ruling.value;
    if (needed > above.value && (adopted || ruling.is_specific || (step->user && above.adopted))) {
        want(step, name, needed);
        above.value = needed;
    }
    return (struct handed_down){above.value, adopted};
}

static struct handed_down limit_of(struct descent *descent, const char *cluster,
                                   const char *account);

static struct handed_down work_out(struct descent *descent, const char *key, const char *cluster)
{
    const struct session *session = descent->plan->session;
    const struct association *actual = tenancy_map_find(&session->tree->by_key, key);
    struct step *step = tenancy_map_find(&descent->plan->by_key, key);
    struct record record = step ? step->record : record_find(&session->applied, key);
    const char *parent = text_at(record.settings, "Parent");
    const char *own = actual ? association_setting(actual, descent->name) : NULL;
    struct handed_down above = {TENANCY_UNLIMITED, false};

    if (!parent)
        parent = actual ? association_setting(actual, "Parent") : "root";
    if (parent)
        above = limit_of(descent, cluster, parent);
    if (step && !step->leaving && record.kind == FOR_TENANT)
        return follow_policy(descent, step, above);
    /* A tenant that has become a project loses what the policy had adopted. */
    if (step && !step->leaving && flag_at(step->before.adopted, descent->name))
        return above;
    bool adopted = flag_at(record.adopted, descent->name);
    if (own)
        return (struct handed_down){amount_of(own), adopted};
    above.adopted = adopted || (above.adopted && record.kind != FOR_TENANT);
    return above;
}

static struct handed_down limit_of(struct descent *descent, const char *cluster,
                                   const char *account)
{
    const char *key = association_key(cluster, account, NULL, NULL);
    struct handed_down *limit = tenancy_map_find(&descent->accounts, key);

    if (limit)
        return *limit;
    /* It is entered first, in case the parents go round in a circle. */
    limit = map_set(&descent->accounts, key, NEW(struct handed_down));
    *limit = (struct handed_down){TENANCY_UNLIMITED, false};
    return *limit = work_out(descent, key, cluster);
}

static void add_names(json_t *names, json_t *settings)
{
    EACH_PAIR (name, value, settings) {
        if (setting_is_per_job(name))
            put(names, name, json_true());
    }
}

void plan_job_limits(struct plan *plan)
{
    const struct session *session = plan->session;
    json_auto_t *names = json_object();

    if (session->policy->warn_only)
        return;
    EACH_OF (association, session->tree->associations, session->tree->count)
        add_names(names, association->settings);
    EACH_STEP (step, plan)
        add_names(names, step->before.earlier);
    EACH_PAIR (name, mark, names) {
        struct descent descent = {plan, name, {0}};
        EACH_STEP (step, plan) {
            if (step->leaving || !step->record.kind || (step->user && !step->role))
                continue;
            struct handed_down above = limit_of(&descent, step->cluster, step->account);
            if (step->user)
                follow_policy(&descent, step, above);
        }
    }
}
