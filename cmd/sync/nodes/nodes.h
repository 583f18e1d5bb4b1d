/* What a tick or an apply does about nodes: their owners, and the jobs that must keep off them. */
#ifndef STENANT_SYNC_NODES_NODES_H
#define STENANT_SYNC_NODES_NODES_H

#include "session/session.h"

/* round.c: all that a tick or an apply does about nodes. False comes with failure(). */

/* It ends with nodes_apply(), so it must be the session's last change. */
bool nodes_round(struct session *session, json_t *changes);

/* handover.c: nodes change owner: they drain, their jobs finish, on_change runs, and only then do
 * they join the new owner's reservation. These add to a plan's `changes`; false comes with
 * failure(). */

/* Goes as far as it can without waiting for a job. It only carries on with the hand-overs that an
 * apply has started. One that
 * on_change fails is shown as "refused". The books are unlocked while on_change runs, so this must
 * be the session's last change. */
bool nodes_apply(struct session *session, json_t *changes);

/* Likewise, but where there is an on_change it only drains them, and a tick does the rest. */
bool nodes_hand_over(struct session *session, json_t *changes);

/* Only enters in the books the hand-overs that the policy asks for: of the keys of `only`, or with
 * NULL of all nodes. A session that only reads shows them as due. */
bool nodes_begin(struct session *session, json_t *changes, const json_t *only);

/* follow.c: keeps waiting jobs off the nodes that are closed to them now, and off no others. */

struct following {
    const char *unapplied; /* host lists, or NULL: see admit/waiting.h */
    const char *bare;
    bool nodes_arrive; /* since last time */
};

/* Returns {OWNER: true} for the owners whose turn it is to have shared nodes beside their own. NULL
 * comes with failure(). A job that Slurm will not change gets a note. */
json_t *follow_waiting(struct session *session, const struct following *following, json_t *changes);

/* bare.c: finds the nodes that would run a job without its volumes, as they have not loaded the
 * SPANK plugin. It tells the job_submit plugin of them, and ends the jobs that are there already.
 */

/* Returns their host list, which may be empty. NULL comes with failure(). */
const char *bare_nodes_update(struct session *session, json_t *changes);

#endif
