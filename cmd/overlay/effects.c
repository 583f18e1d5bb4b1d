/* What a batch means for Slurm. Edits of the written policy that wait for `stenant apply` go on
 * waiting, but for those of the very members that the batch bears on. */
#include "accounting/plan.h"
#include "accounting/quota.h"
#include "allocation/allocation.h"
#include "nodes/handover.h"
#include "nodes/nodes.h"
#include "overlay/edit.h"
#include "slurm/exported.h"

#include <string.h>

static bool has_slurmdbd(void)
{
    const char *type = slurm_conf.accounting_storage_type;

    return type && strstr(type, "slurmdbd");
}

static bool read_slurm(struct batch *batch)
{
    return batch->session.tree || session_read(&batch->session);
}

static bool check_tracked(struct batch *batch)
{
    json_auto_t *before = accounting_needed_tres(batch->before);
    json_auto_t *after = accounting_needed_tres(batch->after);

    EACH_ITEM (name, after) {
        bool is_new = true;
        EACH_ITEM (known, before) {
            is_new &= !json_equal(name, known);
        }
        if (!is_new)
            continue;
        if (!read_slurm(batch))
            return query_fail(batch->query, API_UNAVAILABLE, "%s", failure());
        if (!json_object_get(batch->session.tree->tres_ids,
                             lower_case(&batch->query->arena, json_string_value(name))))
            return query_fail(batch->query, API_REFUSED,
                              "Slurm does not track %s: it is not in AccountingStorageTRES",
                              json_string_value(name));
    }
    return true;
}

static bool check_clusters_known(struct batch *batch)
{
    for (size_t i = 0; i < batch->after->cluster_count; i++) {
        const char *name = batch->after->clusters[i].name;
        if (same_text(name, batch->session.cluster) || tenancy_cluster_find(batch->before, name))
            continue;
        if (!read_slurm(batch))
            return query_fail(batch->query, API_UNAVAILABLE, "%s", failure());
        if (!json_object_get(batch->session.tree->clusters, name))
            return query_fail(batch->query, API_REFUSED,
                              "slurmdbd does not know cluster %s: start its slurmctld, or run "
                              "'sacctmgr add cluster %s'",
                              name, name);
    }
    return true;
}

static bool holds_here(const struct batch *batch, const struct tenancy_policy *policy)
{
    return !policy->cluster_count || tenancy_cluster_find(policy, batch->session.cluster);
}

bool effects_check(struct batch *batch)
{
    if (!batch->before || !batch->after)
        return true;
    if (holds_here(batch, batch->before) && !holds_here(batch, batch->after))
        return query_fail(batch->query, API_REFUSED,
                          "this is cluster %s, which must be among the policy's clusters",
                          batch->session.cluster);
    return !has_slurmdbd() ||
           (check_tracked(batch) && check_clusters_known(batch) && site_limits_check(batch));
}

/* Takes over the plan, which may be NULL. */
static bool carry_out(struct batch *batch, struct plan *plan, json_t *changes)
{
    bool good = plan && (batch->request->dry_run || plan_apply(plan));

    if (good)
        json_array_extend(changes, plan->changes);
    plan_free(plan);
    return good;
}

static json_t *limits_of(const struct tenancy_account *account)
{
    json_t *settings = must(json_object());

    if (account)
        quota_settings(settings, &account->quota);
    if (account && account == &account->tenant->account && account->tenant->suspended)
        put(settings, "GrpSubmitJobs", json_string("0"));
    return settings;
}

/* Adds {ACCOUNT: {SETTING: its new value, or false if it has none now}} to `moved`. */
static void find_moved_limits(const struct batch *batch, const struct tenancy_account *account,
                              json_t *moved)
{
    json_auto_t *before = limits_of(tenancy_map_find(&batch->before->accounts, account->name));
    json_auto_t *after = limits_of(account);

    EACH_PAIR (name, value, before) {
        if (!json_object_get(after, name))
            put(object_in(moved, account->name), name, json_false());
    }
    EACH_PAIR (name, value, after) {
        if (!json_equal(value, json_object_get(before, name)))
            put(object_in(moved, account->name), name, json_incref(value));
    }
}

/* The account's last applied record, with only these settings changed. */
static void plan_limits(struct plan *plan, const struct association *actual, json_t *limits)
{
    struct step *step = plan_step(plan, actual->cluster, actual->account, NULL, NULL);

    step->record = must(json_deep_copy(step->before));
    EACH_PAIR (name, value, limits) {
        if (json_is_false(value))
            json_object_del(object_in(step->record, "settings"), name);
        else
            put(object_in(step->record, "settings"), name, json_incref(value));
    }
    step_compare(step);
    json_auto_t *differences = must(json_copy(step->set));
    EACH_PAIR (name, value, differences) {
        if (!json_object_get(limits, name))
            json_object_del(step->set, name);
    }
    step->action = json_object_size(step->set) ? ACTION_CHANGE : ACTION_KEEP;
}

static bool is_applied(struct session *session, const char *account)
{
    const struct association *actual = tree_account(session->tree, session->cluster, account);

    return actual && json_object_get(session->applied, actual->key);
}

static bool apply_quotas(struct batch *batch, json_t *changes)
{
    struct session *session = &batch->session;
    const struct tenancy_policy *policy = batch->after;
    json_auto_t *moved = must(json_object());
    json_auto_t *nobody = must(json_object());

    for (size_t i = 0; !policy->warn_only && i < policy->tenant_count; i++) {
        find_moved_limits(batch, &policy->tenants[i].account, moved);
        for (size_t j = 0; j < policy->tenants[i].project_count; j++)
            find_moved_limits(batch, &policy->tenants[i].projects[j], moved);
    }
    if (!json_object_size(moved))
        return true;
    if (!read_slurm(batch))
        return false;
    struct plan *plan = plan_new(session, (struct plan_scope){.users = nobody});
    EACH_PAIR (name, limits, moved) {
        const struct tenancy_account *account = tenancy_map_find(&policy->accounts, name);
        EACH_PAIR (cluster, mark, session->tree->clusters) {
            const struct association *actual = tree_account(session->tree, cluster, name);
            if (!tenancy_account_on_cluster(policy, account, cluster))
                continue;
            if (actual && json_object_get(session->applied, actual->key))
                plan_limits(plan, actual, limits);
            else if (policy->cluster_count || same_text(cluster, session->cluster))
                session_note(session,
                             "account %s is not applied yet on cluster %s; its quota "
                             "waits for 'stenant apply'",
                             name, cluster);
        }
    }
    plan_strandings(plan);
    plan_describe(plan);
    return carry_out(batch, plan, changes);
}

static bool apply_members(struct batch *batch, json_t *changes)
{
    bool good = true;

    EACH_PAIR (tenant, users, batch->users) {
        struct plan_scope scope = {
            .prune = batch->request->prune, .users = users, .tenant = tenant};
        good = good && read_slurm(batch) &&
               carry_out(batch, plan_make(&batch->session, scope), changes);
    }
    return good;
}

static const char *tenant_of(const struct tenancy_node_rule *rule)
{
    return rule && rule->owner ? rule->owner->account.name : NULL;
}

/* Adds those of the policy's nodes whose owner changes, each with its new tenant. */
static void find_moved_nodes(const struct batch *batch, const struct tenancy_policy *policy,
                             json_t *moved)
{
    const char *cluster = batch->session.cluster;

    for (const struct tenancy_node_rule *rule = policy->nodes ? policy->nodes->first : NULL; rule;
         rule = rule->next) {
        const struct tenancy_node_rule *was =
            tenancy_node_rule_find(batch->before, cluster, rule->name);
        const struct tenancy_node_rule *is =
            tenancy_node_rule_find(batch->after, cluster, rule->name);
        if (!same_text(tenant_of(was), tenant_of(is)) ||
            !same_text(was ? was->owner_user : NULL, is ? is->owner_user : NULL))
            put(moved, rule->name, tenant_of(is) ? json_string(tenant_of(is)) : json_null());
    }
}

static bool apply_owners(struct batch *batch, json_t *changes)
{
    json_auto_t *moved = must(json_object());
    json_auto_t *ready = must(json_object());

    find_moved_nodes(batch, batch->before, moved);
    find_moved_nodes(batch, batch->after, moved);
    if (json_object_size(moved) && !read_slurm(batch))
        return false;
    EACH_PAIR (node, tenant, moved) {
        if (json_is_null(tenant) || is_applied(&batch->session, json_string_value(tenant)))
            put(ready, node, json_true());
        else
            session_note(&batch->session,
                         "account %s is not applied yet, so its nodes wait for 'stenant apply'",
                         json_string_value(tenant));
    }
    return !json_object_size(ready) || nodes_hand_over(&batch->session, changes, ready);
}

static bool leaves_work(const struct edit *edit)
{
    const struct batch *batch = edit->batch;
    const char *member = edit_member_name(edit);

    if (!batch->before || !edit->rule || (member && *member == '@'))
        return true;
    return same_text(edit->path[0], "clusters") &&
           (batch->before->cluster_count != batch->after->cluster_count ||
            json_object_get(edit->value, "owner"));
}

bool effects_apply(struct batch *batch, json_t *changes)
{
    struct session *session = &batch->session;

    if (!has_slurmdbd() || !batch->after)
        return true;
    EACH_EDIT (edit, batch) {
        if (leaves_work(edit))
            session_note(session, "'stenant plan' shows what of this is left for 'stenant apply'");
    }
    if (!batch->before)
        return true;
    /* A plan's notes may speak of any tenant. */
    json_auto_t *own_notes = must(json_copy(session->notes));
    bool good = apply_quotas(batch, changes) && apply_members(batch, changes) &&
                apply_owners(batch, changes);
    if (batch->authority == TENANCY_BY_TENANT) {
        json_object_clear(session->notes);
        json_object_update(session->notes, own_notes);
    }
    return good;
}
