/* Writes a host list, with runs of numbered names as ranges. */
#ifndef TENANCY_NODES_HOSTS_H
#define TENANCY_NODES_HOSTS_H

#include "base/arena.h"

/* Start with only `arena` set. If memory runs out, the arena says so. */
struct hosts {
    struct tenancy_arena *arena;
    char *text;
    size_t length, capacity;
    const char *first, *last; /* of the run that is not written yet */
};

/* The name must last until hosts_finish(). */
void hosts_add(struct hosts *hosts, const char *name);

/* NULL if there are none. */
const char *hosts_finish(struct hosts *hosts);

#endif
