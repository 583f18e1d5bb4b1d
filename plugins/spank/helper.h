/* The hooks of slurmd and of a job's prolog and epilog. They leave the work to tenancy-node, so
 * that steps and clients need not load what it needs, and its crash is not Slurm's. */
#ifndef SPANK_HELPER_H
#define SPANK_HELPER_H

#include <slurm/spank.h>
#include <stdbool.h>
#include <stdint.h>

void helper_start(void);

/* Fails, and so drains the node, only if the node itself is broken. */
int helper_prolog(spank_t spank, int argc, char **argv);

void helper_epilog(spank_t spank);

/* Mounts the job's volumes in the caller's namespace, unless that was done. */
bool helper_attach(uint32_t job_id);

#endif
