#include "sync/nodes/queue.h"

#include "admit/admit.h"
#include "slurm/cluster.h"

bool queue_load(struct queue *queue, const struct tenancy_policy *policy)
{
    job_list all;

    *queue = (struct queue){policy, facts_read(0), .users.policy = policy};
    if (!queue->facts || !jobs_read((struct asking){0}, JOBS_PLAIN, &all))
        return false;
    EACH (job, &all)
        if (job->phase == JOB_WAITS)
            PUSH(&queue->jobs, *job);
    return true;
}

bool queue_request(struct queue *queue, const struct job_record *job,
                   struct tenancy_request *request)
{
    const struct known_user *known = user_of_job(&queue->users, job);

    tenancy_request_init(request, &known->user,
                         job->is_batch ? TENANCY_BATCH : TENANCY_INTERACTIVE);
    request->account = job->account;
    request->partition = job->partition;
    request->qos = job->qos;
    request->constraint = job->constraint;
    request->nodelist = job->nodelist;
    request->exclude = job->exclude;
    request->min_nodes = job->min_nodes;
    request->max_nodes = job->max_nodes;
    request->min_cpus = job->cpus;
    request->tasks = job->tasks;
    request->tasks_per_node = job->tasks_per_node;
    request->cpus_per_task = job->cpus_per_task;
    memcpy(request->gres, job->gres, sizeof(job->gres));
    if (job->is_exclusive)
        request->sharing = TENANCY_SHARING_EXCLUSIVE;
    if (job->memory_mib || job->memory_is_per_cpu ||
        (!job->has_memory_per_gpu && queue->facts->memory_is_consumed))
        *(job->memory_is_per_cpu ? &request->mib_per_cpu : &request->mib_per_node) =
            job->memory_mib;
    return known->found;
}

static bool is_stranded(struct queue *queue, const struct job_record *job)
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

json_t *nodes_stranded_jobs(const struct tenancy_policy *policy)
{
    SCRATCH_SCOPE;
    struct queue queue;
    json_t *ids = queue_load(&queue, policy) ? json_array()
                                             : fail("cannot list the pending jobs: %s", failure());

    EACH (job, &queue.jobs)
        if (is_stranded(&queue, job))
            append(ids, json_integer(job->id));
    return ids;
}
