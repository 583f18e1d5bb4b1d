/* What the node asks of slurmctld. Slurm's library may wait for minutes or end the process, so
 * this is for detached processes only. */
#ifndef TENANCY_NODE_CONTROLLER_H
#define TENANCY_NODE_CONTROLLER_H

#include "settings.h"

enum job_standing {
    JOB_STANDING_UNKNOWN, /* no answer */
    JOB_STANDING_HERE,
    JOB_STANDING_GONE,
};

/* Does the job hold this node? With NULL for `node`: any node. */
enum job_standing controller_ask(const struct settings *settings, uint32_t job_id,
                                 const char *node);

/* Tells the user and ends the job, unless it fails by itself first. */
void controller_end_job(const struct settings *settings, uint32_t job_id, const char *node,
                        const char *reason);

#endif
