#include "client/settings.h"
#include "model/lending.h"
#include "model/nodes.h"
#include "policy/lookup.h"
#include "session/terms.h"
#include "sync/nodes/nodes.h"
#include "sync/sync.h"

/* The plan may be NULL. */
static bool carry_out(struct plan *plan, json_t *changes)
{
    return plan && (!plan->session->origin || plan_apply(plan)) &&
           json_array_extend(changes, plan->changes) == 0;
}

static void take_back(struct step *step)
{
    step->record = record_copy(step->before);
    json_object_clear(step->set);
    step->action = ACTION_KEEP;
    step->leaving = step->is_default = false;
}

/* Even a tighter value must not take its place: a tenant could drop that again. */
const char *step_undoes_site_limit(const struct step *step)
{
    const json_t *recorded = step->before.settings;
    const json_t *wanted = step->record.settings;

    if (!step->actual || (step->leaving && step->action != ACTION_REMOVE))
        return NULL;
    EACH_PAIR (name, value, step->actual->settings) {
        if (setting_is_limit(name) && !json_equal(value, json_object_get(recorded, name)) &&
            (step->action == ACTION_REMOVE || json_object_get(step->set, name) ||
             (step->user && json_object_get(wanted, name))))
            return name;
    }
    return NULL;
}

/* A change that was accepted while slurmdbd was away could not be checked for this. */
static void spare_site_limits(struct plan *plan, void *nothing)
{
    (void)nothing;
    EACH_STEP (step, plan) {
        const char *name = step_undoes_site_limit(step);
        if (!name)
            continue;
        add_note("%s has %s from the site, and waits for 'stenant apply'",
                 joined(step->user, " in ", step->account), name);
        take_back(step);
    }
}

static bool move_members(struct session *session, const struct reach *reach, json_t *changes)
{
    bool good = true;

    EACH_PAIR (tenant, users, reach->members) {
        SCRATCH_SCOPE;
        struct plan_scope scope = {.prune = reach->prune,
                                   .users = users,
                                   .tenant = tenant,
                                   .coming = session->origin ? NULL : reach->accounts,
                                   .narrow = reach->by_tenant ? spare_site_limits : NULL};
        good = good && carry_out(plan_make(session, scope), changes);
    }
    return good;
}

/* What a change of limits moves is what the planner wants with it, and did not want without. */
struct difference {
    const struct reach *reach;
    json_t *without;   /* {KEY: settings} */
    json_t *unapplied; /* {ACCOUNT: its cluster} */
};

static void gather_wants(struct plan *plan, void *difference)
{
    EACH_STEP (step, plan) {
        if (step->record.kind && !step->leaving)
            put(((struct difference *)difference)->without, step->key,
                json_incref(step->record.settings));
        take_back(step);
    }
}

static void add_differing(json_t *names, json_t *these, const json_t *those)
{
    EACH_PAIR (name, value, these) {
        if (!json_equal(value, json_object_get(those, name)))
            put(names, name, json_true());
    }
}

static void copy_setting(json_t *to, const json_t *from, const char *name)
{
    if (json_object_get(from, name))
        put(to, name, json_incref(json_object_get(from, name)));
    else
        json_object_del(to, name);
}

/* Leaves the step its last applied record, with only these settings changed. */
static void keep_only(struct step *step, json_t *names)
{
    struct record whole = step->record;
    json_auto_t *set = json_copy(step->set);

    take_back(step);
    EACH_PAIR (name, mark, names) {
        copy_setting(step->record.settings, whole.settings, name);
        copy_setting(step->record.earlier, whole.earlier, name);
        copy_setting(step->record.adopted, whole.adopted, name);
        copy_setting(step->set, set, name);
    }
    if (json_object_size(step->set))
        step->action = ACTION_CHANGE;
}

static void keep_difference(struct plan *plan, void *context)
{
    const struct difference *difference = context;

    plan->people->memo = NULL; /* who is in which group is for an apply or a tick to say */
    EACH_STEP (step, plan) {
        const char *tenant = step->record.tenant;
        json_t *without = json_object_get(difference->without, step->key);
        json_auto_t *names = json_object();

        /* These come and go with a limit. */
        if (same_text(step->cluster, LICENSE_CLUSTER) ||
            (!is_cluster(step->cluster) &&
             tenancy_qos_is_share(plan->session->cluster, step->account))) {
            if (step->leaving ? !without : json_equal(without, step->record.settings))
                take_back(step);
            continue;
        }
        if (without && !step->leaving && tenant &&
            json_object_get(difference->reach->limits, tenant)) {
            add_differing(names, step->record.settings, without);
            add_differing(names, without, step->record.settings);
        }
        if (json_object_size(names) && !step->user && !(step->actual && step->before.kind))
            put(difference->unapplied, step->account, say("%s", step->cluster));
        if (json_object_size(names) && step->actual && step->before.kind)
            keep_only(step, names);
        else
            take_back(step);
    }
    if (difference->reach->by_tenant)
        spare_site_limits(plan, NULL);
}

static bool plan_without(struct session *session, const struct accepted *accepted,
                         struct difference *difference)
{
    SCRATCH_SCOPE;
    struct session earlier = *session;
    struct tenancy_sources sources = sources_over(accepted->sources, accepted->earlier_overlay);

    if (!(earlier.policy =
              policy_at(&sources, accepted->reach.since ? accepted->reach.since : time(NULL))))
        return fail("the policy that the change was made to does not load; run 'stenant apply'");
    return plan_make(&earlier, (struct plan_scope){.narrow = gather_wants, .context = difference});
}

static bool move_limits(struct session *session, const struct accepted *accepted, json_t *changes)
{
    size_t notes = notes_count();
    struct difference difference = {&accepted->reach, NEW_OBJECT, NEW_OBJECT};
    struct plan_scope scope = {.narrow = keep_difference, .context = &difference};
    bool good = plan_without(session, accepted, &difference) &&
                carry_out(plan_make(session, scope), changes);

    /* The planner's notes are about the whole policy. */
    notes_keep(notes);
    EACH_PAIR (account, cluster, difference.unapplied) {
        add_note("account %s is not applied yet on cluster %s; its limits wait for 'stenant "
                 "apply'",
                 account, json_string_value(cluster));
    }
    return good;
}

/* Will Slurm have the account above it? */
static bool has_place(const struct plan *plan, const struct step *step, const json_t *accounts)
{
    const char *parent = text_at(step->record.settings, "Parent");
    const struct step *above =
        parent ? tenancy_map_find(&plan->by_key, association_key(step->cluster, parent, NULL, NULL))
               : NULL;

    return !above || above->actual ||
           (json_object_get(accounts, parent) && above->record.kind &&
            has_place(plan, above, accounts));
}

/* A new account comes whole. Of one that has been applied, only the terms of its budget do. */
static void keep_accounts(struct plan *plan, void *accounts)
{
    json_t *names = NEW_OBJECT;

    EACH_OF (budget, budget_settings, TENANCY_UNITS) {
        put(names, budget->whole, json_true());
        put(names, budget->running, json_true());
    }
    plan->people->memo = NULL;
    EACH_STEP (step, plan) {
        json_t *terms = step->record.terms;
        if (step->user || !is_cluster(step->cluster) || !json_object_get(accounts, step->account) ||
            !has_place(plan, step, accounts)) {
            take_back(step);
        } else if (step->actual && step->before.kind && !step->leaving) {
            keep_only(step, names);
            step->record.terms = terms;
        }
    }
}

static bool move_accounts(struct session *session, json_t *accounts, json_t *changes)
{
    SCRATCH_SCOPE;
    size_t notes = notes_count();
    bool good = carry_out(
        plan_make(session, (struct plan_scope){.narrow = keep_accounts, .context = accounts}),
        changes);

    notes_keep(notes); /* the planner's are about the whole policy */
    return good;
}

static void add_moved(json_t *moved, const struct tenancy_policy *before,
                      const struct tenancy_policy *after, const struct tenancy_account *is)
{
    const struct terms none = {.kind = TENANCY_NO_ALLOCATION};
    const struct tenancy_account *both[] = {account_named(before, is->name), is};
    json_t *terms[COUNT_OF(both)] = {0};

    for (size_t i = 0; i < COUNT_OF(both); i++)
        terms[i] = both[i] && tenancy_account_metered(both[i])
                       ? scratch_json(terms_of(after, both[i], &none))
                       : json_null();
    if (both[0] && json_equal(terms[0], terms[1]))
        return;
    put(moved, is->name, json_true());
    for (size_t i = 0; i < COUNT_OF(both); i++)
        if (both[i] && both[i]->allocation && both[i]->allocation->high)
            put(moved, both[i]->allocation->high->name, json_true());
}

json_t *accounts_moved(const struct tenancy_policy *before, const struct tenancy_policy *after)
{
    json_t *moved = NEW_OBJECT;

    EACH_TENANT (tenant, after) {
        add_moved(moved, before, after, &tenant->account);
        EACH_PROJECT (project, tenant)
            add_moved(moved, before, after, project);
    }
    return moved;
}

static const char *owner_of(const struct tenancy_node_rule *rule)
{
    return rule && rule->owner ? rule->owner->account.name : NULL;
}

json_t *nodes_moved(const struct tenancy_policy *before, const struct tenancy_policy *after,
                    const char *cluster)
{
    const struct tenancy_nodes *both[] = {before->nodes, after->nodes};
    json_t *moved = NEW_OBJECT;

    for (size_t i = 0; i < COUNT_OF(both); i++)
        for (const struct tenancy_node_rule *rule = both[i] ? both[i]->first : NULL; rule;
             rule = rule->next) {
            const struct tenancy_node_rule *was =
                tenancy_node_rule_find(before, cluster, rule->name);
            const struct tenancy_node_rule *is = tenancy_node_rule_find(after, cluster, rule->name);
            if (!same_text(owner_of(was), owner_of(is)) ||
                !same_text(was ? was->owner_user : NULL, is ? is->owner_user : NULL))
                put(moved, rule->name, render_text(owner_of(is)));
        }
    return moved;
}

static bool move_nodes(struct session *session, json_t *nodes, json_t *changes)
{
    json_auto_t *ready = json_object();

    EACH_PAIR (node, tenant, nodes) {
        if (json_is_null(tenant) ||
            account_is_applied(session, session->cluster, json_string_value(tenant)))
            put(ready, node, json_true());
        else
            add_note("account %s is not applied yet, so its nodes wait for 'stenant apply'",
                     json_string_value(tenant));
    }
    return !json_object_size(ready) || nodes_begin(session, changes, ready);
}

bool moves_make(struct session *session, const struct accepted *accepted, json_t *changes,
                bool *unplanned)
{
    const struct reach *reach = &accepted->reach;

    if (!reach->whole)
        return (!json_object_size(reach->accounts) ||
                move_accounts(session, reach->accounts, changes)) &&
               move_members(session, reach, changes) &&
               (!json_object_size(reach->limits) || move_limits(session, accepted, changes)) &&
               move_nodes(session, reach->nodes, changes);
    struct plan *plan = plan_make(session, (struct plan_scope){.prune = reach->prune});
    *unplanned = !plan;
    return carry_out(plan, changes) && nodes_begin(session, changes, NULL);
}

static void spare_members(struct plan *plan, void *in_force)
{
    EACH_STEP (step, plan)
        if (step->leaving && step->user && is_member_now(in_force, step->account, step->user))
            take_back(step);
}

bool moves_follow_groups(struct session *session, const struct tenancy_policy *in_force,
                         json_t *changes)
{
    SCRATCH_SCOPE;
    struct plan_scope scope = {.groups_only = true,
                               .narrow = in_force == session->policy ? NULL : spare_members,
                               .context = (void *)in_force};

    return carry_out(plan_make(session, scope), changes);
}

static void keep_counts(struct plan *plan, void *nothing)
{
    json_auto_t *names = pack("{sb sb}", "GrpJobs", true, "GrpSubmitJobs", true);

    (void)nothing;
    plan->people->memo = NULL;
    EACH_STEP (step, plan) {
        if (step->role && !step->leaving && step->actual && step->before.kind &&
            counts_lag(plan->session, step->key))
            keep_only(step, names);
        else
            take_back(step);
    }
}

bool moves_follow_qos(struct session *session, json_t *changes)
{
    SCRATCH_SCOPE;
    bool lags = false;

    EACH (record, &session->applied)
        lags = lags || counts_lag(session, record->key);
    if (!lags)
        return true;
    size_t notes = notes_count();
    bool good = carry_out(plan_make(session, (struct plan_scope){.narrow = keep_counts}), changes);
    notes_keep(notes); /* the planner's are about the whole policy */
    return good;
}
