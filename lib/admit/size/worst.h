/* The most that Slurm could give a job. */
#ifndef TENANCY_ADMIT_SIZE_WORST_H
#define TENANCY_ADMIT_SIZE_WORST_H

#include "admit/size/pool.h"

/* On at most `nodes` of the pool's nodes. It never falls as `nodes` grows. With an empty pool, it
 * is what the job says. */
uint64_t worst_case(struct pool *pool, const struct demand *demand,
                    const struct tenancy_resource *resource, uint64_t nodes);

/* How that comes about, for a message: " (3 per node on 2 nodes)", or "". */
const char *worst_case_reason(const struct pool *pool, const struct demand *demand,
                              const struct tenancy_resource *resource, uint64_t nodes,
                              struct tenancy_arena *arena);

/* What to write instead, as a sentence after a space, or "". */
const char *worst_case_advice(const struct demand *demand, const struct tenancy_resource *resource,
                              uint64_t nodes);

#endif
