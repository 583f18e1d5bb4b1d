/* Slurm submits a heterogeneous job one component at a time, in order, on one thread. */
#ifndef JOB_SUBMIT_COMPONENTS_H
#define JOB_SUBMIT_COMPONENTS_H

#include "model/verdict.h"

/* For a component after the first: its job's kind, and what the earlier ones hold. NULL if this
 * thread has not just admitted the one before. */
const struct tenancy_amounts *components_recall(uint32_t offset, enum tenancy_kind *kind);

/* With NULL for `held`, for one that was refused. */
void components_remember(uint32_t offset, enum tenancy_kind kind,
                         const struct tenancy_amounts *held);

#endif
