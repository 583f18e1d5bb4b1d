/* What a submission and an update both need: the policy in force, the job's user, a verdict. */
#ifndef JOB_SUBMIT_CALLER_H
#define JOB_SUBMIT_CALLER_H

#include "model/verdict.h"
#include "refresh/refresh.h"
#include "slurm/daemon/associations.h"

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

#endif
