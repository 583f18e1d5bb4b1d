/* What the controllers say now, as JSON. The service shares each answer for a few seconds. */
#ifndef STENANT_REPORTS_LIVE_H
#define STENANT_REPORTS_LIVE_H

#include "util/util.h"

/* Each is an array of objects. `resources` and its like are as resources_from_tres() makes them. */
enum live_part {
    LIVE_NODES, /* name, state, up, reason, partitions, features, load, total, allocated... */
    LIVE_JOBS,  /* id, label, name, user, uid, account, state, reason, resources, output... */
    LIVE_LOAD,  /* account, user, running, pending, in_use: far less to read than all jobs */
    LIVE_PARTS,
};

/* Perhaps as it was `max_age` seconds ago. NULL comes with the reason. */
json_t *live_read(enum live_part part, const char *cluster, int max_age, struct tenancy_cause *why);
/* After a change to this cluster's jobs. */
void live_forget(void);

/* [[id, submitted, path]...] for this cluster's batch jobs that have started, or NULL. */
json_t *live_outputs(void);

#endif
