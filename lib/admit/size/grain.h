/* Slurm gives out whole cores or whole sockets, so a job may hold more CPUs than it needs. */
#ifndef TENANCY_ADMIT_SIZE_GRAIN_H
#define TENANCY_ADMIT_SIZE_GRAIN_H

#include "admit/size/pool.h"

/* The most CPUs that a job could hold which needs `cpus` on at most `nodes` of the pool's nodes. */
uint64_t grain_cpus(const struct pool *pool, const struct demand *demand, uint64_t cpus,
                    uint64_t nodes);

/* Does it ask for a GRES that such a node has on certain sockets? */
bool grain_gres_is_tied(const struct tenancy_shape *shape, const struct demand *demand);

/* Where it knows how many tasks a node gets, Slurm picks the cores of a job with GRES evenly from
 * all sockets, before any distribution has its say. */
bool grain_spreads_for_gres(const struct demand *demand);

#endif
