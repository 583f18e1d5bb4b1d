/* Admission itself says which waiting jobs a change of owners would leave without nodes. */
#include "admit/admit.h"
#include "nodes/survey.h"
#include "slurm/client.h"
#include "slurm/directory.h"
#include "slurm/exported.h"

#include <errno.h>

enum {
    ANSWER_SECONDS = 120,
};

static const struct tenancy_user *user_of(const struct tenancy_policy *policy, uint32_t uid,
                                          struct tenancy_map *users, struct tenancy_arena *arena)
{
    char key[16];

    snprintf(key, sizeof(key), "%u", uid);
    struct tenancy_user *user = tenancy_map_find(users, key);
    if (user)
        return user;
    user = must(tenancy_arena_alloc(arena, 1, sizeof(*user)));
    if (tenancy_user_lookup(NULL, uid, &policy->groups, arena, user) != TENANCY_FOUND)
        *user = (struct tenancy_user){.uid = uid};
    *(void **)must(tenancy_map_insert(users, arena, must(tenancy_arena_strdup(arena, key)))) = user;
    return user;
}

static uint64_t if_given(uint32_t value)
{
    return value && value < NO_VAL ? value : TENANCY_UNSET;
}

static bool is_stranded(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                        const slurm_job_info_t *job, const struct tenancy_user *user)
{
    struct tenancy_request request;
    struct tenancy_verdict verdict;
    bool stranded = false;

    tenancy_request_init(&request, user, job->batch_flag ? TENANCY_BATCH : TENANCY_INTERACTIVE);
    request.account = job->account;
    request.partition = job->partition;
    request.constraint = job->features;
    request.nodelist = job->req_nodes;
    request.exclude = job->exc_nodes;
    request.min_nodes = if_given(job->num_nodes);
    request.max_nodes = if_given(job->max_nodes);
    request.min_cpus = if_given(job->num_cpus);
    request.tasks = if_given(job->num_tasks);
    request.gres[TENANCY_PER_JOB] = job->tres_per_job;
    request.gres[TENANCY_PER_NODE] = job->tres_per_node;
    request.gres[TENANCY_PER_SOCKET] = job->tres_per_socket;
    request.gres[TENANCY_PER_TASK] = job->tres_per_task;
    if (job->pn_min_memory && !(job->pn_min_memory & MEM_PER_CPU))
        request.mib_per_node = job->pn_min_memory;
    tenancy_verdict_init(&verdict, false);
    tenancy_admit(policy, facts, &request, NULL, &verdict);
    for (const struct tenancy_message *message = verdict.messages; message; message = message->next)
        stranded |= message->tone == TENANCY_REFUSAL && same_text(message->rule, "nodes");
    tenancy_verdict_clear(&verdict);
    return stranded;
}

/* It runs in a process of its own, and so frees nothing. */
static json_t *ask(const void *policy, struct tenancy_cause *why)
{
    json_t *description = tenancy_cluster_describe(why);
    const struct tenancy_facts *facts = description ? tenancy_facts_from(description, why) : NULL;
    struct tenancy_arena arena = {0};
    struct tenancy_map users = {0};
    job_info_msg_t *jobs = NULL;

    if (!facts)
        return NULL;
    if (slurm_load_jobs(0, &jobs, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS) {
        snprintf(why->text, sizeof(why->text), "%s", slurm_strerror(errno));
        return NULL;
    }
    json_t *ids = must(json_array());
    for (const slurm_job_info_t *job = jobs->job_array; job < jobs->job_array + jobs->record_count;
         job++)
        if ((job->job_state & JOB_STATE_BASE) == JOB_PENDING &&
            is_stranded(policy, facts, job, user_of(policy, job->user_id, &users, &arena)))
            append(ids, json_integer(job->job_id));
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
