/* A job's use from /proc: that of all that descends from its slurmstepd or shares its session. */
#ifndef STENANT_WATCH_PROCESSES_H
#define STENANT_WATCH_PROCESSES_H

#include "watch/steps.h"

struct process {
    pid_t pid, parent, session;
    ino_t inode; /* of its directory, which a later process with the same pid does not share */
    uint32_t uid;
    uint32_t job;
    bool is_foreign;     /* it descends from no job's; if it is root's too, it is not read again */
    bool is_slurm;       /* by name: it may yet become a step's daemon */
    bool is_stepd;       /* of one of this node's steps */
    bool is_elsewhere;   /* in a step of another slurmd on this host, or one that is starting */
    bool drops_children; /* it ignores SIGCHLD, so their time is added to nobody's */
    uint64_t started, own_microseconds, children_microseconds, memory_kib;
};

/* What a scan found. A zeroed table is empty. */
struct processes {
    struct process *items; /* sorted by pid; to be freed */
    size_t count, capacity;
};

/* Scans anew. Fills in the jobs that have no source yet, and adds those of which only processes are
 * left. The table is empty if /proc cannot be read. */
struct processes processes_measure(const struct processes *before, const struct steps *steps,
                                   struct jobs *jobs);

/* Both may give NULL. The second finds the very process of another table, and no later one. */
const struct process *processes_find(const struct processes *table, pid_t pid);
const struct process *processes_same(const struct processes *table, const struct process *process);

/* 0: none. */
uint32_t processes_job_of(const struct processes *table, pid_t pid);

#endif
