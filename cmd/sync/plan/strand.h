/* Jobs that a plan would leave without an account, or over a limit for ever. */
#ifndef STENANT_SYNC_PLAN_STRAND_H
#define STENANT_SYNC_PLAN_STRAND_H

#include "client/jobs.h"
#include "sync/plan/plan.h"

/* Calls `visit` for each unfinished job  with the step, if there is one, of its
 * association and of each account above. Only clusters with a step that is `of_interest` are asked.
 * Returns an object of those that did not answer, for the caller to release. */
json_t *plan_visit_jobs(struct plan *plan, bool (*of_interest)(const struct step *step),
                        void (*visit)(struct step *step, const struct job_record *job));

void step_add_job(struct step *step, const struct job_record *job);

#endif
