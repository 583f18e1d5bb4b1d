/* Which jobs have steps on a node. Each slurmstepd keeps a socket NODE_JOB.STEP in slurmd's spool
 * directory, which only root can write; so this costs slurmctld and slurmd nothing. */
#ifndef STENANT_WATCH_STEPS_H
#define STENANT_WATCH_STEPS_H

#include "watch/jobs.h"

struct steps {
    const char *node;
    const char *directory;
    int events; /* inotify */
    int watched;
};

/* `spool` is SlurmdSpoolDir, with its %n and %h. False, with errno. */
bool steps_open(struct steps *steps, const char *node, const char *spool);

/* Adds the jobs that have a step or have had one since the last call. False if some may be missing,
 * with errno 0 if that is likely to pass. */
bool steps_list(struct steps *steps, struct jobs *jobs);

/* The job whose step has a socket of this name or path on this node, or 0. */
uint32_t steps_job_of(const struct steps *steps, const char *path);

#endif
