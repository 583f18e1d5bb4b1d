/* A node's jobs at one moment, and the sources that fill them in. */
#ifndef STENANT_WATCH_JOBS_H
#define STENANT_WATCH_JOBS_H

#include "util/util.h"

enum source {
    FROM_NOWHERE,
    FROM_CGROUP,
    FROM_PROC,
};

struct job {
    uint32_t id;
    bool has_step;   /* slurmd's spool directory shows one */
    bool step_ended; /* since the last look */
    enum source source;
    char cgroup[32];           /* its name in version 2; may be empty */
    uint32_t uid;              /* of its processes in /proc; 0: it has none but root's */
    bool time_lost;            /* /proc has not counted all of its CPU time since the last look */
    uint64_t cpu_microseconds; /* so far */
    uint64_t memory_kib;
    uint64_t gpu_percent, gpu_memory_mib; /* may be TENANCY_UNSET */
};

/* Sorted by id. A zeroed list is empty. */
struct jobs {
    struct job *items;
    size_t count, capacity;
};

/* NULL if it is not there. */
struct job *jobs_find(const struct jobs *jobs, uint32_t id);
/* Finds or adds; good until the next addition. It ends the process if memory runs out, as does
 * grow(), which makes room for one more than `count`. */
struct job *jobs_get(struct jobs *jobs, uint32_t id);
void *grow(void *items, size_t count, size_t *capacity, size_t size);

/* The start of a small file, as text. */
bool read_text(int directory, const char *path, char *text, size_t size);
/* The number after `label` at the start of a line; with "", the first. TENANCY_UNSET: none. */
uint64_t number_after(const char *text, const char *label);

#endif
