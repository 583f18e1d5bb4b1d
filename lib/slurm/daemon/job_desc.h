/* Between Slurm's job_desc and a request, inside slurmctld. */
#ifndef TENANCY_SLURM_DAEMON_JOB_DESC_H
#define TENANCY_SLURM_DAEMON_JOB_DESC_H

#include "model/request.h"

#include <slurm/slurm.h>

#define JOB_DESC_NO_MEMORY "the controller is out of memory."

/* From Slurm's allocator, asked to return NULL rather than end the process. */
void *job_desc_allocate(size_t size);

/* Fills in what the job_desc gives, of a request fresh from tenancy_request_init(). The request
 * then points into the job_desc. */
void job_desc_read(const job_desc_msg_t *job, struct tenancy_request *request);

/* Writes what differs between `asked`, as it was read, and `admitted`. Afterwards neither is valid.
 * Returns NULL, or why the job must be refused. */
const char *job_desc_write(job_desc_msg_t *job, const struct tenancy_request *asked,
                           const struct tenancy_request *admitted);

/* Adds to a string from Slurm's allocator, after `separator` unless it is NULL or empty so far.
 * False: out of memory. */
bool job_desc_append(char **text, const char *separator, const char *more);

/* What a job record holds, as a job_desc that job_desc_read() can read. The record is private to
 * Slurm, and this costs two file reads. Free it with job_desc_free_copy() alone. */
job_desc_msg_t *job_desc_copy_record(void *record);
void job_desc_free_copy(job_desc_msg_t *copy);

#endif
