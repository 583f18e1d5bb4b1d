/* The jobs that wait, as admission sees them. False and NULL come with failure(). */
#ifndef STENANT_SYNC_NODES_QUEUE_H
#define STENANT_SYNC_NODES_QUEUE_H

#include "policy/lookup.h"

struct queue {
    const struct tenancy_policy *policy;
    struct tenancy_facts *facts;
    job_list jobs;
    struct users users;
};

bool queue_load(struct queue *queue, const struct tenancy_policy *policy);

/* What bears on its nodes. False if the name service has not said who its user is. */
bool queue_request(struct queue *queue, const struct job_record *job,
                   struct tenancy_request *request);

/* The ids of those that would need another's node under that policy. */
json_t *nodes_stranded_jobs(const struct tenancy_policy *policy);

#endif
