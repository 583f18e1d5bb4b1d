/* Keeps the policy and the facts fresh on threads of its own, so that a submission only reads. */
#ifndef TENANCY_REFRESH_REFRESH_H
#define TENANCY_REFRESH_REFRESH_H

#include "model/facts.h"
#include "model/policy.h"
#include "plan/key.h"

/* Nothing in it changes between snapshot_acquire() and snapshot_release(). */
struct snapshot {
    const struct tenancy_policy *policy;   /* NULL: there has never been a good one */
    const struct tenancy_facts *facts;     /* NULL: only in the first moments of the first start */
    const char *trouble;                   /* for the user, if one of the two is NULL */
    const struct tenancy_signing_key *key; /* NULL: facts->volume_trouble says why */
};

/* From init() and fini(). What goes wrong in them shows as a snapshot's `trouble`. A thread may be
 * inside the name service or an RPC for any time, so none is ever joined: they rest after
 * refresh_stop(), and the plugin stays in memory. */
void refresh_start(void);
void refresh_stop(void);

/* Never NULL. Any thread may call these; none waits for a reload. */
const struct snapshot *snapshot_acquire(void);
void snapshot_release(const struct snapshot *snapshot);

/* Fills in all of `user` but `accounting`, for a job's user_id and group_id. It points into the
 * snapshot and `arena` (the verdict's). False if the name service has not said yet who this is, or
 * memory ran out: `user` then may lack its name and some groups, and must not pass as an outsider.
 */
bool snapshot_user(const struct snapshot *snapshot, uint32_t uid, uint32_t gid,
                   struct tenancy_arena *arena, struct tenancy_user *user);

/* For someone who may just have joined a group: the directory service is asked again, for their
 * next job. False if all their groups are known for certain. */
bool snapshot_doubt(const struct snapshot *snapshot, uint32_t uid);

#endif
