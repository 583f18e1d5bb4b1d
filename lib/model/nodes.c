#include "model/nodes.h"

#include <string.h>

bool tenancy_node_rule_holds_on(const struct tenancy_node_rule *rule, const char *cluster)
{
    return !rule->cluster || !cluster || strcmp(rule->cluster, cluster) == 0;
}

const struct tenancy_node_rule *tenancy_node_rule_find(const struct tenancy_policy *policy,
                                                       const char *cluster, const char *name)
{
    const struct tenancy_node_rule *rule =
        policy->nodes ? tenancy_map_find(&policy->nodes->by_name, name) : NULL;

    while (rule && !tenancy_node_rule_holds_on(rule, cluster))
        rule = rule->namesake;
    return rule;
}

bool tenancy_node_is_anothers(const struct tenancy_node_rule *rule,
                              const struct tenancy_tenant *tenant, const char *user)
{
    if (rule->owner_user)
        return !user || strcmp(user, rule->owner_user) != 0;
    return rule->owner && !tenancy_tenant_within(tenant, rule->owner);
}

bool tenancy_node_exists(const struct tenancy_facts *facts, const char *name)
{
    return tenancy_map_find(&facts->nodes_by_name, name) ||
           tenancy_map_find(&facts->hidden_by_name, name);
}
