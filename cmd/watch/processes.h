/* A job's use from /proc: that of all that descends from its slurmstepd or shares its session. */
#ifndef STENANT_WATCH_PROCESSES_H
#define STENANT_WATCH_PROCESSES_H

#include "watch/steps.h"

/* What the last scan found. A zeroed table is empty. */
struct processes {
    struct process *items; /* sorted by pid */
    size_t count, capacity;
};

/* Fills in the jobs that have no source yet, and adds those of which only processes are left. */
void processes_measure(struct processes *table, const struct steps *steps, struct jobs *jobs);

/* 0: none. */
uint32_t processes_job_of(const struct processes *table, pid_t pid);

#endif
