/* A job in a lent partition runs within its tenant's share, or borrows. */
#include "admit/route.h"

#include "admit/closed.h"
#include "admit/regime.h"
#include "admit/size/worst.h"
#include "base/list.h"
#include "base/quantity.h"
#include "base/text.h"
#include "model/lending.h"
#include "model/resources.h"

#include <inttypes.h>

struct routing {
    struct admission *admission;
    const struct tenancy_lending *lending;
    const struct tenancy_tenant *holder;
    struct gauge gauge;
    uint64_t needs[TENANCY_MAX_GUARANTEED];
};

static bool lends(const struct venue *venue)
{
    return venue->partition && venue->partition->lends;
}

/* NULL if Slurm has no such partition. */
static const char *partition_of(const struct admission *admission, const struct venue *venue,
                                const char *share)
{
    char name[256];

    if (strlen(venue->name) + strlen(share) + sizeof("@") > sizeof(name))
        return NULL;
    stpcpy(stpcpy(stpcpy(name, venue->name), "@"), share);
    return tenancy_map_find(&admission->facts->share_partitions, name);
}

/* A guarantee counts once slurm.conf has its partitions. */
static const struct tenancy_tenant *find_holder(const struct admission *admission)
{
    const struct tenancy_tenant *holder = tenancy_share_holder(admission->tenant);

    EACH_OF (venue, admission->venues, admission->venue_count)
        while (holder && lends(venue) && !partition_of(admission, venue, holder->account.name))
            holder = tenancy_share_holder(holder->department);
    return holder;
}

static uint64_t share_of(const struct routing *routing, size_t index)
{
    return tenancy_share_amount(routing->lending, &routing->admission->facts->pool, routing->holder,
                                index);
}

static bool can_get(const struct pool *pool, const struct tenancy_resource *gpus)
{
    EACH_OF (stock, pool->stocks, pool->count)
        if (stock->nodes && shape_gres(stock->set->shape, gpus->gres, gpus->type))
            return true;
    return false;
}

/* What the job could keep others from. That is more than it holds with a slice of a GPU, and with
 * --exclusive=user. */
static uint64_t most_kept(struct routing *routing, const struct tenancy_resource *resource,
                          bool on_fewest)
{
    struct gauge *gauge = &routing->gauge;
    uint64_t most = 0;

    EACH_OF (fit, gauge->trial.fits, gauge->trial.count) {
        struct demand demand = fit->demand;
        uint64_t nodes = on_fewest ? demand.min_nodes : gauge_nodes(gauge, fit);
        if (!lends(fit->venue))
            continue;
        demand.whole_nodes |= routing->admission->job->sharing == TENANCY_SHARING_OTHER;
        most = amount_max(most, worst_case(&fit->pool, &demand, resource, nodes));
        if (resource->gres && asked_share(&gauge->asks) && can_get(&fit->pool, resource))
            most = amount_max(most, nodes);
    }
    return most;
}

/* Returns whether it needs anything that is guaranteed. */
static bool measure(struct routing *routing)
{
    const struct tenancy_facts *facts = routing->admission->facts;
    bool any = false;

    for (size_t i = 0; i < routing->lending->resource_count; i++) {
        const struct tenancy_guaranteed *guaranteed = &routing->lending->resources[i];
        const struct tenancy_resource *resource = &guaranteed->resource;
        uint64_t need = list_has(facts->licenses, span_of(guaranteed->license))
                            ? most_kept(routing, resource, false)
                            : 0;
        if (need > 1 && resource->kind != TENANCY_CPUS &&
            most_kept(routing, resource, true) < need) {
            gauge_pin_nodes(&routing->gauge);
            need = most_kept(routing, resource, false);
        }
        routing->needs[i] = amount_min(need, tenancy_pool_amount(&facts->pool, resource));
        any |= routing->needs[i] > 0;
    }
    return any;
}

/* The first resource of which the share has too little for the whole job, or NULL. */
static const struct tenancy_guaranteed *lacking(const struct routing *routing, uint64_t *need)
{
    const struct tenancy_amounts *earlier = routing->admission->earlier;

    for (size_t i = 0; i < routing->lending->resource_count; i++) {
        const struct tenancy_guaranteed *guaranteed = &routing->lending->resources[i];
        const struct tenancy_amount *taken =
            earlier ? tenancy_amounts_find(earlier, &guaranteed->resource) : NULL;
        *need = amount_plus(routing->needs[i], taken ? taken->value : 0);
        if (routing->needs[i] && *need > share_of(routing, i))
            return guaranteed;
    }
    return NULL;
}

static size_t venues_that_fit(struct gauge *gauge)
{
    size_t count = 0;

    trial_find_fewest_nodes(&gauge->trial);
    EACH_OF (fit, gauge->trial.fits, gauge->trial.count)
        count += fit->fewest_nodes != TENANCY_UNLIMITED;
    return count;
}

/* With no type, a job would count against every one. So it gets the first that lets it into its
 * share: one that is guaranteed, and else one that nobody's guarantee names. */
static void choose_type(struct routing *routing)
{
    struct admission *admission = routing->admission;
    const struct tenancy_shape *all = &admission->facts->pool.total;
    const struct tenancy_request asked = *admission->job;
    struct tenancy_ask untyped = {0};
    uint64_t need = 0;

    EACH (ask, &routing->gauge.asks)
        if (ask_is_gpu(ask) && !ask->type)
            untyped = *ask;
    size_t fitting = untyped.name ? venues_that_fit(&routing->gauge) : 0;
    for (size_t i = 0; fitting && i < 2 * all->gres_count; i++) {
        untyped.type = all->gres[i % all->gres_count].type;
        if (!untyped.type)
            continue;
        *admission->job = asked;
        tenancy_ask_write(&untyped, admission->job, &admission->verdict->arena);
        if (!gauge_init(&routing->gauge, admission) || venues_that_fit(&routing->gauge) < fitting ||
            (!measure(routing) && i < all->gres_count) || lacking(routing, &need))
            continue;
        tenancy_verdict_detail(admission->verdict, "narrowed", NULL,
                               "to run within its share, the job gets GPUs of type %s.",
                               untyped.type);
        return;
    }
    *admission->job = asked;
    if (fitting && gauge_init(&routing->gauge, admission))
        measure(routing);
}

static bool is_preemptible(const struct tenancy_qos *qos)
{
    return qos && qos->preemptible;
}

static bool has_preemptible_qos(struct admission *admission)
{
    if (admission->policy->qos_count && !admission->regime_count)
        regimes_settle(admission);
    EACH_OF (regime, admission->regimes, admission->regime_count)
        if (is_preemptible(regime->layers.qos[0]) || is_preemptible(regime->layers.qos[1]))
            return true;
    return false;
}

/* `said` is what the job says itself. */
static bool borrows_in(const struct admission *admission, const struct venue *venue,
                       enum tenancy_choice said)
{
    const struct tenancy_request *job = admission->job;
    struct tenancy_layers there;

    if (said != TENANCY_NOT_SAID)
        return said == TENANCY_YES;
    /* Any signal, a notice's too, makes Slurm disable the job's line in its crontab. */
    if (job->of_crontab)
        return false;
    tenancy_layers_of_partition(&there, admission->tenant, admission->verdict->role, venue->name);
    const struct tenancy_number *usual = tenancy_layers_number(&there, LIMIT_BORROW, NULL);
    if (usual || (usual = tenancy_layers_number(&admission->layers, LIMIT_BORROW, NULL)))
        return usual->value;
    return job->kind == TENANCY_BATCH &&
           (job->requeue ? job->requeue == TENANCY_YES : !admission->facts->no_requeue);
}

static enum tenancy_choice read_choice(struct admission *admission, bool must_borrow)
{
    const struct tenancy_request *job = admission->job;
    struct tenancy_verdict *verdict = admission->verdict;
    bool yes = false;

    if (job->borrow && tenancy_parse_flag(job->borrow, &yes))
        tenancy_verdict_refuse(verdict, "borrow", NULL, "--borrow takes yes or no, and not '%s'.",
                               tenancy_say_text(job->borrow).text);
    else if (must_borrow && job->borrow && !yes && !verdict->route.is_lenient)
        tenancy_verdict_refuse(verdict, "borrow", NULL,
                               "a job under a preemptible QOS borrows; leave out --borrow=no, or "
                               "give another --qos.");
    /* Slurm would start its components in different partitions, and preempt none of them. */
    else if (job->heterogeneous && (yes || must_borrow) && !verdict->route.is_lenient)
        tenancy_verdict_refuse(verdict, "borrow", NULL, "a heterogeneous job cannot borrow.");
    if (job->heterogeneous)
        return TENANCY_NO;
    return must_borrow || yes ? TENANCY_YES : job->borrow ? TENANCY_NO : TENANCY_NOT_SAID;
}

static const struct tenancy_place *place_of(const struct routing *routing)
{
    return routing->holder ? &routing->holder->guarantee->place : &routing->lending->place;
}

static void refuse_size(struct routing *routing, const struct tenancy_guaranteed *lacked,
                        uint64_t need)
{
    uint64_t share = share_of(routing, (size_t)(lacked - routing->lending->resources));

    tenancy_verdict_refuse(
        routing->admission->verdict, "guarantee", place_of(routing),
        "this job counts as %s, and %s has %" PRIu64 ", so it can run only on what it borrows%s",
        tenancy_say_amount(&lacked->resource, need).text, tenancy_say_share(routing->holder).text,
        share,
        routing->admission->job->heterogeneous ? ", which a heterogeneous job cannot."
                                               : ". Add --borrow=yes; it can then be preempted.");
}

static void list_partitions(struct routing *routing)
{
    struct admission *admission = routing->admission;
    struct tenancy_arena *arena = &admission->verdict->arena;
    struct tenancy_route *route = &admission->verdict->route;
    bool must_borrow = has_preemptible_qos(admission);
    enum tenancy_choice said = read_choice(admission, must_borrow);
    uint64_t need = 0;
    const struct tenancy_guaranteed *lacked = lacking(routing, &need);
    bool is_spent = false;

    route->holder = routing->holder;
    EACH_OF (venue, admission->venues, admission->venue_count)
        is_spent = is_spent || (lends(venue) && borrows_in(admission, venue, said) &&
                                budget_is_spent(&routing->gauge));
    EACH_OF (venue, admission->venues, admission->venue_count) {
        bool borrows = lends(venue) && borrows_in(admission, venue, said);
        bool is_within = lends(venue) && !is_spent &&
                         (borrows ? !lacked && !must_borrow : !lacked || route->is_lenient);
        const char *own = !lends(venue) && !is_spent ? venue->name
                          : is_within
                              ? partition_of(admission, venue, tenancy_share_name(routing->holder))
                              : NULL;

        route->partitions = list_join(arena, route->partitions, own);
        if (borrows)
            route->partitions =
                list_join(arena, route->partitions, partition_of(admission, venue, TENANCY_BORROW));
        route->is_guaranteed |= is_within;
        route->borrows |= borrows;
    }
    if (!route->partitions && lacked)
        refuse_size(routing, lacked, need);
}

static void explain(const struct routing *routing)
{
    struct tenancy_verdict *verdict = routing->admission->verdict;
    const struct tenancy_route *route = &verdict->route;

    for (size_t i = 0; i < routing->lending->resource_count; i++)
        if (routing->needs[i])
            tenancy_verdict_detail(
                verdict, "guarantee", place_of(routing),
                "%s has %" PRIu64 "; this job counts as %s.",
                tenancy_say_share(routing->holder).text, share_of(routing, i),
                tenancy_say_amount(&routing->lending->resources[i].resource, routing->needs[i])
                    .text);
    tenancy_verdict_detail(
        verdict, "borrow", NULL, "%s.",
        !route->borrows ? "the job does not borrow, and cannot be preempted"
        : route->is_guaranteed
            ? "if that is in use the job borrows, and only then can it be preempted"
            : "the job runs only on what it borrows, and can be preempted");
}

/* A reservation of certain nodes is an administrator's grant. Any other leaves the job all nodes
 * of its partition. */
static bool is_reserved(struct admission *admission)
{
    const struct tenancy_facts *facts = admission->facts;
    struct tenancy_request *job = admission->job;
    const struct tenancy_reservation *reservation =
        job->reservation ? tenancy_map_find(&facts->reservations_by_name, job->reservation) : NULL;

    if (reservation && reservation->nodes)
        return true;
    if (job->reservation && !job->partition) {
        job->partition =
            text_or(reservation ? reservation->partition : NULL, facts->default_partition);
        access_find_venues(admission, false);
    }
    return false;
}

static bool could_run_in_pool(struct admission *admission)
{
    bool any = false;

    EACH_OF (venue, admission->venues, admission->venue_count) {
        any |= lends(venue);
        /* It may be one of ours that is newer than the facts. */
        if (!venue->partition && venue->name)
            tenancy_verdict_refuse(admission->verdict, "partitions", NULL,
                                   "there is no partition %s.", tenancy_say_text(venue->name).text);
    }
    return any && admission->verdict->admitted;
}

const char *lending_route(struct admission *admission)
{
    struct tenancy_arena *arena = &admission->verdict->arena;
    struct routing routing;
    const char *licenses = NULL;

    routing.admission = admission;
    routing.lending = tenancy_lending_on(admission->policy, admission->facts->cluster);
    if (!routing.lending || is_reserved(admission) || !could_run_in_pool(admission) ||
        !gauge_init(&routing.gauge, admission))
        return NULL;
    routing.holder = find_holder(admission);
    if (measure(&routing) && routing.lending->has_types && !admission->updating)
        choose_type(&routing);

    for (size_t i = 0; i < routing.lending->resource_count; i++)
        if (routing.needs[i])
            licenses = list_join(arena, licenses,
                                 tenancy_arena_printf(arena, "%s:%" PRIu64,
                                                      routing.lending->resources[i].license,
                                                      routing.needs[i]));
    if (licenses)
        list_partitions(&routing);
    if (licenses && admission->verdict->trace && admission->verdict->admitted)
        explain(&routing);
    return licenses;
}
