/* The one decision: no I/O, no Slurm, no state. */
#ifndef TENANCY_ADMIT_ADMIT_H
#define TENANCY_ADMIT_ADMIT_H

#include "model/verdict.h"

/* Fills in a verdict fresh from tenancy_verdict_init(). With NULL for `facts`, a job is judged by
 * what it says. `earlier` is the `held` of a heterogeneous job's previous component, or NULL. */
void tenancy_admit(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                   const struct tenancy_request *request, const struct tenancy_amounts *earlier,
                   struct tenancy_verdict *verdict);

struct tenancy_update {
    const struct tenancy_request *job;    /* as it stands, after its spec and its narrowing */
    const struct tenancy_request *change; /* only what is to change; empty text clears a field */
    const struct tenancy_request *routed; /* for admission itself to fill in */
    bool has_volumes;
    bool by_administrator; /* limits do not hold */
};

/* False for a change that touches nothing the policy governs, such as a hold or a release.
 * `policy` may be NULL. */
bool tenancy_update_matters(const struct tenancy_policy *policy,
                            const struct tenancy_request *change);

/* An update is admitted as it is but for the verdict's `route`, or not at all. */
void tenancy_admit_update(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                          const struct tenancy_update *update, struct tenancy_verdict *verdict);

/* The `route` that a waiting job would get if an administrator moved it to its own partitions. */
void tenancy_reroute(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                     const struct tenancy_request *job, struct tenancy_verdict *verdict);

#endif
