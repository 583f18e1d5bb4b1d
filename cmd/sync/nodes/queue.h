/* slurmctld's jobs as admission sees them. It is for a process of tenancy_client_ask(), and frees
 * nothing. */
#ifndef STENANT_SYNC_NODES_QUEUE_H
#define STENANT_SYNC_NODES_QUEUE_H

#include "model/request.h"
#include "names/entries.h"
#include "util/util.h"

#include <slurm/slurm.h>

struct queue {
    const struct tenancy_policy *policy;
    struct tenancy_facts *facts;
    job_info_msg_t *jobs;
    struct tenancy_directory *groups;
    struct tenancy_map users;
    struct tenancy_arena arena;
};

bool queue_load(struct queue *queue, const struct tenancy_policy *policy,
                struct tenancy_cause *why);

#define EACH_PENDING(job, queue)                                                                   \
    for (const slurm_job_info_t *(job) = (queue)->jobs->job_array;                                 \
         (job) < (queue)->jobs->job_array + (queue)->jobs->record_count; (job)++)                  \
        if (((job)->job_state & JOB_STATE_BASE) == JOB_PENDING)

/* What bears on its nodes. False if the name service has not said who its user is. */
bool queue_request(struct queue *queue, const slurm_job_info_t *job,
                   struct tenancy_request *request);

#endif
