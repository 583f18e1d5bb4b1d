/* What Slurm bills for a job. */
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

#endif
