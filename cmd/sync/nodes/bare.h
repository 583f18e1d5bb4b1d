/* Finds the nodes that would run a job without its volumes, as they have not loaded the SPANK
 * plugin. It tells the job_submit plugin of them, and ends the jobs that are there already. */
#ifndef STENANT_SYNC_NODES_BARE_H
#define STENANT_SYNC_NODES_BARE_H

#include "session/session.h"

/* Returns their host list, which may be empty. NULL comes with failure(). */
const char *bare_nodes_update(struct session *session, json_t *changes);

#endif
