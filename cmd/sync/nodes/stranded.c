/* Admission itself says which waiting jobs a change of owners would leave without nodes. */
#include "admit/admit.h"
#include "client/client.h"
#include "sync/nodes/queue.h"
#include "sync/nodes/survey.h"

enum {
    ANSWER_SECONDS = 120,
};

static bool is_stranded(struct queue *queue, const slurm_job_info_t *job)
{
    struct tenancy_request request;
    struct tenancy_verdict verdict;
    bool stranded = false;

    queue_request(queue, job, &request);
    tenancy_verdict_init(&verdict, false);
    tenancy_admit(queue->policy, queue->facts, &request, NULL, &verdict);
    for (const struct tenancy_message *message = verdict.messages; message; message = message->next)
        stranded |= message->tone == TENANCY_REFUSAL && same_text(message->rule, "nodes");
    tenancy_verdict_clear(&verdict);
    return stranded;
}

static json_t *ask(const void *policy, struct tenancy_cause *why)
{
    struct queue queue;

    if (!queue_load(&queue, policy, why))
        return NULL;
    json_t *ids = json_array();
    EACH_PENDING (job, &queue) {
        if (is_stranded(&queue, job))
            append(ids, json_integer(job->job_id));
    }
    return ids;
}

json_t *nodes_stranded_jobs(const struct session *session)
{
    struct tenancy_cause why;
    json_t *ids = tenancy_client_ask(ask, session->policy, ANSWER_SECONDS, &why);

    if (!ids)
        fail("cannot list the pending jobs: %s", why.text);
    return ids;
}
