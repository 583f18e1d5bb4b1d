#include "admit/closed.h"

#include "admit/trial.h"
#include "base/hostlist.h"
#include "base/list.h"
#include "model/hosts.h"

enum {
    MOST_OWNERS = 16, /* of one job: its user, its tenant and those above */
};

/* With those that Slurm hides. */
#define EACH_NODE(node, facts)                                                                     \
    EACH_OF (node, (facts)->nodes, (facts)->node_count + (facts)->hidden_count)

static const struct tenancy_node_rule *rule_of(const struct admission *admission,
                                               const struct tenancy_node *node)
{
    return tenancy_node_rule_find(admission->policy, admission->facts->cluster, node->name);
}

const char *closed_untagged(struct admission *admission, const char *terms, bool *any)
{
    struct hosts hosts = {.arena = &admission->verdict->arena};

    *any = false;
    EACH_NODE (node, admission->facts) {
        if (tags_match(admission->policy, admission->facts, node, terms))
            *any = true;
        else
            hosts_add(&hosts, node->name);
    }
    return hosts_finish(&hosts);
}

const char *asked_share(const struct tenancy_asks *asks)
{
    EACH (ask, asks)
        if (strcmp(ask->name, "shard") == 0 || strcmp(ask->name, "mps") == 0)
            return ask->name;
    return NULL;
}

const char *closed_unshared(struct admission *admission)
{
    struct hosts hosts = {.arena = &admission->verdict->arena};

    EACH_NODE (node, admission->facts) {
        const struct tenancy_node_rule *rule = rule_of(admission, node);
        if (!(rule && rule->gpu_sharing.value) &&
            (!node->shape || shape_gres(node->shape, "shard", NULL) ||
             shape_gres(node->shape, "mps", NULL)))
            hosts_add(&hosts, node->name);
    }
    return hosts_finish(&hosts);
}

static bool is_anothers(const struct admission *admission, const struct tenancy_node_rule *rule)
{
    return tenancy_node_is_anothers(rule, admission->tenant, admission->job->user->name);
}

/* Slurm refuses a job that excludes a node which it does not have. */
static bool is_here(const struct admission *admission, const struct tenancy_node_rule *rule)
{
    return tenancy_node_rule_holds_on(rule, admission->facts->cluster) &&
           tenancy_node_exists(admission->facts, rule->name);
}

static const struct tenancy_node_rule *first_owned(const struct admission *admission)
{
    const struct tenancy_nodes *nodes = admission->policy->nodes;

    return nodes && nodes->any_owned ? nodes->first : NULL;
}

const char *closed_owned(struct admission *admission)
{
    struct hosts hosts = {.arena = &admission->verdict->arena};

    for (const struct tenancy_node_rule *rule = first_owned(admission); rule; rule = rule->next)
        if (is_anothers(admission, rule) && is_here(admission, rule))
            hosts_add(&hosts, rule->name);
    return hosts_finish(&hosts);
}

const char *closed_bare(struct admission *admission)
{
    return tenancy_hosts_existing(&admission->verdict->arena, admission->facts->bare_nodes,
                                  admission->facts);
}

bool fits_without(struct admission *admission, const struct tenancy_asks *asks,
                  const char *excluded)
{
    struct tenancy_request job = *admission->job;
    struct marks marks;
    struct trial trial;

    EACH_OF (venue, admission->venues, admission->venue_count)
        if (!venue->partition || venue->partition->hidden_nodes)
            return true;
    job.exclude = excluded;
    marks_init(&marks, admission->facts, &job, &admission->verdict->arena);
    return !admission->venue_count || !trial_init(&trial, admission, NULL, asks, &marks) ||
           trial_find_fewest_nodes(&trial) != TENANCY_UNLIMITED;
}

static bool has_owner(const struct tenancy_node_rule *rule)
{
    return rule && (rule->owner || rule->owner_user);
}

static bool same_owner(const struct tenancy_node_rule *a, const struct tenancy_node_rule *b)
{
    return a && b && a->owner == b->owner &&
           (a->owner_user && b->owner_user ? strcmp(a->owner_user, b->owner_user) == 0
                                           : a->owner_user == b->owner_user);
}

/* Every node but that owner's, which may be NULL, and with `or_shared` the shared ones. */
static const char *all_but(struct admission *admission, const struct tenancy_node_rule *owner,
                           bool or_shared)
{
    struct hosts hosts = {.arena = &admission->verdict->arena};

    EACH_NODE (node, admission->facts) {
        const struct tenancy_node_rule *rule = rule_of(admission, node);
        if (has_owner(rule) ? !same_owner(rule, owner) : !or_shared)
            hosts_add(&hosts, node->name);
    }
    return hosts_finish(&hosts);
}

static size_t list_owners(const struct admission *admission,
                          const struct tenancy_node_rule *owners[MOST_OWNERS])
{
    size_t count = 0;

    for (const struct tenancy_node_rule *rule = first_owned(admission); rule && count < MOST_OWNERS;
         rule = rule->next) {
        if (!has_owner(rule) || is_anothers(admission, rule))
            continue;
        size_t i = 0;
        while (i < count && !same_owner(owners[i], rule))
            i++;
        if (i == count && is_here(admission, rule))
            owners[count++] = rule;
    }
    return count;
}

struct foothold find_foothold(struct admission *admission, const struct tenancy_asks *asks,
                              const char *excluded, bool only_if_it_spans)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    const struct tenancy_node_rule *owners[MOST_OWNERS];
    size_t count = list_owners(admission, owners);

    if (!count)
        return (struct foothold){0};
    bool fits_shared =
        fits_without(admission, asks, list_join(arena, excluded, all_but(admission, NULL, true)));
    for (size_t i = 0; i < count && !(fits_shared && only_if_it_spans); i++) {
        const char *others = all_but(admission, owners[i], false);
        if (fits_without(admission, asks, list_join(arena, excluded, others)))
            return (struct foothold){owners[i], false, others};
    }
    for (size_t i = 0; i < count && !fits_shared; i++)
        if (fits_without(admission, asks,
                         list_join(arena, excluded, all_but(admission, owners[i], true))))
            return (struct foothold){owners[i], true, NULL};
    return (struct foothold){0};
}
