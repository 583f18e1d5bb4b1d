/* What is known of one job's use of one node. */
#ifndef TENANCY_RECYCLE_USE_H
#define TENANCY_RECYCLE_USE_H

#include "recycle/trace.h"

enum tenancy_measure {
    TENANCY_CPU_USE,    /* in thousandths of a CPU */
    TENANCY_MEMORY_USE, /* in MiB */
    TENANCY_GPU_USE,    /* in percent, of its busiest GPU */
    TENANCY_MEASURES,
    TENANCY_HOST_MEASURES = TENANCY_GPU_USE, /* how many come from cgroups or /proc */
};

/* Times are seconds on any one clock. A zeroed one says that nothing is known. */
struct tenancy_use {
    uint32_t from, until;                  /* the node was measured without a gap between these */
    const struct tenancy_trace *traces;    /* by measure; NULL: the job had no process there */
    const struct tenancy_trace *stray_gpu; /* GPU use that may be any job's; may be NULL */
    const struct tenancy_trace *stray_cpu; /* likewise */
    /* By host measure, what its owner does there outside any job's processes; may be NULL. */
    const struct tenancy_trace *owners_strays;
    uint64_t allocated[TENANCY_MEASURES]; /* 0: no GPU there, or CPUs or memory not known */
};

#endif
