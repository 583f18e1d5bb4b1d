#include "sync/nodes/nodes.h"

#include "books/events.h"
#include "client/actions.h"
#include "plan/entries.h"
#include "util/stamp.h"

enum {
    PROBE_SECONDS = 10,  /* of one tick; the next goes on */
    PROLOG_SECONDS = 15, /* after which a job that Slurm shows as started has had its prolog */
};

/* {NODE: {"started": of its slurmd, "state": one of these}} */
static const char memo_name[] = "plugins";
#define BARE "bare"
#define LOADED "loaded" /* by some slurmd, since the node booted */
#define PROVEN "proven" /* by a job that got its volumes */

struct search {
    const struct session *session;
    json_t *memo, *events;
    time_t deadline;
};

static void look_at_node(struct search *search, const struct node_record *node,
                         const json_t *before)
{
    enum presence presence = UNKNOWN;

    /* Such a slurmd answers with an error that is left over from other work, for which a sound job
     * could be ended. */
    if (node->version && starts_with(node->version, "23.11"))
        return;
    if (node->answers && number_at(before, "started") != node->slurmd_started &&
        time(NULL) < search->deadline)
        presence = node_has_file(node->name, TENANCY_NODE_STATE "/slurmd", PROBE_SECONDS);
    if (presence != UNKNOWN)
        put(search->memo, node->name,
            pack("{sI ss}", "started", (json_int_t)node->slurmd_started, "state",
                 presence == PRESENT ? LOADED : BARE));
    else if (before)
        put(search->memo, node->name, json_deep_copy(before));
}

static void end_job(struct search *search, const struct job_record *job, const char *node)
{
    job_tell(job->whole_id, textf("tenancy: node %s has not loaded spank_tenancy.so, so this job "
                                  "ran there without its volumes. It is ended; submit it again.",
                                  node));
    sleep(1); /* the controller passes a message on in its own time */
    if (job_cancel(job->whole_id == job->id ? job->label : textf("%u", job->whole_id)))
        append(search->events,
               event_new("job.bare",
                         (struct event_subject){.cluster = search->session->cluster,
                                                .account = job->account},
                         say("end job %u, which ran without its volumes on node %s", job->id, node),
                         pack("{sI ss}", "job", (json_int_t)job->id, "node", node)));
}

/* False once the job is ended. */
static bool look_at_job_on(struct search *search, const struct job_record *job, const char *node)
{
    json_t *entry = json_object_get(search->memo, node);
    bool is_bare = same_text(text_at(entry, "state"), BARE);

    if (!entry || same_text(text_at(entry, "state"), PROVEN) || time(NULL) >= search->deadline ||
        job->started < number_at(entry, "started"))
        return true;
    enum presence presence =
        node_has_file(node, textf(TENANCY_NODE_STATE "/%u", job->id), PROBE_SECONDS);
    if (presence == PRESENT)
        put(entry, "state", json_string(PROVEN));
    /* Its epilog removes what we look for, so it must still be running. */
    if (presence != ABSENT || (!is_bare && time(NULL) < job->started + PROLOG_SECONDS) ||
        !(job = job_read_again(job)) || !job->is_launched)
        return true;
    put(entry, "state", json_string(BARE));
    end_job(search, job, node);
    return false;
}

static bool search_cluster(struct search *search, const json_t *before)
{
    SCRATCH_SCOPE;
    node_list nodes;
    job_list jobs = {0};
    bool has_doubt = false;

    if (!nodes_read((struct asking){0}, &nodes))
        return false;
    search->deadline = time(NULL) + PROBE_SECONDS;
    EACH (node, &nodes)
        look_at_node(search, node, json_object_get(before, node->name));
    EACH_PAIR (node, entry, search->memo) {
        has_doubt |= !same_text(text_at(entry, "state"), PROVEN);
    }
    if (has_doubt && !jobs_read((struct asking){0}, JOBS_PLAIN, &jobs))
        return false;
    search->deadline = time(NULL) + PROBE_SECONDS;
    EACH (job, &jobs) {
        host_list hosts =
            hosts_in(job->is_launched && stamp_field(job->comment, "volumes") ? job->nodes : NULL);
        EACH (node, &hosts)
            if (!look_at_job_on(search, job, *node))
                break;
    }
    return true;
}

static const char *bare_in(json_t *memo)
{
    json_auto_t *bare = json_object();

    EACH_PAIR (node, entry, memo) {
        if (same_text(text_at(entry, "state"), BARE))
            put(bare, node, json_true());
    }
    return hostlist_of(bare);
}

static bool record(struct session *session, json_t *memo, json_t *events, json_t *changes)
{
    bool good = store_begin(session->store) && store_remember(session->store, memo_name, memo);

    EACH_ITEM (event, events) {
        good = good && event_record(session->store, session->origin, event, true);
        event_show(changes, json_incref(event), "done");
    }
    return store_end(session->store, good);
}

static bool tell_plugin(struct store *store, const char *bare)
{
    json_auto_t *told = store_read_file(store, TENANCY_BARE_FILE);
    json_auto_t *file = pack("{si ss}", "version", 1, "nodes", bare);

    return (!told && !*bare) || json_equal(told, file) ||
           store_replace_file(store, TENANCY_BARE_FILE, file);
}

const char *bare_nodes_update(struct session *session, json_t *changes)
{
    json_auto_t *before = store_recall(session->store, memo_name);
    json_auto_t *memo = json_object();
    json_auto_t *events = json_array();

    if (!before)
        return NULL;
    if (session->policy->templates &&
        !search_cluster(&(struct search){session, memo, events, 0}, before))
        return fail("cannot tell which nodes have the SPANK plugin: %s", failure());
    const char *bare = bare_in(memo);
    if (!same_text(bare_in(before), bare))
        json_array_insert_new(events, 0,
                              event_new("node.bare",
                                        (struct event_subject){.cluster = session->cluster},
                                        *bare ? say("keep jobs with volumes off %s, where slurmd "
                                                    "has not loaded spank_tenancy.so",
                                                    bare)
                                              : say("let jobs with volumes onto all nodes again"),
                                        pack("{ss}", "nodes", bare)));
    bool is_news = !json_equal(memo, before) || json_array_size(events);
    return tell_plugin(session->store, bare) && (!is_news || record(session, memo, events, changes))
               ? bare
               : NULL;
}
