/* Slurm tries the jobs of a reservation before all others, so an owner's must not reach the shared
 * nodes through it. A job that needs both kinds can have them no other way: the reservation is made
 * FLEX while such a job is first in line, and the owner's jobs that are not then stay at home. */
#include "sync/nodes/nodes.h"

#include "admit/waiting.h"
#include "books/events.h"
#include "client/actions.h"
#include "model/hosts.h"
#include "sync/nodes/owner.h"
#include "sync/nodes/queue.h"
#include "util/stamp.h"

struct round {
    const struct tenancy_policy *policy;
    const struct following *following;
    struct queue queue;
    json_t *turns;   /* {OWNER: true} */
    json_t *changed; /* [ID] */
    json_t *gone;    /* the nodes that jobs exclude, and that are no more: see job_set_excluded() */
    const char *trouble;
};

/* It points into itself. */
struct judgement {
    struct tenancy_request request;
    struct tenancy_verdict verdict;
    struct tenancy_placement placement;
};

/* Release `judgement->verdict` afterwards. */
static void judge(struct round *round, const struct job_record *job, bool stays_home,
                  struct judgement *judgement)
{
    const char *tags = stamp_field(job->comment, "tags");
    const char *kept_off = stamp_field(job->comment, "off");
    const char *volumes = stamp_field(job->comment, "volumes");
    struct tenancy_waiting waiting = {
        .job = &judgement->request,
        .tags = tags,
        .kept_off = kept_off,
        .unapplied = round->following->unapplied,
        .has_volumes = volumes,
        .user_is_known = queue_request(&round->queue, job, &judgement->request),
        .stays_home = stays_home,
    };

    tenancy_verdict_init(&judgement->verdict, false);
    judgement->placement =
        tenancy_place_waiting(round->policy, round->queue.facts, &waiting, &judgement->verdict);
}

static bool share_a_partition(const struct job_record *a, const struct job_record *b)
{
    struct span name;

    for (const char *list = a->partition; list_take(&list, &name);)
        if (list_has(b->partition, name))
            return true;
    return false;
}

/* By a job that has no use of that owner's nodes. */
static bool is_outranked(struct round *round, const struct job_record *job,
                         const struct tenancy_node_rule *owner)
{
    const struct tenancy_policy *policy = round->policy;
    struct tenancy_request request;

    EACH (other, &round->queue.jobs) {
        bool is_ahead = other->priority > job->priority ||
                        (other->priority == job->priority && other->id < job->id);
        if (!is_ahead || !other->is_in_line || !share_a_partition(job, other))
            continue;
        const struct tenancy_account *account = account_named(policy, other->account);
        queue_request(&round->queue, other, &request);
        if (tenancy_node_is_anothers(owner, account ? account->tenant : NULL, request.user->name))
            return true;
    }
    return false;
}

static void find_turns(struct round *round)
{
    struct judgement judgement;

    EACH (job, &round->queue.jobs) {
        if (!job->is_in_line)
            continue;
        judge(round, job, false, &judgement);
        const struct tenancy_node_rule *owner = judgement.placement.owner;
        if (judgement.placement.spans && !is_outranked(round, job, owner))
            put(round->turns, owner_of(owner), json_true());
        tenancy_verdict_clear(&judgement.verdict);
    }
}

static bool must_stay_home(struct round *round, const struct job_record *job)
{
    struct judgement judgement;

    if (!json_object_size(round->turns))
        return false;
    judge(round, job, true, &judgement);
    const struct tenancy_node_rule *owner = judgement.placement.owner;

    tenancy_verdict_clear(&judgement.verdict);
    return json_object_get(round->turns, owner_of(owner)) && is_outranked(round, job, owner);
}

static bool excludes_any_gone(struct round *round, const struct job_record *job)
{
    SCRATCH_SCOPE;
    host_list hosts = hosts_in(job->exclude);
    bool any = false;

    EACH (node, &hosts)
        if (!tenancy_node_exists(round->queue.facts, *node))
            any = object_in(round->gone, *node);
    return any;
}

static void follow_job(struct round *round, const struct job_record *job)
{
    struct judgement judgement;

    judge(round, job, must_stay_home(round, job), &judgement);
    const char *own = tenancy_hosts_existing(&judgement.verdict.arena, judgement.placement.own,
                                             round->queue.facts);
    const char *kept_off = judgement.verdict.kept_off;
    must(judgement.verdict.arena.failed ? NULL : &judgement);
    bool excludes_gone = excludes_any_gone(round, job);
    bool changes = judgement.placement.changed || excludes_gone;
    if (changes || (round->following->nodes_arrive && (own || kept_off))) {
        if (!job_set_excluded(job,
                              kept_off ? joined(own, ",", kept_off)
                              : own    ? own
                                       : "",
                              stamp_with_field(job->comment, "off", kept_off),
                              excludes_gone ? round->gone : NULL))
            round->trouble = textf("job %u: %s", job->id, failure());
        else if (changes)
            append(round->changed, json_integer(job->id));
    }
    tenancy_verdict_clear(&judgement.verdict);
}

json_t *follow_waiting(struct session *session, const struct following *following, json_t *changes)
{
    SCRATCH_SCOPE;
    json_auto_t *changed = json_array();
    json_auto_t *gone = json_object();
    struct round round = {session->policy, following, .changed = changed, .gone = gone};

    if (!queue_load(&round.queue, round.policy))
        return fail("cannot follow the nodes for waiting jobs: %s", failure());
    round.turns = json_object();
    round.queue.facts->bare_nodes = following->bare;
    if (round.policy->nodes && round.policy->nodes->any_owned)
        find_turns(&round);
    EACH (job, &round.queue.jobs)
        if (stamp_field(job->comment, "kind"))
            follow_job(&round, job);
    placeholders_remove();
    if (round.trouble)
        add_note("Slurm will not change the excluded nodes of %s", round.trouble);
    if (json_array_size(changed))
        event_show(changes,
                   event_new("job.place", (struct event_subject){.cluster = session->cluster},
                             render_text(say_jobs("renew the excluded nodes of the waiting jobs ",
                                                  changed)),
                             pack("{sO}", "jobs", changed)),
                   "done");
    return round.turns;
}
