/* A job_submit plugin that times another: JobSubmitPlugins=before,OTHER,after. It is built twice.
 */
#include "probe.h"

#include <slurm/slurm.h>

#ifdef PROBE_AFTER
const char plugin_type[] = "job_submit/after";
#else
const char plugin_type[] = "job_submit/before";
#endif
const char plugin_name[] = "stopwatch";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static volatile struct stopwatch *watch;

int init(void);
int job_submit(job_desc_msg_t *job, uint32_t uid, char **message);
int job_modify(job_desc_msg_t *job, void *record, uint32_t uid, char **message);

int init(void)
{
    watch = stopwatch_open();
    return watch ? SLURM_SUCCESS : SLURM_ERROR;
}

int job_submit(job_desc_msg_t *job, uint32_t uid, char **message)
{
    (void)job, (void)uid, (void)message;
#ifdef PROBE_AFTER
    watch->stopped_ns = stopwatch_now();
#else
    watch->stopped_ns = stopwatch_now(); /* the first reading pays for a cold cache */
    watch->started_ns = stopwatch_now();
#endif
    return SLURM_SUCCESS;
}

int job_modify(job_desc_msg_t *job, void *record, uint32_t uid, char **message)
{
    (void)job, (void)record, (void)uid, (void)message;
    return SLURM_SUCCESS;
}
