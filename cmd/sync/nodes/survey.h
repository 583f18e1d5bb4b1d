/* Nodes and reservations as this cluster's slurmctld has them. False and NULL come with failure().
 */
#ifndef STENANT_SYNC_NODES_SURVEY_H
#define STENANT_SYNC_NODES_SURVEY_H

#include "session/session.h"

/* {"nodes": {NAME: {"closed": it takes no jobs, "ours": by our drain, "busy", "jobs": [ID],
 *                   "reserved_for": an owner; and of a dynamic node "arriving": see gate.h,
 *                   "leaving": it is down}},
 *  "reservations": {OWNER: {"name", "nodes": {NAME: true}, "accounts", "users", "end",
 *                           "magnetic", "flex"}},
 *  "taken": {the name of any reservation: true}} */
json_t *survey_take(bool with_jobs);

bool node_drain(const char *node);
bool node_undrain(const char *node);

/* Is the owner's reservation just as it should be, for these nodes (the keys of an object)? */
bool reservation_is_right(const struct session *session, const json_t *survey, const char *owner,
                          json_t *nodes);
/* Makes it so. With no nodes, it goes. */
bool reservation_write(const struct session *session, const json_t *survey, const char *owner,
                       json_t *nodes);

/* Lets the jobs in it have shared nodes as well, or no longer. */
bool reservation_set_flex(const char *name, bool flex);

/* The keys of an object, as a host list. */
json_t *hostlist_of(json_t *nodes);

/* The ids of the pending jobs that would need another's node under the session's policy. */
json_t *nodes_stranded_jobs(const struct session *session);

#endif
