/* What an allocation means for a job at submission. Pure, like all of admission. Each function does
 * nothing for a NULL account or one without an allocation. */
#ifndef TENANCY_ADMIT_CHARGE_H
#define TENANCY_ADMIT_CHARGE_H

#include "model/allocation.h"
#include "model/balances.h"
#include "model/verdict.h"

/* What Slurm bills for holding `least` for `minutes`, in seconds of its billing unit. A GPU type
 * counts only where it has an amount of its own, beside the untyped one. `weights` is a partition's
 * TRESBillingWeights, or NULL. */
uint64_t tenancy_billing_seconds(const char *weights, enum tenancy_billing kind,
                                 const struct tenancy_amounts *least, uint64_t minutes);

/* A job's cost, in the cheapest of its partitions. */
struct tenancy_cost {
    uint64_t rate;    /* tenancy_billing_seconds() of a minute */
    uint64_t minutes; /* may be TENANCY_UNLIMITED */
    bool by_default;  /* the job gives no time, and Slurm gives it that */
};

/* Each refuses on behalf of verdict->account. Pass one partition or QOS at a time. */
void tenancy_allocation_check_partition(struct tenancy_verdict *verdict, const char *partition);
void tenancy_allocation_check_qos(struct tenancy_verdict *verdict, const char *qos);
/* This one also for an outsider, on a cluster that has an owner. `cluster` may be NULL. */
void tenancy_allocation_check_cluster(struct tenancy_verdict *verdict,
                                      const struct tenancy_policy *policy, const char *cluster);
/* `balances` may be NULL; Slurm then holds what cannot be paid for. */
void tenancy_allocation_check_balance(struct tenancy_verdict *verdict,
                                      const struct tenancy_balances *balances,
                                      struct tenancy_cost cost);

#endif
