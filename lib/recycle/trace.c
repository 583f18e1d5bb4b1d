#include "recycle/judge.h"

#include <string.h>

/* Joins two neighbours into the higher value at the later time. It takes the pair for which that
 * spoils least: close in value, or close in time for their age. */
static void make_room(struct tenancy_trace *trace, uint32_t now)
{
    struct tenancy_reading *steps = trace->steps;
    uint32_t best = 0;
    double least = 2;

    for (uint32_t i = 0; i + 1 < trace->count; i++) {
        double spoilt = (double)(steps[i].value - steps[i + 1].value) / steps[i].value *
                        (steps[i + 1].time - steps[i].time) / (now - steps[i].time + 1.0);
        if (spoilt < least) {
            least = spoilt;
            best = i;
        }
    }
    steps[best + 1].value = steps[best].value;
    trace->count--;
    memmove(steps + best, steps + best + 1, (trace->count - best) * sizeof(*steps));
}

void tenancy_trace_add(struct tenancy_trace *trace, uint32_t time, uint32_t value)
{
    while (trace->count && trace->steps[trace->count - 1].value <= value)
        trace->count--;
    if (trace->count == TENANCY_TRACE_STEPS)
        make_room(trace, time);
    trace->steps[trace->count++] = (struct tenancy_reading){value, time};
}

uint32_t tenancy_trace_last(const struct tenancy_trace *trace, uint64_t least)
{
    for (uint32_t i = trace->count; i > 0; i--)
        if (trace->steps[i - 1].value >= least || trace->steps[i - 1].value == TENANCY_NOT_MEASURED)
            return trace->steps[i - 1].time;
    return 0;
}
