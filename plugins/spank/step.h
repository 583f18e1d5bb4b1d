/* The hooks of slurmstepd. A failure in any but the last would drain the node, so they remember
 * what went wrong, and the last tells the user. */
#ifndef SPANK_STEP_H
#define SPANK_STEP_H

#include <slurm/spank.h>

/* Before the step opens its output and changes directory. */
void step_join(spank_t spank);

/* In each task, as root, once it is in any namespace that Slurm made for the job. */
void step_attach(void);

/* In each task, as the user. Fails the task unless it has its volumes. */
int step_check(spank_t spank);

#endif
