#include "sync/nodes/queue.h"

#include "base/why.h"
#include "names/nss.h"
#include "slurm/cluster.h"

#include <pwd.h>

struct known_user {
    struct tenancy_user user;
    bool found;
};

bool queue_load(struct queue *queue, const struct tenancy_policy *policy, struct tenancy_cause *why)
{
    json_t *description = tenancy_cluster_describe(why);

    *queue = (struct queue){.policy = policy};
    queue->facts = description ? tenancy_facts_from(description, why) : NULL;
    if (queue->facts && slurm_load_jobs(0, &queue->jobs, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        because(why, "%s", slurm_strerror(errno));
    return queue->jobs != NULL;
}

static bool look_up(struct queue *queue, struct tenancy_user *user)
{
    struct nss_buffer buffer = {0};
    struct passwd entry;
    size_t count = 0;

    if (!queue->groups)
        queue->groups = must(tenancy_directory_resolve(&(struct tenancy_directory_query){
            .groups = &queue->policy->groups, .without_members = true}));
    bool found = nss_user(NULL, user->uid, &buffer, &entry) == TENANCY_FOUND;
    if (found)
        user->name = must(tenancy_arena_strdup(&queue->arena, entry.pw_name));
    gid_t *gids = found ? must(nss_groups_of(entry.pw_name, entry.pw_gid, &count)) : NULL;
    for (size_t i = 0; i < count; i++)
        found &= tenancy_directory_add_gid(queue->groups, gids[i], &queue->arena, user);
    free(gids);
    free(buffer.bytes);
    return found && !tenancy_directory_failures(queue->groups);
}

static const struct known_user *user_of(struct queue *queue, const slurm_job_info_t *job)
{
    char key[16];

    snprintf(key, sizeof(key), "%u", job->user_id);
    struct known_user *known = tenancy_map_find(&queue->users, key);
    if (known)
        return known;
    known = must(tenancy_arena_alloc(&queue->arena, 1, sizeof(*known)));
    known->user = (struct tenancy_user){.name = job->user_name, .uid = job->user_id};
    known->found = look_up(queue, &known->user);
    *(void **)must(tenancy_map_insert(&queue->users, &queue->arena,
                                      must(tenancy_arena_strdup(&queue->arena, key)))) = known;
    return known;
}

static uint64_t if_below(uint32_t value, uint32_t unset)
{
    return value && value < unset ? value : TENANCY_UNSET;
}

static const char *if_any(const char *text)
{
    return text && *text ? text : NULL;
}

bool queue_request(struct queue *queue, const slurm_job_info_t *job,
                   struct tenancy_request *request)
{
    const struct known_user *known = user_of(queue, job);

    tenancy_request_init(request, &known->user,
                         job->batch_flag ? TENANCY_BATCH : TENANCY_INTERACTIVE);
    request->account = job->account;
    request->partition = job->partition;
    request->qos = job->qos;
    request->constraint = if_any(job->features);
    request->nodelist = if_any(job->req_nodes);
    request->exclude = if_any(job->exc_nodes);
    request->min_nodes = if_below(job->num_nodes, NO_VAL);
    request->max_nodes = if_below(job->max_nodes, NO_VAL);
    request->min_cpus = if_below(job->num_cpus, NO_VAL);
    request->tasks = if_below(job->num_tasks, NO_VAL);
    request->tasks_per_node = if_below(job->ntasks_per_node, NO_VAL16);
    request->cpus_per_task = if_below(job->cpus_per_task, NO_VAL16);
    request->gres[TENANCY_PER_JOB] = job->tres_per_job;
    request->gres[TENANCY_PER_NODE] = job->tres_per_node;
    request->gres[TENANCY_PER_SOCKET] = job->tres_per_socket;
    request->gres[TENANCY_PER_TASK] = job->tres_per_task;
    if (job->shared == JOB_SHARED_NONE)
        request->sharing = TENANCY_SHARING_EXCLUSIVE;
    if (job->pn_min_memory != NO_VAL64)
        *(job->pn_min_memory & MEM_PER_CPU ? &request->mib_per_cpu : &request->mib_per_node) =
            job->pn_min_memory & ~MEM_PER_CPU;
    /* Where no memory was asked for or given by default, Slurm shows 0 as well. */
    if (!job->pn_min_memory && (job->mem_per_tres || !queue->facts->memory_is_consumed))
        request->mib_per_node = TENANCY_UNSET;
    return known->found;
}
