#include "client/controller.h"

#include "client/client.h"
#include "client/settings.h"
#include "session/session.h"
#include "slurm/dbd.h"
#include "slurm/exported.h"

#include <slurm/slurm.h>

enum {
    ANSWER_SECONDS = 120,
    BACKLOG_POLLS = 100,
    RECONNECT_SECONDS = 25, /* slurmctld tries every ten */
    POLL_NANOSECONDS = 100 * 1000 * 1000,
};

static json_t *no_answer(struct tenancy_cause *why)
{
    snprintf(why->text, sizeof(why->text), "%s", slurm_strerror(errno));
    return NULL;
}

/* This and ask_counters() run in a process of their own, and so free nothing. */
static json_t *ask_jobs(const void *other_cluster, struct tenancy_cause *why)
{
    job_info_msg_t *message = NULL;

    if (other_cluster) {
        dbd_list *clusters = slurmdb_get_info_cluster(must(strdup(other_cluster)));
        working_cluster_rec = clusters ? slurm_list_pop(clusters) : NULL;
        if (!working_cluster_rec)
            return no_answer(why);
    }
    if (slurm_load_jobs(0, &message, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return no_answer(why);

    json_t *jobs = json_array();
    for (uint32_t i = 0; i < message->record_count; i++) {
        const slurm_job_info_t *job = &message->job_array[i];
        uint32_t state = job->job_state & JOB_STATE_BASE;
        if (state <= JOB_SUSPENDED)
            append(jobs, pack("{sI sI sb so}", "id", (json_int_t)job->job_id, "association",
                              (json_int_t)job->assoc_id, "pending", state == JOB_PENDING, "asks",
                              tres_parse(state == JOB_PENDING ? job->tres_req_str : NULL)));
    }
    return jobs;
}

json_t *controller_jobs(const struct session *session, const char *cluster)
{
    bool local = same_text(cluster, session->cluster);
    struct tenancy_cause why;

    /* slurmdbd itself refuses to remove what has jobs on a cluster that is shut down. */
    if (!local && !flag_at(session->tree->clusters, cluster))
        return json_array();
    json_t *jobs = tenancy_client_ask(ask_jobs, local ? NULL : cluster, ANSWER_SECONDS, &why);
    if (!jobs)
        fail("cannot list the jobs of cluster %s: %s", cluster, why.text);
    return jobs;
}

static bool await_backlog(struct tenancy_cause *why)
{
    stats_info_request_msg_t request = {.command_id = STAT_COMMAND_GET};
    stats_info_response_msg_t *statistics = NULL;

    for (int i = 0; i < BACKLOG_POLLS; i++) {
        if (slurm_get_statistics(&statistics, &request) != SLURM_SUCCESS)
            return no_answer(why) != NULL;
        if (statistics->dbd_agent_queue_size == 0)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
    snprintf(why->text, sizeof(why->text), "it has yet to give slurmdbd %u records",
             statistics->dbd_agent_queue_size);
    return false;
}

static json_t *ask_counters(const void *accounts, struct tenancy_cause *why)
{
    assoc_mgr_info_request_msg_t request = {.flags = ASSOC_MGR_INFO_FLAG_ASSOC,
                                            .acct_list = slurm_list_create(NULL)};
    assoc_mgr_info_msg_t *message = NULL;
    uint32_t billing = 0;

    EACH_ITEM (account, (const json_t *)accounts) {
        slurm_list_append(request.acct_list, (char *)json_string_value(account));
    }
    if (slurm_load_assoc_mgr_info(&request, &message) != SLURM_SUCCESS)
        return no_answer(why);
    /* In this order, every job in the counters is in slurmdbd by the time that we read it. */
    if (!await_backlog(why))
        return NULL;
    while (billing < message->tres_cnt && !same_text(message->tres_names[billing], "billing"))
        billing++;

    json_t *counters = json_object();
    DBD_EACH (slurmdb_assoc_rec_t, record, message->assoc_list) {
        if (!record->user && record->usage && record->usage->usage_tres_raw &&
            billing < message->tres_cnt)
            put(counters, record->acct,
                json_integer((json_int_t)(record->usage->usage_tres_raw[billing] / 60)));
    }
    return counters;
}

json_t *controller_counters(const json_t *accounts)
{
    struct tenancy_cause why;
    json_t *counters = tenancy_client_ask(ask_counters, accounts, ANSWER_SECONDS, &why);

    if (!counters)
        fail("cannot read usage from slurmctld: %s", why.text);
    return counters;
}

/* Has slurmdbd had a registration from each controller since it started, or time enough for that?
 */
static bool are_registered(const struct session *session)
{
    slurmdb_stats_rec_t *statistics = NULL;
    size_t expected = 0, registered = 0;

    if (slurmdb_get_stats(session->dbd.connection, &statistics) != SLURM_SUCCESS || !statistics)
        return true;
    EACH_PAIR (cluster, was_up, session->tree->clusters) {
        expected += json_is_true(was_up) || same_text(cluster, session->cluster);
    }
    DBD_EACH (slurmdb_rpc_obj_t, calls, statistics->rpc_list) {
        registered += calls->id == DBD_REGISTERS_CONTROLLER ? calls->cnt : 0;
    }
    bool is_settled = time(NULL) > statistics->time_start + RECONNECT_SECONDS;
    slurmdb_destroy_stats_rec(statistics);
    return registered >= expected || is_settled;
}

static json_t *ping(const void *nothing, struct tenancy_cause *why)
{
    (void)nothing;
    return slurm_ping(0) == SLURM_SUCCESS ? json_true() : no_answer(why);
}

void controllers_await(const struct session *session)
{
    struct tenancy_cause why;

    if (SLURM_RELEASE < 2302 || are_registered(session))
        return;
    /* One that is down reads everything when it starts. */
    json_auto_t *is_up = tenancy_client_ask(ping, NULL, 1, &why);
    for (int i = 0; is_up && i < 10 * RECONNECT_SECONDS && !are_registered(session); i++)
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
}
