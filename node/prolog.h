/* Gives a job its volumes. A failure is the job's, not the node's: it goes to the job's state. */
#ifndef TENANCY_NODE_PROLOG_H
#define TENANCY_NODE_PROLOG_H

#include "job.h"

/* `arguments` are those of plugstack.conf. False only if the failure could not be recorded. */
bool prolog_run(struct job *job, char **arguments);

/* Mounts them again, in the namespace that Slurm has made for the job and that we are in. */
bool attach_run(struct job *job);

#endif
