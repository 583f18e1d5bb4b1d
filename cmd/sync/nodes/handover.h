/* Nodes change owner: they drain, their jobs finish, on_change runs, and only then do they join the
 * new owner's reservation. Both functions add to a plan's `changes`; false comes with failure(). */
#ifndef STENANT_SYNC_NODES_HANDOVER_H
#define STENANT_SYNC_NODES_HANDOVER_H

#include "session/session.h"

bool nodes_plan(struct session *session, json_t *changes);

/* Goes as far as it can without waiting for a job. It only carries on with the hand-overs that an
 * apply has started. One that
 * on_change fails is shown as "refused". The books are unlocked while on_change runs, so this must
 * be the session's last change. */
bool nodes_apply(struct session *session, json_t *changes);

/* Starts the hand-overs of the nodes that are keys of `only`, and ends those that need neither a
 * job's end nor on_change; a tick does the rest. A session that only reads shows them as due. */
bool nodes_hand_over(struct session *session, json_t *changes, const json_t *only);

/* Only enters in the books the hand-overs that the policy asks for: of the keys of `only`, or with
 * NULL of all nodes. A session that only reads shows them as due. */
bool nodes_begin(struct session *session, json_t *changes, const json_t *only);

#endif
