/* The reconciler: it moves Slurm towards what has been accepted (see accepted.h). Each apply, each
 * change and each tick calls it, so an outage or a kill delays a change and never loses it. */
#ifndef STENANT_SYNC_RECONCILE_H
#define STENANT_SYNC_RECONCILE_H

#include "session/session.h"

/* Whose round it is. Each first finishes all that waits. */
enum occasion {
    FOR_CHANGE, /* it tells only of the caller's own, and runs no hook for a node */
    FOR_CREDIT, /* then balances */
    FOR_APPLY,  /* and the hand-overs that are under way */
    FOR_TICK,   /* and groups */
};

struct round {
    enum occasion occasion;
    json_int_t own;   /* what the caller has just accepted; 0: nothing */
    json_t *changes;  /* borrowed; what is done is appended */
    json_t *troubles; /* borrowed; likewise, a line for each failure */
    bool own_waits;   /* afterwards */
};

/* For a session that writes. Its `in_force` has been read, and may lack a policy. The books may be
 * unlocked and opened anew meanwhile, so session->store may be NULL afterwards. */
void reconcile(struct session *session, struct round *round);

#endif
