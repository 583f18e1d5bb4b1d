/* submit.lua, line for line, as a plugin in C with its tables built in: the least that those few
 * checks can cost inside slurmctld. */
#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef TENANTS
#define TENANTS 1000
#endif

enum {
    FIRST_UID = 100000,
    USERS = 50 * TENANTS,
};

const char plugin_type[] = "job_submit/by_hand";
const char plugin_name[] = "submit.lua in C";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static struct tenant {
    char name[20];
    uint32_t minutes;
} tenants[TENANTS];

static struct member {
    const struct tenant *tenant;
    const char *stamp;
    uint64_t gpus;
} members[USERS];

extern char *slurm_xstrdup(const char *text);
int init(void);
int job_submit(job_desc_msg_t *job, uint32_t uid, char **message);
int job_modify(job_desc_msg_t *job, void *record, uint32_t uid, char **message);

int init(void)
{
    for (int i = 0; i < TENANTS; i++) {
        snprintf(tenants[i].name, sizeof(tenants[i].name), "tenant%d", i);
        tenants[i].minutes = 1440;
    }
    for (int i = 0; i < USERS; i++) {
        bool admin = i >= USERS - TENANTS;
        members[i] = (struct member){&tenants[i % TENANTS], admin ? "role=admin" : "role=developer",
                                     admin ? 8 : 4};
    }
    return SLURM_SUCCESS;
}

static uint64_t count_gpus(const char *text, uint32_t times)
{
    const char *gpu = text ? strstr(text, "gpu") : NULL;
    const char *count = gpu ? strrchr(gpu, ':') : NULL;

    return (count ? strtoull(count + 1, NULL, 10) : gpu != NULL) * (times == NO_VAL ? 1 : times);
}

int job_submit(job_desc_msg_t *job, uint32_t uid, char **message)
{
    (void)uid, (void)message;
    if (job->user_id - FIRST_UID >= USERS)
        return SLURM_ERROR;
    const struct member *member = &members[job->user_id - FIRST_UID];
    uint32_t nodes = job->max_nodes != NO_VAL ? job->max_nodes : job->min_nodes;

    if (job->time_limit == NO_VAL)
        job->time_limit = 60;
    if ((job->account && strcmp(job->account, member->tenant->name) != 0) ||
        (job->partition && strcmp(job->partition, "cpu") != 0 &&
         strcmp(job->partition, "gpu") != 0) ||
        count_gpus(job->tres_per_job, 1) > member->gpus ||
        count_gpus(job->tres_per_node, nodes) > member->gpus ||
        count_gpus(job->tres_per_task, job->num_tasks) > member->gpus ||
        job->time_limit > member->tenant->minutes)
        return SLURM_ERROR;
    if (!job->account)
        job->account = slurm_xstrdup(member->tenant->name);
    job->admin_comment = slurm_xstrdup(member->stamp);
    return SLURM_SUCCESS;
}

int job_modify(job_desc_msg_t *job, void *record, uint32_t uid, char **message)
{
    (void)job, (void)record, (void)uid, (void)message;
    return SLURM_SUCCESS;
}
