/* A node's owner as one word: "tenant-fire", "user-alice", or "" for a shared node. The books keep
 * it so, and it ends the name of the owner's reservation. */
#ifndef STENANT_SYNC_NODES_OWNER_H
#define STENANT_SYNC_NODES_OWNER_H

#include "model/nodes.h"
#include "util/util.h"

#define OWNER_TENANT "tenant-"
#define OWNER_USER "user-"

/* The name, if the owner is of that kind; else NULL. */
static inline const char *owner_name(const char *owner, const char *kind)
{
    return strncmp(owner, kind, strlen(kind)) == 0 ? owner + strlen(kind) : NULL;
}

/* `rule` may be NULL. */
static inline const char *owner_of(const struct tenancy_node_rule *rule)
{
    if (rule && rule->owner)
        return textf(OWNER_TENANT "%s", rule->owner->account.name);
    return rule && rule->owner_user ? textf(OWNER_USER "%s", rule->owner_user) : "";
}

#endif
