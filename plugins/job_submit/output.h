/* An update that moves a job's output. */
#ifndef JOB_SUBMIT_OUTPUT_H
#define JOB_SUBMIT_OUTPUT_H

#include "caller.h"

#include <slurm/slurm.h>

/* Refuses it, whoever asks, if the output would then be deleted with one of the job's volumes. */
void output_check_update(struct caller *caller, const job_desc_msg_t *change, void *record);

#endif
