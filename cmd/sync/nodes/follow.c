/* Slurm tries the jobs of a reservation before all others, so an owner's must not reach the shared
 * nodes through it. A job that needs both kinds can have them no other way: the reservation is made
 * FLEX while such a job is first in line, and the owner's jobs that are not then stay at home. */
#include "sync/nodes/follow.h"

#include "admit/waiting.h"
#include "books/events.h"
#include "client/client.h"
#include "client/job_update.h"
#include "model/hosts.h"
#include "sync/nodes/ledger.h"
#include "sync/nodes/owner.h"
#include "sync/nodes/placeholders.h"
#include "sync/nodes/queue.h"
#include "util/stamp.h"

#include <slurm/slurm_errno.h>

enum {
    ANSWER_SECONDS = 300,
};

struct round {
    const struct tenancy_policy *policy;
    const struct following *following;
    struct queue queue;
    json_t *placeholders;
    json_t *answer; /* {"turns": {OWNER: true}, "changed": [ID], "trouble": why} */
};

/* It points into itself. */
struct judgement {
    struct tenancy_request request;
    struct tenancy_verdict verdict;
    struct tenancy_placement placement;
};

static bool is_stamped(const slurm_job_info_t *job)
{
    const char *kind = stamp_field(job->admin_comment, "kind");

    return kind;
}

/* Release `judgement->verdict` afterwards. */
static void judge(struct round *round, const slurm_job_info_t *job, bool stays_home,
                  struct judgement *judgement)
{
    const char *tags = stamp_field(job->admin_comment, "tags");
    const char *kept_off = stamp_field(job->admin_comment, "off");
    const char *volumes = stamp_field(job->admin_comment, "volumes");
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

/* Does it wait for nothing but nodes? */
static bool is_in_line(const slurm_job_info_t *job)
{
    static const uint32_t reasons[] = {WAIT_NO_REASON, WAIT_PRIORITY, WAIT_RESOURCES,
                                       WAIT_NODE_NOT_AVAIL, WAIT_RESERVATION};

    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (job->state_reason == reasons[i])
            return job->priority && job->eligible_time <= time(NULL);
    return false;
}

static bool share_a_partition(const slurm_job_info_t *a, const slurm_job_info_t *b)
{
    struct span name;

    for (const char *list = a->partition; list_take(&list, &name);)
        if (list_has(b->partition, name))
            return true;
    return false;
}

/* By a job that has no use of that owner's nodes. */
static bool is_outranked(struct round *round, const slurm_job_info_t *job,
                         const struct tenancy_node_rule *owner)
{
    const struct tenancy_policy *policy = round->policy;
    struct tenancy_request request;

    EACH_PENDING (other, &round->queue) {
        bool is_ahead = other->priority > job->priority ||
                        (other->priority == job->priority && other->job_id < job->job_id);
        if (!is_ahead || !is_in_line(other) || !share_a_partition(job, other))
            continue;
        const struct tenancy_account *account =
            other->account ? tenancy_map_find(&policy->accounts, other->account) : NULL;
        queue_request(&round->queue, other, &request);
        if (tenancy_node_is_anothers(policy, owner, account ? account->tenant : NULL,
                                     request.user->name))
            return true;
    }
    return false;
}

static void find_turns(struct round *round)
{
    struct judgement judgement;

    EACH_PENDING (job, &round->queue) {
        if (!is_in_line(job))
            continue;
        judge(round, job, false, &judgement);
        const struct tenancy_node_rule *owner = judgement.placement.owner;
        if (judgement.placement.spans && !is_outranked(round, job, owner)) {
            json_auto_t *name = owner_of(owner);
            put(object_in(round->answer, "turns"), json_string_value(name), json_true());
        }
        tenancy_verdict_clear(&judgement.verdict);
    }
}

static bool must_stay_home(struct round *round, const slurm_job_info_t *job)
{
    const json_t *turns = json_object_get(round->answer, "turns");
    struct judgement judgement;

    if (!json_object_size(turns))
        return false;
    judge(round, job, true, &judgement);
    const struct tenancy_node_rule *owner = judgement.placement.owner;
    json_auto_t *name = owner_of(owner);
    tenancy_verdict_clear(&judgement.verdict);
    return json_object_get(turns, json_string_value(name)) && is_outranked(round, job, owner);
}

static bool send_update(const slurm_job_info_t *job, const char *own, const char *kept_off)
{
    const char *list =
        textf("%s%s%s", own ? own : "", own && kept_off ? "," : "", kept_off ? kept_off : "");
    job_desc_msg_t change;

    job_update_init(&change, job->job_id);
    change.admin_comment = (char *)stamp_with_field(job->admin_comment, "off", kept_off);
    change.exc_nodes = (char *)list;
    /* Slurm would pass over the same text, and keep the places that those nodes once had. */
    const char *twice = textf("%s,%s", change.exc_nodes, change.exc_nodes);
    if (*change.exc_nodes && same_text(change.exc_nodes, job->exc_nodes))
        change.exc_nodes = (char *)twice;
    bool sent = slurm_update_job(&change) == SLURM_SUCCESS || errno == ESLURM_JOB_NOT_PENDING ||
                errno == ESLURM_JOB_FINISHED || errno == ESLURM_INVALID_JOB_ID;

    return sent;
}

static void follow_job(struct round *round, const slurm_job_info_t *job)
{
    struct judgement judgement;

    judge(round, job, must_stay_home(round, job), &judgement);
    const struct tenancy_facts *facts = round->queue.facts;
    const char *own =
        tenancy_hosts_existing(&judgement.verdict.arena, judgement.placement.own, facts);
    const char *kept_off = judgement.verdict.kept_off;
    bool changes =
        judgement.placement.changed || any_node_is_gone(facts, judgement.request.exclude);

    must(judgement.verdict.arena.failed ? NULL : &judgement);
    if (changes || (round->following->nodes_arrive && (own || kept_off))) {
        if (!placeholders_make(facts, judgement.request.exclude, round->placeholders) ||
            !send_update(job, own, kept_off))
            put(round->answer, "trouble", say("job %u: %s", job->job_id, slurm_strerror(errno)));
        else if (changes)
            append(array_in(round->answer, "changed"), json_integer(job->job_id));
    }
    tenancy_verdict_clear(&judgement.verdict);
}

static json_t *follow(const void *question, struct tenancy_cause *why)
{
    struct round round = *(const struct round *)question;

    if (!queue_load(&round.queue, round.policy, why))
        return NULL;
    round.queue.facts->bare_nodes = round.following->bare;
    round.placeholders = json_object();
    round.answer = pack("{s{}}", "turns");
    if (round.policy->nodes && round.policy->nodes->any_owned)
        find_turns(&round);
    EACH_PENDING (job, &round.queue) {
        if (is_stamped(job))
            follow_job(&round, job);
    }
    placeholders_remove();
    return round.answer;
}

json_t *follow_waiting(struct session *session, const struct following *following, json_t *changes)
{
    struct tenancy_cause why;
    struct round round = {.policy = session->policy, .following = following};
    json_auto_t *answer = tenancy_client_ask(follow, &round, ANSWER_SECONDS, &why);
    json_t *jobs = json_object_get(answer, "changed");

    if (!answer)
        return fail("cannot follow the nodes for waiting jobs: %s", why.text);
    if (text_at(answer, "trouble"))
        add_note("Slurm will not change the excluded nodes of %s", text_at(answer, "trouble"));
    if (jobs)
        put(append(changes,
                   event_new("job.place", (struct event_subject){.cluster = session->cluster},
                             say_jobs("renew the excluded nodes of the waiting jobs ", jobs),
                             pack("{sO}", "jobs", jobs))),
            "status", json_string("done"));
    return json_incref(json_object_get(answer, "turns"));
}
