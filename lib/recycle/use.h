/* What is known of one job's use of one node. */
#ifndef TENANCY_RECYCLE_USE_H
#define TENANCY_RECYCLE_USE_H

#include "recycle/trace.h"

enum tenancy_measure {
    TENANCY_CPU_USE,    /* in thousandths of a CPU */
    TENANCY_MEMORY_USE, /* in MiB */
    TENANCY_GPU_USE,    /* in percent, of its busiest GPU */
    TENANCY_MEASURES,
};

/* Times are seconds on any one clock. A zeroed one says that nothing is known. */
struct tenancy_use {
    uint32_t from, until;                  /* the node was measured without a gap between these */
    const struct tenancy_trace *traces;    /* by measure; NULL: the job had no process there */
    const struct tenancy_trace *stray_gpu; /* GPU use that may be any job's; may be NULL */
    uint64_t allocated[TENANCY_MEASURES];  /* 0: no GPU there, or CPUs or memory not known */
};

#endif
