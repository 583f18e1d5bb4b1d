/* An update of one of slurmctld's job records. By its name, an array's would reach every task. */
#ifndef STENANT_CLIENT_JOB_UPDATE_H
#define STENANT_CLIENT_JOB_UPDATE_H

#include "util/util.h"

#include <slurm/slurm.h>

static inline void job_update_init(job_desc_msg_t *change, uint32_t job_id)
{
    slurm_init_job_desc_msg(change);
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 11, 0)
    change->step_id.job_id = job_id;
#else
    change->job_id = job_id;
#endif
}

#endif
