/* Keeps waiting jobs off the nodes that are closed to them now, and off no others. */
#ifndef STENANT_SYNC_NODES_FOLLOW_H
#define STENANT_SYNC_NODES_FOLLOW_H

#include "session/session.h"

struct following {
    const char *unapplied; /* host lists, or NULL: see admit/waiting.h */
    const char *bare;
    bool nodes_arrive; /* since last time */
};

/* Returns {OWNER: true} for the owners whose turn it is to have shared nodes beside their own. NULL
 * comes with failure(). A job that Slurm will not change gets a note. */
json_t *follow_waiting(struct session *session, const struct following *following, json_t *changes);

#endif
