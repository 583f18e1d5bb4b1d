/* The waiting jobs of those who are members no more. */
#ifndef STENANT_SYNC_FORMER_H
#define STENANT_SYNC_FORMER_H

#include "session/session.h"

/* Does the policy, which may be NULL, let them use the account, as the name service has it now? */
bool is_member_now(const struct tenancy_policy *policy, const char *account, const char *user);

/* Holds those jobs, and releases them when their owner is back. It goes by the associations that
 * are closed. Where Slurm's accounting lags behind, give the policy that was `accepted`, else NULL.
 * False comes with failure(). */
bool former_hold_jobs(struct session *session, const struct tenancy_policy *accepted,
                      json_t *changes);

#endif
