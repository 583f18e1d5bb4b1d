/* The reconciler, and its steps. */
#ifndef STENANT_SYNC_SYNC_H
#define STENANT_SYNC_SYNC_H

#include "session/accepted.h"
#include "sync/plan/plan.h"

/* reconcile.c: the reconciler: it moves Slurm towards what has been accepted (see accepted.h). Each
 * apply, each change and each tick calls it, so an outage or a kill delays a change and never loses
 * it. */

/* Whose round it is. Each first finishes all that waits. */
enum occasion {
    FOR_CHANGE, /* it tells only of the caller's own, and runs no hook for a node */
    FOR_CREDIT, /* then balances */
    FOR_APPLY,  /* and the hand-overs that are under way */
    FOR_TICK,   /* and groups */
};

struct round {
    enum occasion occasion;
    json_int_t own;      /* what the caller has just accepted; 0: nothing */
    json_t *changes;     /* borrowed; what is done is appended */
    json_t *troubles;    /* borrowed; likewise, a line for each failure */
    bool own_waits;      /* afterwards */
    bool opens_balances; /* FOR_CHANGE: the caller's own bears on a budget */
};

/* For a session that writes. Its `in_force` has been read, and may lack a policy. The books may be
 * unlocked and opened anew meanwhile, so session->store may be NULL afterwards. */
void reconcile(struct session *session, struct round *round);

/* moves.c: the planner's steps for one accepted change, and no others. */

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

/* {ACCOUNT: true}, for those that are new or have other terms. It is in scratch memory. */
json_t *accounts_moved(const struct tenancy_policy *before, const struct tenancy_policy *after);

/* {NODE: its new tenant, or null}, for those whose owner differs. It is in scratch memory. */
json_t *nodes_moved(const struct tenancy_policy *before, const struct tenancy_policy *after,
                    const char *cluster);

/* endings.c: members, rules and changes that end by themselves. */

/* Audits what has ended since the last round or ends within a week, and accepts what the former
 * means for Slurm. It goes by session->in_force. False comes with failure(). */
bool endings_follow(struct session *session, json_t *changes);

/* All that had ended by this time has been accepted. -1 comes with failure(). */
time_t endings_followed(struct store *store);

/* former.c: the waiting jobs of those who are members no more. */

/* Does the policy, which may be NULL, let them use the account, as the name service has it now? */
bool is_member_now(const struct tenancy_policy *policy, const char *account, const char *user);

/* Holds those jobs, and releases them when their owner is back. It goes by the associations that
 * are closed. Where Slurm's accounting lags behind, give the policy that was `accepted`, else NULL.
 * False comes with failure(). */
bool former_hold_jobs(struct session *session, const struct tenancy_policy *accepted,
                      json_t *changes);

/* enforcement.c: would Slurm, as it is set up, enforce the limits that are applied? */

/* An array with a line for each reason why it would not, which ends with the fix. It goes by
 * session->applied, and by the running slurmctld or, if that is down, by slurm.conf. */
json_t *enforcement_gaps(const struct session *session);

/* Does this AccountingStorageTRES have the resource, or need it not? */
bool tres_is_tracked(const char *tracked, const char *name);

/* The AccountingStorageEnforce that limits need; NULL if those bits have it all. */
const char *enforcement_needed(unsigned have, bool has_budget);

/* setup.c: what slurm.conf lacks for a policy. */

/* Its lines but for our partitions, with comments on where they go; "" if it lacks none. */
const char *setup_lacks(const struct tenancy_policy *policy);

/* Why the guarantees of the session's policy do not hold, with the fix; NULL if they do. */
const char *setup_gap(const struct session *session);

#endif
