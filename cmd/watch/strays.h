/* Work on a node that /proc ties to no job, and that may yet be a job's: that of a process which
 * has left both its parent and its session, as a tmux server does. */
#ifndef STENANT_WATCH_STRAYS_H
#define STENANT_WATCH_STRAYS_H

#include "watch/processes.h"

struct stray {
    uint32_t uid;
    uint64_t cpu_microseconds; /* between two scans; may be TENANCY_UNSET */
    uint64_t memory_kib;
};

struct strays {
    /* Of orphans that have ended, since a scan last saw them, if one did. Nothing tells whose they
     * were. May be TENANCY_UNSET. */
    uint64_t orphans_microseconds;
    struct stray *users; /* without root; to be freed */
    size_t count, capacity;
};

struct strays strays_between(const struct processes *before, const struct processes *after);

#endif
