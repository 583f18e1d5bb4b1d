/* A job's SPANK environment: our options on the way in, its mount plan on the way out. */
#ifndef JOB_SUBMIT_SPANK_ENV_H
#define JOB_SUBMIT_SPANK_ENV_H

#include "model/verdict.h"
#include "plan/key.h"

#include <slurm/slurm.h>

/* For every submission, exempt or not, and before anything else: drops any plan that the user
 * sent. Returns NULL, or why the job must be refused, in warn mode too: an environment too large
 * to start a prolog with drains the node. */
const char *spank_env_clean(job_desc_msg_t *job);

/* Fills in `spec`, `priority` and `volumes`, which then point into the job. From the copy of a job
 * record, it also takes what spank_env_note() wrote. */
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
