/* How far a batch reaches into Slurm. Edits of the written policy that wait for `stenant apply` go
 * on waiting, but for those of the very members that the batch bears on. */
#include "model/nodes.h"
#include "overlay/edit.h"
#include "policy/lookup.h"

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

static bool bears_on_limits(const struct edit *edit)
{
    bool in_slurm = false;

    if (!edit->changed || !same_text(edit->path[0], "tenants"))
        return false;
    for (size_t i = 3; i < edit->length; i++)
        in_slurm |= list_has("per_user,per_job,max_time,qos,default_qos", span_of(edit->path[i]));
    return !edit->rule || edit_is_kind(edit, TENANCY_CHANGE_SETTING) ||
           (edit_is_kind(edit, TENANCY_CHANGE_LIMIT) && in_slurm);
}

static void add_tenants(const struct edit *edit, json_t *tenants)
{
    const struct tenancy_policy *policy = edit->batch->after;

    EACH_TENANT (tenant, policy)
        if (edit->length == 1 || tenancy_tenant_within(tenant, edit_tenant(edit, policy)))
            put(tenants, tenant->account.name, json_true());
}

struct reach reach_of(struct batch *batch)
{
    if (!site_conf.has_slurmdbd || !batch->after)
        return (struct reach){0};
    EACH_EDIT (edit, batch) {
        if (leaves_work(edit))
            add_note("'stenant plan' shows what of this is left for 'stenant apply'");
    }
    if (!batch->before)
        return (struct reach){0};

    struct reach reach = {.prune = batch->request->prune,
                          .by_tenant = batch->authority == TENANCY_BY_TENANT,
                          .members = batch->users,
                          .limits = NEW_OBJECT,
                          .nodes = NEW_OBJECT};
    EACH_EDIT (edit, batch) {
        if (bears_on_limits(edit))
            add_tenants(edit, reach.limits);
    }
    find_moved_nodes(batch, batch->before, reach.nodes);
    find_moved_nodes(batch, batch->after, reach.nodes);
    return reach;
}
