/* slurmd passes data on to a socket of its node for whoever asks, and answers with the error if it
 * cannot. That tells whether a file exists there, with no service and nothing new on the node. */
#include "sync/nodes/bare.h"

#include "base/hostlist.h"
#include "base/why.h"
#include "books/events.h"
#include "client/client.h"
#include "plan/entries.h"
#include "slurm/exported.h"
#include "sync/nodes/survey.h"
#include "util/stamp.h"

#include <signal.h>
#include <slurm/slurm.h>

enum {
    ANSWER_SECONDS = 120,
    PROBE_SECONDS = 10,  /* of one tick; the next goes on */
    PROLOG_SECONDS = 15, /* after which a job that Slurm shows as started has had its prolog */
};

/* {NODE: {"started": of its slurmd, "state": one of these}} */
static const char memo_name[] = "plugins";
#define BARE "bare"
#define LOADED "loaded" /* by some slurmd, since the node booted */
#define PROVEN "proven" /* by a job that got its volumes */

enum presence {
    UNKNOWN,
    ABSENT,
    PRESENT,
};

static enum presence probe(const char *node, const char *path)
{
    char *list = (char *)node; /* which is replaced only if it has several */
    int error = slurm_forward_data(&list, (char *)path, 1, "");

    if (error == ENOENT)
        return ABSENT;
    return error == ECONNREFUSED ? PRESENT : UNKNOWN;
}

struct search {
    json_t *memo;
    json_t *ended; /* of {job, node, user} */
    time_t deadline;
    const slurm_job_info_t *job;
};

static bool is_up(const node_info_t *node)
{
    return node->name && node->slurmd_start_time &&
           (node->node_state & NODE_STATE_BASE) != NODE_STATE_DOWN &&
           !(node->node_state & (NODE_STATE_NO_RESPOND | NODE_STATE_POWERED_DOWN));
}

/* A slurmd of 23.11 answers with an error that is left over from other work, for which a sound
 * job could be ended. */
static bool answers_truly(const node_info_t *node)
{
    return !node->version || strncmp(node->version, "23.11", strlen("23.11")) != 0;
}

static void look_at_node(struct search *search, const node_info_t *node, json_t *before)
{
    enum presence presence = UNKNOWN;

    if (!answers_truly(node))
        return;
    if (is_up(node) && number_at(before, "started") != node->slurmd_start_time &&
        time(NULL) < search->deadline)
        presence = probe(node->name, TENANCY_NODE_STATE "/slurmd");
    if (presence != UNKNOWN)
        put(search->memo, node->name,
            pack("{sI ss}", "started", (json_int_t)node->slurmd_start_time, "state",
                 presence == PRESENT ? LOADED : BARE));
    else if (before)
        put(search->memo, node->name, json_incref(before));
}

static bool is_launched(const slurm_job_info_t *job)
{
    return job->job_state == JOB_RUNNING && job->state_reason != WAIT_PROLOG;
}

/* Its epilog removes what we look for. */
static bool still_runs(const slurm_job_info_t *job)
{
    job_info_msg_t *now = NULL;

    if (slurm_load_job(&now, job->job_id, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return false;
    EACH_OF (it, now->job_array, now->record_count)
        if (it->job_id == job->job_id)
            return is_launched(it) && it->start_time == job->start_time &&
                   same_text(it->nodes, job->nodes);
    return false;
}

static void end_job(struct search *search, const char *node)
{
    const slurm_job_info_t *job = search->job;
    uint32_t leader = job->het_job_id ? job->het_job_id : job->job_id;
    json_auto_t *message = say("tenancy: node %s has not loaded spank_tenancy.so, so this job ran "
                               "there without its volumes. It is ended; submit it again.",
                               node);

    slurm_notify_job(leader, (char *)json_string_value(message));
    sleep(1); /* the controller passes a message on in its own time */
    if (slurm_kill_job(leader, SIGKILL, 0) == SLURM_SUCCESS)
        append(search->ended, pack("{sI ss ss?}", "job", (json_int_t)job->job_id, "node", node,
                                   "account", job->account));
}

/* False once the job is ended. */
static bool look_at_job_on(const char *node, void *context)
{
    struct search *search = context;
    const slurm_job_info_t *job = search->job;
    json_t *entry = json_object_get(search->memo, node);
    bool is_bare = same_text(text_at(entry, "state"), BARE);

    if (!entry || same_text(text_at(entry, "state"), PROVEN) || time(NULL) >= search->deadline ||
        job->start_time <= number_at(entry, "started") - 1)
        return true;
    const char *path = textf(TENANCY_NODE_STATE "/%u", job->job_id);
    enum presence presence = probe(node, path);
    if (presence == PRESENT)
        put(entry, "state", json_string(PROVEN));
    if (presence != ABSENT || (!is_bare && time(NULL) < job->start_time + PROLOG_SECONDS) ||
        !still_runs(job))
        return true;
    put(entry, "state", json_string(BARE));
    end_job(search, node);
    return false;
}

static bool has_doubt(json_t *memo)
{
    bool doubt = false;

    EACH_PAIR (node, entry, memo) {
        doubt |= !same_text(text_at(entry, "state"), PROVEN);
    }
    return doubt;
}

/* It runs in a process of its own, and so frees nothing. */
static json_t *search_cluster(const void *before, struct tenancy_cause *why)
{
    struct search search = {json_object(), json_array(), time(NULL) + PROBE_SECONDS, NULL};
    node_info_msg_t *nodes = NULL;
    job_info_msg_t *jobs = NULL;

    if (slurm_load_node(0, &nodes, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return because(why, "%s", slurm_strerror(errno));
    EACH_OF (node, nodes->node_array, nodes->record_count)
        if (node->name && *node->name)
            look_at_node(&search, node, json_deep_copy(json_object_get(before, node->name)));
    if (has_doubt(search.memo) && slurm_load_jobs(0, &jobs, SHOW_ALL | SHOW_LOCAL) != SLURM_SUCCESS)
        return because(why, "%s", slurm_strerror(errno));
    search.deadline = time(NULL) + PROBE_SECONDS;
    for (uint32_t i = 0; jobs && i < jobs->record_count; i++) {
        search.job = &jobs->job_array[i];
        const char *volumes = stamp_field(search.job->admin_comment, "volumes");
        if (is_launched(search.job) && volumes)
            tenancy_hostlist_each(search.job->nodes, look_at_job_on, &search);
    }
    return pack("{so so}", "memo", search.memo, "ended", search.ended);
}

static json_t *bare_in(json_t *memo)
{
    json_auto_t *bare = json_object();

    EACH_PAIR (node, entry, memo) {
        if (same_text(text_at(entry, "state"), BARE))
            put(bare, node, json_true());
    }
    return hostlist_of(bare);
}

static json_t *events_of(const struct session *session, const json_t *answer, json_t *was,
                         json_t *bare)
{
    struct event_subject subject = {.cluster = session->cluster};
    json_t *events = json_array();

    if (!json_equal(was, bare))
        append(events,
               event_new("node.bare", subject,
                         json_string_length(bare)
                             ? say("keep jobs with volumes off %s, where slurmd has not loaded "
                                   "spank_tenancy.so",
                                   json_string_value(bare))
                             : say("let jobs with volumes onto all nodes again"),
                         pack("{sO}", "nodes", bare)));
    EACH_ITEM (job, json_object_get(answer, "ended")) {
        subject.account = text_at(job, "account");
        append(events, event_new("job.bare", subject,
                                 say("end job %lld, which ran without its volumes on node %s",
                                     number_at(job, "job"), text_at(job, "node")),
                                 pack("{sI ss}", "job", number_at(job, "job"), "node",
                                      text_at(job, "node"))));
    }
    return events;
}

static bool record(struct session *session, json_t *memo, json_t *events, json_t *changes)
{
    bool good = store_begin(session->store) && store_remember(session->store, memo_name, memo);

    EACH_ITEM (event, events) {
        good = good && event_record(session->store, session->origin, event, true);
        put(append(changes, json_incref(event)), "status", json_string("done"));
    }
    return store_end(session->store, good);
}

static bool tell_plugin(struct store *store, json_t *bare)
{
    json_auto_t *told = store_read_file(store, TENANCY_BARE_FILE);
    json_auto_t *file = pack("{si sO}", "version", 1, "nodes", bare);

    return (!told && !json_string_length(bare)) || json_equal(told, file) ||
           store_replace_file(store, TENANCY_BARE_FILE, file);
}

json_t *bare_nodes_update(struct session *session, json_t *changes)
{
    struct tenancy_cause why;
    json_auto_t *before = store_recall(session->store, memo_name);

    if (!before)
        return NULL;
    json_auto_t *answer = session->policy->templates
                              ? tenancy_client_ask(search_cluster, before, ANSWER_SECONDS, &why)
                              : pack("{s{}}", "memo");
    if (!answer)
        return fail("cannot tell which nodes have the SPANK plugin: %s", why.text);
    json_t *memo = json_object_get(answer, "memo");
    json_auto_t *was = bare_in(before);
    json_auto_t *bare = bare_in(memo);
    json_auto_t *events = events_of(session, answer, was, bare);
    bool is_news = !json_equal(memo, before) || json_array_size(events);
    return tell_plugin(session->store, bare) && (!is_news || record(session, memo, events, changes))
               ? json_incref(bare)
               : NULL;
}
