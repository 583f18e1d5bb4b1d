/* The one decision: no I/O, no Slurm, no state. */
#ifndef TENANCY_ADMIT_ADMIT_H
#define TENANCY_ADMIT_ADMIT_H

#include "admit/verdict.h"

/* Fills in a verdict fresh from tenancy_verdict_init(). With NULL for `facts`, a job is judged by
 * what it says. `earlier` is the `held` of a heterogeneous job's previous component, or NULL. */
void tenancy_admit(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                   const struct tenancy_request *request, const struct tenancy_amounts *earlier,
                   struct tenancy_verdict *verdict);

#endif
