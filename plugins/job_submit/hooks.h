/* The work behind Slurm's two hooks. `message` may be NULL. */
#ifndef TENANCY_JOB_SUBMIT_HOOKS_H
#define TENANCY_JOB_SUBMIT_HOOKS_H

#include "model/verdict.h"
#include "plan/key.h"
#include "refresh/refresh.h"
#include "slurm/daemon/daemon.h"

#include <slurm/slurm.h>

int submit(job_desc_msg_t *job, char **message);
int modify(job_desc_msg_t *change, void *record, uint32_t by_uid, char **message);

/* caller.c: what a submission and an update both need: the policy in force, the job's user, a
 * verdict. */

struct caller {
    const struct snapshot *snapshot;
    struct tenancy_user user;
    struct associations associations;
    struct tenancy_verdict verdict;
};

void caller_begin(struct caller *caller);

/* False if the user's jobs cannot be judged now; the verdict is then final. */
bool caller_identify(struct caller *caller, uint32_t uid, uint32_t gid);

/* Refuses for a reason of the plugin's own, if there is one. */
void caller_refuse(struct caller *caller, const char *reason);

/* The verdict as Slurm wants it: an error code, text for the user in `message`, which may be NULL,
 * and lines in the log. `what` is for those: "job" or "update"; with NULL, nothing is logged or
 * counted. */
int caller_end(struct caller *caller, const char *what, char **message);

/* components.c: Slurm submits a heterogeneous job one component at a time, in order, on one thread.
 */

/* For a component after the first: its job's kind, and what the earlier ones hold. NULL if this
 * thread has not just admitted the one before. */
const struct tenancy_amounts *components_recall(uint32_t offset, enum tenancy_kind *kind);

/* With NULL for `held`, for one that was refused. */
void components_remember(uint32_t offset, enum tenancy_kind kind,
                         const struct tenancy_amounts *held);

/* spank_env.c: a job's SPANK environment: our options on the way in, its mount plan on the way out.
 */

/* For every submission, exempt or not, and before anything else: drops any plan that the user
 * sent. Returns NULL, or why the job must be refused, in warn mode too: an environment too large
 * to start a prolog with drains the node. */
const char *spank_env_clean(job_desc_msg_t *job);

/* Fills in `spec`, `priority`, `borrow` and `volumes`, which then point into the job. From the copy
 * of a job record, it also takes what spank_env_note() wrote. */
void spank_env_read(const job_desc_msg_t *job, struct tenancy_request *request);

/* Keeps with the job what its record will not tell an update. Returns NULL, or why it failed. */
const char *spank_env_note(job_desc_msg_t *job, const struct tenancy_request *admitted);

/* Signed; NULL if it has none. */
const char *spank_env_plan(const job_desc_msg_t *job);

/* Signs the verdict's plan, if it has one, and attaches it to the job. `key` may be NULL. Returns
 * NULL, or why the job must be refused. */
const char *spank_env_attach(job_desc_msg_t *job, const struct tenancy_verdict *verdict,
                             const struct tenancy_signing_key *key);

#endif
