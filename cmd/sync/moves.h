/* The planner's steps for one accepted change, and no others. */
#ifndef STENANT_SYNC_MOVES_H
#define STENANT_SYNC_MOVES_H

#include "session/accepted.h"
#include "sync/plan/plan.h"

/* Moves Slurm's accounting towards the session's policy as far as the change reaches, and begins
 * its hand-overs. A session that only reads shows them as due. Call it after session_read().
 * False comes with failure(); `*unplanned` is then set if the policy itself is at fault. */
bool moves_make(struct session *session, const struct accepted *accepted, json_t *changes,
                bool *unplanned);

/* For the users whose groups have changed, or who have come to exist. Nobody is closed out whom
 * `in_force` admits. */
bool moves_follow_groups(struct session *session, const struct tenancy_policy *in_force,
                         json_t *changes);

/* For the members whose counts of jobs a QOS has come to replace, or no longer does. */
bool moves_follow_qos(struct session *session, json_t *changes);

/* The name of a limit that the site has set with sacctmgr and that the step would undo, or NULL. */
const char *step_undoes_site_limit(const struct step *step);

#endif
