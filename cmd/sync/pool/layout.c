#include "sync/pool/pool.h"

#include "admit/admission.h"
#include "model/nodes.h"
#include "policy/lookup.h"

const char *share_qos(const char *share)
{
    return textf("%s@%s", site_conf.cluster, share);
}

/* How many of its nodes are in the pool, and how many it has. */
static uint64_t count_within(const struct tenancy_facts *facts,
                             const struct tenancy_partition *partition, uint64_t *all)
{
    uint64_t within = 0;

    *all = partition->hidden_nodes;
    EACH_OF (set, partition->sets, partition->set_count) {
        *all += set->count;
        for (size_t i = 0; i < set->count; i++)
            within += facts->pool.has[set->nodes[i] - facts->nodes];
    }
    return within;
}

static void mark_pool(struct tenancy_facts *facts, const struct tenancy_lending *lending)
{
    struct tenancy_partition *partitions = (struct tenancy_partition *)facts->partitions;
    uint64_t all = 0;

    EACH_OF (partition, partitions, facts->partition_count)
        partition->lends = tenancy_names_have(&lending->partitions, partition->name);
    facts->pool = tenancy_pool_gather(facts, scratch);
    must(scratch->failed ? NULL : facts);
    EACH_OF (partition, partitions, facts->partition_count) {
        uint64_t within = count_within(facts, partition, &all);
        partition->lends |= within && within == all;
    }
}

bool layout_read(struct layout *layout, const struct tenancy_policy *policy)
{
    struct tenancy_facts *facts = facts_read(0);

    *layout = (struct layout){policy, tenancy_lending_on(policy, site_conf.cluster), facts,
                              .conf = facts ? conf_running(0) : NULL};
    if (!facts || !layout->conf || !partitions_read((struct asking){0}, &layout->partitions))
        return fail("guarantees need the nodes and partitions from slurmctld: %s", failure());
    mark_pool(facts, layout->lending);
    EACH (record, &layout->partitions) {
        const struct tenancy_partition *partition = tenancy_partition_find(facts, record->name);
        if (partition && partition->lends)
            PUSH(&layout->lent, *record);
    }
    EACH_TENANT (tenant, policy)
        if (tenancy_share_holder(tenant))
            PUSH(&layout->shares, tenant->account.name);
    PUSH(&layout->shares, TENANCY_COMMON);
    return true;
}

#define CONFLICT(...) append(conflicts, say(__VA_ARGS__))

static void check_partitions(const struct layout *layout, json_t *conflicts)
{
    const struct tenancy_facts *facts = layout->facts;
    const struct tenancy_names *listed = &layout->lending->partitions;
    uint64_t all = 0;

    EACH_OF (name, listed->items, listed->count)
        if (!tenancy_partition_find(facts, *name))
            CONFLICT("Slurm has no partition %s to lend", *name);
    EACH_OF (partition, facts->partitions, facts->partition_count) {
        if (!partition->lends && count_within(facts, partition, &all))
            CONFLICT("partition %s has some of the lent nodes, where its jobs would take what is "
                     "guaranteed: list it under lending.partitions, or take those nodes out of it",
                     partition->name);
        if (partition->lends && partition->qos)
            CONFLICT("partition %s has QOS %s, and its jobs can have only one such, which lending "
                     "needs: move those limits to the policy's 'partitions', and take the QOS off",
                     partition->name, partition->qos);
        if (partition->lends && partition->hidden_nodes)
            CONFLICT("partition %s has nodes whose size Slurm does not show", partition->name);
    }
}

static void check_preemption(const struct layout *layout, json_t *conflicts)
{
    if (strstr(layout->conf->preempt_type, "qos"))
        CONFLICT("the site preempts by QOS, and lending needs PreemptType=preempt/partition_prio: "
                 "take PreemptType and PreemptMode out of slurm.conf, and give the QOS that yield "
                 "'preemptible: true', so that their jobs borrow");
    else if (layout->conf->gangs)
        CONFLICT("PreemptMode has GANG, under which borrowers would keep their GPUs and memory: "
                 "take that out");
    else if (strstr(layout->conf->preempt_type, "partition_prio"))
        EACH (partition, &layout->lent)
            if (partition->can_be_preempted)
                CONFLICT("jobs in partition %s can be preempted, and guaranteed ones would do so: "
                         "give it PreemptMode=OFF in slurm.conf",
                         partition->name);
}

static void check_nodes(const struct layout *layout, json_t *conflicts)
{
    const struct tenancy_facts *facts = layout->facts;
    json_t *owned = NEW_OBJECT;

    for (size_t i = 0; i < facts->node_count; i++) {
        const struct tenancy_node_rule *rule =
            tenancy_node_rule_find(layout->policy, facts->cluster, facts->nodes[i].name);
        if (facts->pool.has[i] && rule && (rule->owner || rule->owner_user))
            put(owned, rule->name, json_true());
    }
    if (json_object_size(owned))
        CONFLICT("a node with an owner cannot be shared out (%s): give its owner a guarantee "
                 "instead, or put it in a partition of its own",
                 hostlist_of(owned));
    EACH_OF (guaranteed, layout->lending->resources, layout->lending->resource_count) {
        uint64_t all = tenancy_pool_amount(&facts->pool, &guaranteed->resource);
        if (guaranteed->at_top.named > all && facts->pool.nodes)
            CONFLICT("the guarantees add up to %s, and the lent nodes have %" PRIu64,
                     tenancy_say_amount(&guaranteed->resource, guaranteed->at_top.named).text, all);
    }
}

static void check_associations(const struct layout *layout, const struct tree *tree,
                               json_t *conflicts)
{
    EACH_OF (association, tree->associations, tree->count) {
        const struct tenancy_partition *partition =
            tenancy_partition_find(layout->facts, association->partition);
        if (!partition || !partition->lends || !same_text(association->cluster, site_conf.cluster))
            continue;
        CONFLICT("user %s is in account %s for partition %s alone, which would not hold in the "
                 "partitions of lending: remove such associations, and use the policy's "
                 "'partitions'",
                 association->user, association->account, partition->name);
        return;
    }
}

bool layout_check(const struct layout *layout, const struct tree *tree)
{
    json_t *conflicts = NEW_ARRAY;
    const char *all = NULL;

    check_partitions(layout, conflicts);
    check_preemption(layout, conflicts);
    check_nodes(layout, conflicts);
    if (tree)
        check_associations(layout, tree, conflicts);
    EACH_ITEM (conflict, conflicts)
        all = joined(all, "; also, ", json_string_value(conflict));
    return !all || fail_as(API_REFUSED, "%s", all);
}
