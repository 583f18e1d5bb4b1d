/* Whether a running job is to be told, or ended. No I/O, and no clock but the caller's. */
#ifndef TENANCY_RECYCLE_JUDGE_H
#define TENANCY_RECYCLE_JUDGE_H

#include "model/limits.h"

#include <stdint.h>

/* trace.c: when was a measure last at or above some value? A trace answers that for any value and
 * over any length of time, in constant space: it keeps only the readings that no later one has
 * reached. */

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

/* What is known of one job's use of one node. */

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

/* judge.c */

struct tenancy_running {
    enum tenancy_kind kind;
    uint32_t running_seconds; /* without the time that it was suspended */
    uint32_t resumed;         /* when it last began to run, on the clock of `uses`; may be 0 */
    const struct tenancy_use *uses; /* one for each of its nodes */
    size_t node_count;
};

/* What its user has been told about one entry. Zeroed: nothing. */
struct tenancy_notice {
    uint32_t given;
    uint32_t ends; /* the job does not end before this */
};

enum tenancy_recycle_step {
    TENANCY_LEAVE, /* far from its end; any notice is void */
    TENANCY_TELL,  /* give this new notice */
    TENANCY_WAIT,  /* the notice stands */
    TENANCY_END,
};

/* `notice_seconds` may be TENANCY_UNSET. It updates `notice`. */
enum tenancy_recycle_step tenancy_recycle_judge(const struct tenancy_recycle_entry *entry,
                                                uint64_t notice_seconds,
                                                const struct tenancy_running *job, uint32_t now,
                                                struct tenancy_notice *notice);

/* "running for 12 hours", "idle for 30 minutes (CPU below 5%, GPU below 5%)". */
const char *tenancy_say_recycling(const struct tenancy_recycle_entry *entry,
                                  struct tenancy_arena *arena);
/* "45 seconds", "10 minutes", "1 minute 30 seconds". */
struct tenancy_words tenancy_say_seconds(uint64_t seconds);

/* In seconds: how often a policy needs jobs looked at, and how far back their use must be known. */
struct tenancy_pace {
    uint32_t interval, memory;
    bool recycles; /* it has any entry at all */
};
struct tenancy_pace tenancy_recycle_pace(const struct tenancy_policy *policy);

/* In seconds, where the policy sets none, for an entry that waits so long. */
uint64_t tenancy_usual_notice(uint64_t span_seconds);

#endif
