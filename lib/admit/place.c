#include "admit/admission.h"

#include "admit/closed.h"
#include "base/hostlist.h"
#include "base/list.h"
#include "model/hosts.h"

/* Host lists; NULL: none. */
struct closed {
    const char *untagged;
    const char *unshared;
    const char *owned;
    const char *tags; /* as asked */
    const char *gres; /* shard or mps, as asked */
};

static const char *join(struct admission *admission, const char *list, const char *more)
{
    return list_join(&admission->verdict->arena, list, more);
}

/* Takes the tags out of the job's constraint. Returns whether any node has them. */
static bool take_tags(struct admission *admission, const struct tag_terms *terms,
                      struct closed *closed)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    struct tenancy_request *job = admission->job;
    struct tag_terms preferred;
    bool any = false;

    job->constraint = terms->slurms;
    /* A rule that adds to the constraint adds to --prefer too. */
    if (job->prefer &&
        tags_part(admission->policy, admission->facts, job->prefer, arena, &preferred))
        job->prefer = preferred.slurms;
    closed->tags = terms->ours;
    closed->untagged = closed_untagged(admission, terms->ours, &any);
    return any;
}

void nodes_resolve_tags(struct admission *admission)
{
    struct tenancy_request *job = admission->job;
    struct closed closed = {0};
    struct tag_terms terms;

    if (!admission->facts || !job->constraint ||
        !tags_part(admission->policy, admission->facts, job->constraint, &admission->verdict->arena,
                   &terms) ||
        !terms.ours)
        return;
    take_tags(admission, &terms, &closed);
    job->exclude = join(admission, job->exclude, closed.untagged);
}

static bool close_untagged(struct admission *admission, struct closed *closed)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct tag_terms terms;

    if (!tags_part(admission->policy, admission->facts, admission->job->constraint, &verdict->arena,
                   &terms)) {
        tenancy_verdict_refuse_always(
            verdict, "tags", NULL,
            "cannot follow the constraint '%s'; join tags with & or |, in parentheses where both "
            "are used, and without counts or square brackets.",
            tenancy_say_text(admission->job->constraint).text);
        return false;
    }
    if (!terms.ours)
        return true;
    if (admission->updating) {
        tenancy_verdict_refuse_always(verdict, "update", NULL,
                                      "a job's tags cannot be changed; submit it anew.");
        return false;
    }
    bool any = take_tags(admission, &terms, closed);
    if (!any)
        tenancy_verdict_refuse_always(verdict, "tags", NULL,
                                      "no node has %s; 'stenant nodes' lists the tags.",
                                      tenancy_say_text(terms.ours).text);
    return any;
}

/* Names the first reason without which the job would fit. One that fits nowhere in any case is
 * Slurm's to refuse. */
static void refuse(struct admission *admission, const struct tenancy_asks *asks,
                   const struct closed *closed)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const char *tagged = join(admission, admission->job->exclude, closed->untagged);

    if (!fits_without(admission, asks, admission->job->exclude))
        return;
    if (!fits_without(admission, asks, tagged))
        tenancy_verdict_refuse_always(verdict, "tags", NULL,
                                      "this job does not fit on the nodes that have %s.",
                                      tenancy_say_text(closed->tags).text);
    else if (!fits_without(admission, asks, join(admission, tagged, closed->unshared)))
        tenancy_verdict_refuse(verdict, "gpu_sharing", &admission->policy->nodes->place,
                               "this job asks for %s, and needs a node where gpu_sharing is off "
                               "(%s); ask for whole GPUs, or for less.",
                               closed->gres, tenancy_say_text(closed->unshared).text);
    else
        tenancy_verdict_refuse(verdict, "nodes", &admission->policy->nodes->place,
                               "this job needs a node that is reserved for another tenant or user "
                               "(%s); ask for what the other nodes have.",
                               tenancy_say_text(closed->owned).text);
}

/* A reservation keeps an updated job off others' nodes, but only its own `exclude` off these. */
static void check_still_excluded(struct admission *admission, const struct closed *closed)
{
    struct tenancy_verdict *verdict = admission->verdict;

    if (hosts_without(&verdict->arena, closed->unshared, admission->job->exclude))
        tenancy_verdict_refuse(verdict, "gpu_sharing", &admission->policy->nodes->place,
                               "a job with %s must exclude %s, where gpu_sharing is off; submit it "
                               "anew.",
                               closed->gres, tenancy_say_text(closed->unshared).text);
}

static void explain(struct admission *admission, const struct closed *closed)
{
    struct tenancy_verdict *verdict = admission->verdict;

    if (closed->untagged)
        tenancy_verdict_detail(verdict, "tags", NULL, "for %s, the job is kept off %s.",
                               tenancy_say_text(closed->tags).text,
                               tenancy_say_text(closed->untagged).text);
    if (closed->unshared)
        tenancy_verdict_detail(verdict, "gpu_sharing", &admission->policy->nodes->place,
                               "gpu_sharing is off on %s.",
                               tenancy_say_text(closed->unshared).text);
    if (closed->owned)
        tenancy_verdict_detail(verdict, "nodes", &admission->policy->nodes->place,
                               "reserved for others: %s.", tenancy_say_text(closed->owned).text);
}

static void tell_if_spanning(struct admission *admission, const struct tenancy_asks *asks,
                             const char *excluded)
{
    if (admission->job->max_nodes != 1 && find_foothold(admission, asks, excluded, true).spans)
        tenancy_verdict_warn(admission->verdict, "nodes", &admission->policy->nodes->place,
                             "this job needs shared nodes beside your own, so it starts only when "
                             "it is first in line for them. That is looked at twice a minute.");
}

static void keep_off(struct admission *admission, const char *nodes)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const char *more = hosts_without(&verdict->arena, nodes, admission->job->exclude);

    verdict->kept_off = join(admission, verdict->kept_off, more);
    admission->job->exclude = join(admission, admission->job->exclude, more);
}

void nodes_check(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct tenancy_request *job = admission->job;
    bool governed = admission->policy->nodes && !verdict->exempt;
    struct closed closed = {0};
    struct tenancy_asks asks;

    if (!admission->facts || !(governed || job->constraint) ||
        (job->constraint && !close_untagged(admission, &closed)))
        return;
    const char *unreadable = demand_asks(&asks, job, &verdict->arena);
    bool readable = !unreadable;
    if (governed && readable && (closed.gres = asked_share(&asks)))
        closed.unshared = closed_unshared(admission);
    else if (governed && unreadable)
        tenancy_verdict_refuse(verdict, "gpu_sharing", NULL,
                               "cannot tell whether '%s' is a share of a GPU; write it as "
                               "NAME[:TYPE][:COUNT].",
                               tenancy_say_text(unreadable).text);
    if (governed)
        closed.owned = closed_owned(admission);

    const char *off =
        join(admission, join(admission, closed.untagged, closed.unshared), closed.owned);
    const char *all = join(admission, job->exclude, off);
    verdict->tags = closed.tags;
    if (off && readable && !fits_without(admission, &asks, all)) {
        refuse(admission, &asks, &closed);
        if (!verdict->admitted)
            return;
    }
    if (verdict->trace)
        explain(admission, &closed);
    if (admission->updating) {
        if (closed.unshared)
            check_still_excluded(admission, &closed);
        return;
    }
    if (governed && readable && !verdict->warn_only)
        tell_if_spanning(admission, &asks, all);
    keep_off(admission, verdict->warn_only ? closed.untagged : off);
}

void nodes_check_bare(struct admission *admission)
{
    struct tenancy_verdict *verdict = admission->verdict;
    const char *bare = closed_bare(admission);
    const char *excluded = admission->job->exclude;
    struct tenancy_asks asks;

    if (!bare)
        return;
    if (!tenancy_asks_read(&asks, admission->job, &verdict->arena) &&
        !fits_without(admission, &asks, join(admission, excluded, bare)) &&
        fits_without(admission, &asks, excluded))
        tenancy_verdict_refuse_always(
            verdict, "volumes", NULL,
            "this job has volumes, and needs a node that cannot mount "
            "them (%s); an administrator must load spank_tenancy.so there.",
            tenancy_say_text(bare).text);
    keep_off(admission, bare);
}
