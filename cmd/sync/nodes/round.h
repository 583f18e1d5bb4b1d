/* All that a tick or an apply does about nodes. False comes with failure(). */
#ifndef STENANT_SYNC_NODES_ROUND_H
#define STENANT_SYNC_NODES_ROUND_H

#include "session/session.h"

/* It ends with nodes_apply(), so it must be the session's last change. */
bool nodes_round(struct session *session, json_t *changes);

#endif
