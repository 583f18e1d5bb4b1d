/* A verdict as Slurm wants it: an error code, text for the user, and lines in the log. */
#ifndef JOB_SUBMIT_ANSWER_H
#define JOB_SUBMIT_ANSWER_H

#include "model/verdict.h"

/* `what` is for the log: "job" or "update"; with NULL, nothing is logged or counted. `policy` and
 * `message` may be NULL too. */
int answer(const struct tenancy_policy *policy, struct tenancy_verdict *verdict,
           const struct tenancy_user *user, const char *what, char **message);

#endif
