/* From Slurm 23.11, a job that excludes a node which has been deleted cannot be updated, and an
 * attempt makes Slurm forget all that it excludes. So such a node is made again for a moment, as a
 * future one. For a process of tenancy_client_ask(). */
#ifndef STENANT_SYNC_NODES_PLACEHOLDERS_H
#define STENANT_SYNC_NODES_PLACEHOLDERS_H

#include "model/facts.h"
#include "util/util.h"

/* Of the host list `excluded`, which may be NULL. */
bool any_node_is_gone(const struct tenancy_facts *facts, const char *excluded);

/* For those that are gone. `made` is an object for the names. False, with errno, if one fails. */
bool placeholders_make(const struct tenancy_facts *facts, const char *excluded, json_t *made);

/* Also those that an interrupted tick has left. */
void placeholders_remove(void);

#endif
