/* Scratch directories: SOURCE/tenancy.JOB.RANDOM.CLUSTER.NODE is root's alone, and the job gets
 * the directory `files` in it. */
#ifndef TENANCY_NODE_SCRATCH_H
#define TENANCY_NODE_SCRATCH_H

#include "job.h"

/* Lines of "CLUSTER NODE SOURCE". A node reads no policy, and /run does not outlast a crash. */
#define SCRATCH_RECORD_DIRECTORY "/var/spool/tenancy-volumes"
#define SCRATCH_RECORD SCRATCH_RECORD_DIRECTORY "/sources"
#define STATE_NEW_SOURCE "new-source" /* the job has used a source that was not on record */

/* The directory for the job's mount number `index`, made at the first call. */
int scratch_open(const struct job *job, size_t index, const struct tenancy_path *source);

/* Those that a job's state names. */
void scratch_remove_all(int state);

/* Is this entry of a source a scratch directory of that cluster and node, and of which job? */
bool scratch_is_ours(int source, const char *name, const char *cluster, const char *node,
                     uint32_t *job_id);

#endif
