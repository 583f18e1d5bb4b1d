#include "nodes/place.h"

#include "admit/trial.h"
#include "base/hostlist.h"
#include "nodes/hosts.h"
#include "nodes/nodes.h"
#include "nodes/tags.h"

static const char *const shared_gres[] = {"shard", "mps"};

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
    if (!list || !*list || !more)
        return more ? more : list;
    return tenancy_arena_printf(&admission->verdict->arena, "%s,%s", list, more);
}

/* Takes the tags out of the job's constraint. Returns whether any node has them. */
static bool take_tags(struct admission *admission, const struct tag_terms *terms,
                      struct closed *closed)
{
    const struct tenancy_facts *facts = admission->facts;
    struct tenancy_request *job = admission->job;
    struct hosts hosts = {.arena = &admission->verdict->arena};
    struct tag_terms preferred;
    bool any = false;

    for (size_t i = 0; i < facts->node_count; i++) {
        if (tags_match(admission->policy, facts, &facts->nodes[i], terms->ours))
            any = true;
        else
            hosts_add(&hosts, facts->nodes[i].name);
    }
    job->constraint = terms->slurms;
    /* A rule that adds to the constraint adds to --prefer too. */
    if (job->prefer && tags_part(admission->policy, facts, job->prefer, hosts.arena, &preferred))
        job->prefer = preferred.slurms;
    closed->tags = terms->ours;
    closed->untagged = hosts_finish(&hosts);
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

static void close_unshared(struct admission *admission, const struct tenancy_asks *asks,
                           struct closed *closed)
{
    const struct tenancy_facts *facts = admission->facts;
    struct hosts hosts = {.arena = &admission->verdict->arena};

    for (size_t i = 0; i < asks->count; i++)
        for (size_t j = 0; j < COUNT_OF(shared_gres); j++)
            if (strcmp(asks->items[i].name, shared_gres[j]) == 0)
                closed->gres = shared_gres[j];
    for (size_t i = 0; closed->gres && i < facts->node_count; i++) {
        const struct tenancy_node *node = &facts->nodes[i];
        const struct tenancy_node_rule *rule =
            tenancy_node_rule_find(admission->policy, facts->cluster, node->name);
        if (!(rule && rule->gpu_sharing.value) &&
            (shape_gres(node->shape, "shard", NULL) || shape_gres(node->shape, "mps", NULL)))
            hosts_add(&hosts, node->name);
    }
    closed->unshared = hosts_finish(&hosts);
}

static bool is_anothers(const struct admission *admission, const struct tenancy_node_rule *rule)
{
    const char *user = admission->job->user->name;

    if (rule->owner_user)
        return !user || strcmp(user, rule->owner_user) != 0;
    return rule->owner && !tenancy_tenant_within(admission->policy, admission->tenant, rule->owner);
}

/* Slurm refuses a job that excludes a node which it does not have. */
static void close_owned(struct admission *admission, struct closed *closed)
{
    const struct tenancy_facts *facts = admission->facts;
    const struct tenancy_nodes *nodes = admission->policy->nodes;
    struct hosts hosts = {.arena = &admission->verdict->arena};

    for (const struct tenancy_node_rule *rule = nodes->first; nodes->any_owned && rule;
         rule = rule->next)
        if (is_anothers(admission, rule) && tenancy_node_rule_holds_on(rule, facts->cluster) &&
            tenancy_map_find(&facts->nodes_by_name, rule->name))
            hosts_add(&hosts, rule->name);
    closed->owned = hosts_finish(&hosts);
}

/* False only if it is certain not to. */
static bool fits_without(struct admission *admission, const struct tenancy_asks *asks,
                         const char *excluded)
{
    struct tenancy_request job = *admission->job;
    struct marks marks;
    struct trial trial;

    for (size_t i = 0; i < admission->venue_count; i++)
        if (!admission->venues[i].partition || admission->venues[i].partition->hidden_nodes)
            return true;
    job.exclude = excluded;
    marks_init(&marks, admission->facts, &job, &admission->verdict->arena);
    return !admission->venue_count || !trial_init(&trial, admission, NULL, asks, &marks) ||
           trial_find_fewest_nodes(&trial) != TENANCY_UNLIMITED;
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

struct cover {
    const struct tenancy_facts *facts;
    bool *excluded;
};

static bool mark_excluded(const char *name, void *context)
{
    struct cover *cover = context;
    const struct tenancy_node *node = tenancy_map_find(&cover->facts->nodes_by_name, name);

    if (node)
        cover->excluded[node - cover->facts->nodes] = true;
    return true;
}

static bool is_excluded(const char *name, void *context)
{
    struct cover *cover = context;
    const struct tenancy_node *node = tenancy_map_find(&cover->facts->nodes_by_name, name);

    return !node || cover->excluded[node - cover->facts->nodes];
}

/* A reservation keeps an updated job off others' nodes, but only its own `exclude` off these. */
static void check_still_excluded(struct admission *admission, const struct closed *closed)
{
    struct tenancy_verdict *verdict = admission->verdict;
    struct cover cover = {
        admission->facts,
        tenancy_arena_alloc(&verdict->arena, admission->facts->node_count, sizeof(bool))};

    if (!cover.excluded)
        return;
    if (admission->job->exclude)
        tenancy_hostlist_each(admission->job->exclude, mark_excluded, &cover);
    if (!tenancy_hostlist_each(closed->unshared, is_excluded, &cover))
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
    const char *unreadable = tenancy_asks_read(&asks, job, &verdict->arena);
    bool readable = !unreadable && demand_imply_gpus(&asks, job, &verdict->arena);
    if (governed && readable)
        close_unshared(admission, &asks, &closed);
    else if (governed && unreadable)
        tenancy_verdict_refuse(verdict, "gpu_sharing", NULL,
                               "cannot tell whether '%s' is a share of a GPU; write it as "
                               "NAME[:TYPE][:COUNT].",
                               tenancy_say_text(unreadable).text);
    if (governed)
        close_owned(admission, &closed);
    if (!closed.untagged && !closed.unshared && !closed.owned)
        return;

    const char *tagged = join(admission, job->exclude, closed.untagged);
    const char *all = join(admission, join(admission, tagged, closed.unshared), closed.owned);
    if (readable && !fits_without(admission, &asks, all)) {
        refuse(admission, &asks, &closed);
        if (!verdict->admitted)
            return;
    }
    if (verdict->trace)
        explain(admission, &closed);
    if (!admission->updating)
        job->exclude = verdict->warn_only ? tagged : all;
    else if (closed.unshared)
        check_still_excluded(admission, &closed);
}
