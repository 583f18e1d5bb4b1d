/* The names by which slurmctld knows the plugin. */
#include "hooks.h"
#include "refresh/refresh.h"

#include <errno.h>

const char plugin_name[] = "Multi-tenant policy";
const char plugin_type[] = "job_submit/tenancy";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 0)
#define MODIFY_MESSAGE_PARAMETER , char **message
#define MODIFY_MESSAGE message
#else
#define MODIFY_MESSAGE_PARAMETER
#define MODIFY_MESSAGE NULL
#endif

int init(void);
int fini(void);
int job_submit(job_desc_msg_t *job, uint32_t by_uid, char **message);
int job_modify(job_desc_msg_t *change, void *record, uint32_t by_uid MODIFY_MESSAGE_PARAMETER);

/* It never fails: that would end slurmctld. */
int init(void)
{
    refresh_start();
    return SLURM_SUCCESS;
}

int fini(void)
{
    refresh_stop();
    return SLURM_SUCCESS;
}

/* A job is its user's, whoever submits it. */
int job_submit(job_desc_msg_t *job, uint32_t by_uid, char **message)
{
    (void)by_uid;
    return submit(job, message);
}

int job_modify(job_desc_msg_t *change, void *record, uint32_t by_uid MODIFY_MESSAGE_PARAMETER)
{
    int code = modify(change, record, by_uid, MODIFY_MESSAGE);

    /* Where a job has no association, Slurm takes any stale errno for this update's failure. */
    errno = 0;
    return code;
}
