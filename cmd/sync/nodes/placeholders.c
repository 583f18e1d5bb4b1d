#include "sync/nodes/placeholders.h"

#include "base/hostlist.h"
#include "client/gate.h"
#include "model/nodes.h"
#include "slurm/exported.h"

#include <slurm/slurm.h>

#define FEATURE "tenancy-placeholder"

struct making {
    const struct tenancy_facts *facts;
    json_t *made;
};

static bool are_needed(void)
{
    return SLURM_RELEASE >= 2311 && nodes_may_be_dynamic();
}

static bool exists(const char *name, void *facts)
{
    return tenancy_node_exists(facts, name);
}

bool any_node_is_gone(const struct tenancy_facts *facts, const char *excluded)
{
    return excluded && !tenancy_hostlist_each(excluded, exists, (void *)facts);
}

static bool make(const char *name, void *context)
{
    const struct making *making = context;
    update_node_msg_t message;

    if (tenancy_node_exists(making->facts, name) || json_object_get(making->made, name))
        return true;
    const char *line = textf("NodeName=%s State=FUTURE Feature=" FEATURE, name);
    slurm_init_update_node_msg(&message);
    message.extra = (char *)line;
    return slurm_create_node(&message) == SLURM_SUCCESS && put(making->made, name, json_true());
}

bool placeholders_make(const struct tenancy_facts *facts, const char *excluded, json_t *made)
{
    return !are_needed() || !excluded ||
           tenancy_hostlist_each(excluded, make, &(struct making){facts, made});
}

void placeholders_remove(void)
{
    node_info_msg_t *nodes = NULL;
    update_node_msg_t message;

    if (!are_needed() || slurm_load_node(0, &nodes, SHOW_ALL | SHOW_FUTURE) != SLURM_SUCCESS)
        return;
    EACH_OF (node, nodes->node_array, nodes->record_count) {
        if ((node->node_state & NODE_STATE_BASE) != NODE_STATE_FUTURE ||
            !same_text(node->features, FEATURE))
            continue;
        slurm_init_update_node_msg(&message);
        message.node_names = node->name;
        slurm_delete_node(&message);
    }
}
