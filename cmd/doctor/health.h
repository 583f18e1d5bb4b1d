/* For `stenant doctor`: does Slurm's accounting hold what the policy says? */
#ifndef STENANT_DOCTOR_HEALTH_H
#define STENANT_DOCTOR_HEALTH_H

#include "model/policy.h"
#include "util/util.h"

/* `check` is tres, safe, applied, coordinators or tick. */
typedef void accounting_gap(void *context, const char *check, const char *problem, const char *fix);

/* Reports each gap. False, with failure(), if slurmdbd or the books could not be read. */
bool accounting_health(const struct tenancy_policy *policy, accounting_gap *report, void *context);

#endif
