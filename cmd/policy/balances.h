/* Balances as the last tick left them, for those who show them. */
#ifndef STENANT_POLICY_BALANCES_H
#define STENANT_POLICY_BALANCES_H

#include "client/jobs.h"
#include "model/balances.h"

/* In scratch memory. NULL comes with failure(). */
const struct tenancy_balances *balances_load(void);

/* Seconds as a JSON number of hours, cut to a hundredth. */
json_t *hours_json(int64_t seconds);
/* "left_su", "left_gpu_hours". */
const char *key_in(const char *name, enum tenancy_unit unit);

/* What one task of a job that waits or runs may still cost, in seconds. With no time limit, a year.
 */
int64_t job_may_cost(const struct job_record *job, enum tenancy_unit unit, time_t now);

/* That, for all the jobs that wait in an account, or with a `uid` for that user's. A project's
 * count includes those of its NAME-hi. */
int64_t jobs_committed(const job_list *jobs, const struct tenancy_account *account,
                       enum tenancy_unit unit, const uint32_t *uid);

/* The highest of the thresholds that its use has reached, in hundredths of a percent; or 0. */
int threshold_reached(const struct tenancy_warnings *warnings,
                      const struct tenancy_balance *balance);

#endif
