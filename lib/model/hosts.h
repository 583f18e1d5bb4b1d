/* Writes host lists, with runs of numbered names as ranges. */
#ifndef TENANCY_MODEL_HOSTS_H
#define TENANCY_MODEL_HOSTS_H

#include "model/facts.h"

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

/* In these, NULL is the empty list. */
/* A `list` that cannot be read is returned whole. */
const char *hosts_without(struct tenancy_arena *arena, const char *list, const char *others);
/* Those that Slurm has. */
const char *tenancy_hosts_existing(struct tenancy_arena *arena, const char *list,
                                   const struct tenancy_facts *facts);

#endif
