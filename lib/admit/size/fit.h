/* Whether a job's partitions could hold it, if all their nodes were up and idle. */
#ifndef TENANCY_ADMIT_SIZE_FIT_H
#define TENANCY_ADMIT_SIZE_FIT_H

#include "model/request.h"

/* From the worst to the best. */
enum tenancy_fit {
    TENANCY_FITS_NO_NODES,
    TENANCY_OVER_PARTITION_SIZE, /* its nodes or CPUs, MinNodes or MaxNodes */
    TENANCY_OVER_PARTITION_TIME,
    TENANCY_NEEDS_UNLISTED_NODES, /* it may fit, on more nodes than its --nodelist has */
    TENANCY_MAY_FIT,
};

/* In the partition that suits it best. `release` is Slurm's, as 2205 for 22.05. */
enum tenancy_fit tenancy_request_fit(const struct tenancy_request *request,
                                     const struct tenancy_facts *facts, unsigned release,
                                     struct tenancy_arena *arena);

/* Is it one that the job names, or the default where it names none? */
bool tenancy_request_uses(const struct tenancy_request *request, const struct tenancy_facts *facts,
                          const char *partition);

#endif
