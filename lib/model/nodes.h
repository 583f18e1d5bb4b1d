/* What a policy says of nodes. */
#ifndef TENANCY_MODEL_NODES_H
#define TENANCY_MODEL_NODES_H

#include "model/facts.h"
#include "model/policy.h"

/* All the entries that name one node, taken together. */
struct tenancy_node_rule {
    const char *name;
    const char *cluster;                /* NULL: any */
    const struct tenancy_tenant *owner; /* NULL: none */
    const char *owner_user;             /* NULL: none */
    struct tenancy_place owner_place;
    struct tenancy_names tags;         /* KEY=VALUE, or a bare KEY */
    struct tenancy_number gpu_sharing; /* 0 or 1 */
    struct tenancy_place place;        /* of the first entry */
    struct tenancy_node_rule *next;
    struct tenancy_node_rule *namesake; /* on another cluster */
};

struct tenancy_nodes {
    struct tenancy_node_rule *first; /* in the order written */
    struct tenancy_map by_name;
    struct tenancy_map tags; /* every tag, and every KEY= */
    bool any_owned;
    struct tenancy_place place;
};

/* With NULL for `cluster`, on any. */
bool tenancy_node_rule_holds_on(const struct tenancy_node_rule *rule, const char *cluster);

/* NULL if the policy says nothing of that node. */
const struct tenancy_node_rule *tenancy_node_rule_find(const struct tenancy_policy *policy,
                                                       const char *cluster, const char *name);

/* Is the node closed to the jobs of that tenant and user? Either may be NULL. */
bool tenancy_node_is_anothers(const struct tenancy_node_rule *rule,
                              const struct tenancy_tenant *tenant, const char *user);

/* Has Slurm such a node, shown or hidden? */
bool tenancy_node_exists(const struct tenancy_facts *facts, const char *name);

#endif
