/* How far a batch reaches into Slurm. Edits of the written policy that wait for `stenant apply` go
 * on waiting, but for those of the very members that the batch bears on. */
#include "overlay/edit.h"
#include "policy/lookup.h"
#include "sync/sync.h"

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

    if (!edit->changed || !same_text(edit->path[0], "tenants") || edit_has(edit, 2, "prices"))
        return false;
    for (size_t i = 3; i < edit->length; i++)
        in_slurm |= list_has("per_user,per_job,max_time,qos,default_qos", span_of(edit->path[i]));
    return !edit->rule || edit_is_kind(edit, TENANCY_CHANGE_SETTING) ||
           edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT) ||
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
                          .accounts = accounts_moved(batch->before, batch->after),
                          .members = batch->users,
                          .limits = NEW_OBJECT,
                          .nodes =
                              nodes_moved(batch->before, batch->after, batch->session.cluster)};
    EACH_EDIT (edit, batch) {
        if (bears_on_limits(edit))
            add_tenants(edit, reach.limits);
    }
    return reach;
}
