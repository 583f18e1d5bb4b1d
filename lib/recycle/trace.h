/* When was a measure last at or above some value? A trace answers that for any value and over any
 * length of time, in constant space: it keeps only the readings that no later one has reached. */
#ifndef TENANCY_RECYCLE_TRACE_H
#define TENANCY_RECYCLE_TRACE_H

#include <stdint.h>

enum {
    TENANCY_TRACE_STEPS = 12,
};

/* A reading that is missing counts as the highest there is. */
#define TENANCY_NOT_MEASURED UINT32_MAX

/* A zeroed one is empty. Along it, values fall and times rise. */
struct tenancy_trace {
    struct tenancy_reading {
        uint32_t value;
        uint32_t time;
    } steps[TENANCY_TRACE_STEPS];
    uint32_t count;
};

/* Times are above 0 and never fall. */
void tenancy_trace_add(struct tenancy_trace *trace, uint32_t time, uint32_t value);

/* 0: never. A trace that ran out of steps may give a later time than the true one, never an
 * earlier. */
uint32_t tenancy_trace_last(const struct tenancy_trace *trace, uint64_t least);

#endif
