/* The work behind Slurm's two hooks. `message` may be NULL. */
#ifndef JOB_SUBMIT_HOOKS_H
#define JOB_SUBMIT_HOOKS_H

#include <slurm/slurm.h>

int submit(job_desc_msg_t *job, char **message);
int modify(const job_desc_msg_t *change, void *record, uint32_t by_uid, char **message);

#endif
