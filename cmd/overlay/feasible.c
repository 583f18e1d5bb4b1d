/* Refuses a batch that Slurm could not take, and that would stop every later apply. */
#include "model/allocation.h"
#include "overlay/edit.h"
#include "policy/lookup.h"
#include "sync/pool/pool.h"
#include "sync/sync.h"

static bool check_tracked(struct batch *batch)
{
    json_auto_t *before = accounting_needed_tres(batch->before);
    json_auto_t *after = accounting_needed_tres(batch->after);

    EACH_ITEM (name, after) {
        bool is_new = true;
        EACH_ITEM (known, before) {
            is_new &= !json_equal(name, known);
        }
        if (is_new && !tres_is_tracked(site_conf.tres, json_string_value(name)))
            return fail_as(API_REFUSED,
                           "Slurm does not track %s: it is not in AccountingStorageTRES",
                           json_string_value(name));
    }
    return true;
}

static bool check_clusters_known(struct batch *batch)
{
    EACH_OF (cluster, batch->after->clusters, batch->after->cluster_count) {
        const char *name = cluster->name;
        if (same_text(name, batch->session.cluster) || tenancy_cluster_find(batch->before, name))
            continue;
        if (!batch->session.tree && !session_read(&batch->session))
            return false;
        if (!json_object_get(batch->session.tree->clusters, name))
            return fail_as(API_REFUSED,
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

static bool check_guarantees(const struct batch *batch)
{
    bool bears = false;
    struct layout layout;

    EACH_EDIT (edit, batch)
        bears |= edit->action == CHANGE_SET &&
                 (same_text(edit->path[0], "nodes") ||
                  (edit->length > 2 && same_text(edit->path[2], "guarantee")));
    return !bears || !tenancy_lending_on(batch->after, batch->session.cluster) ||
           (layout_read(&layout, batch->after) && layout_check(&layout, NULL));
}

bool feasible_check(struct batch *batch)
{
    if (!batch->before || !batch->after)
        return true;
    if (holds_here(batch, batch->before) && !holds_here(batch, batch->after))
        return fail_as(API_REFUSED, "this is cluster %s, which must be among the policy's clusters",
                       batch->session.cluster);
    return !site_conf.has_slurmdbd || (check_tracked(batch) && check_clusters_known(batch) &&
                                       check_guarantees(batch) && site_limits_check(batch));
}

const char *guarantee_lacks(const struct batch *batch)
{
    struct tenancy_facts *facts = NULL;

    EACH_EDIT (edit, batch) {
        const struct tenancy_lending *lending =
            edit->value && edit_has(edit, 2, "guarantee") && edit_tenant_name(edit)
                ? tenancy_lending_on(batch->after, site_conf.cluster)
                : NULL;
        if (!lending || !(facts = facts ? facts : facts_read(FACTS_SECONDS)))
            continue;
        const char *name = textf("%s@%s", *lending->partitions.items, edit_tenant_name(edit));
        if (!tenancy_map_find(&facts->share_partitions, name))
            return textf("a first guarantee needs the partition %s. Root puts what 'stenant "
                         "slurm-conf' prints in "
                         "slurm.conf, and restarts slurmctld",
                         name);
    }
    return NULL;
}
