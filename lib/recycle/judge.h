/* Whether a running job is to be told, or ended. No I/O, and no clock but the caller's. */
#ifndef TENANCY_RECYCLE_JUDGE_H
#define TENANCY_RECYCLE_JUDGE_H

#include "model/limits.h"
#include "recycle/use.h"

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
