#include "admit/trial.h"

#include "admit/size/pool.h"

#include <inttypes.h>

enum {
    MAX_TYPES = 32,
};

struct search {
    struct admission *admission;
    const struct marks *marks;
    const struct trial *as_asked;
    bool fits_somewhere;  /* as asked; if not, Slurm will refuse it, whatever we do */
    const char *reserved; /* the nodes of its reservation, if it fits there as asked */
    struct tenancy_arena *arena;

    /* The attempt at hand. */
    struct trial trial;
    struct tenancy_asks *asks;
    const char *excluded;
};

/* Gives the attempt asks of its own to change. */
static bool begin(struct search *search, const struct tenancy_asks *from)
{
    struct tenancy_asks *asks = tenancy_arena_alloc(search->arena, 1, sizeof(*asks));
    struct tenancy_ask *items = tenancy_arena_alloc(search->arena, from->count, sizeof(*items));

    if (!asks || !items)
        return false;
    for (size_t i = 0; i < from->count; i++)
        items[i] = from->items[i];
    *asks = *from;
    asks->items = items;
    search->asks = asks;
    search->excluded = NULL;
    return true;
}

static bool lay_out(struct search *search)
{
    return trial_init(&search->trial, search->admission, search->as_asked->ceilings, search->asks,
                      search->marks);
}

/* The most nodes on which it stays under every ceiling; less than its fewest if there are none. */
static uint64_t most_nodes_allowed(struct fit *fit, const struct ceiling *ceilings)
{
    uint64_t passes = fit->demand.min_nodes - 1;
    uint64_t fails = fit->demand.max_nodes;

    if (fit_passes(fit, ceilings, fails))
        return TENANCY_UNLIMITED;
    while (passes + 1 < fails) {
        uint64_t middle = passes + (fails - passes) / 2;
        if (fit_passes(fit, ceilings, middle))
            passes = middle;
        else
            fails = middle;
    }
    return passes;
}

/* The fewest nodes on which the attempt at hand could run within the job's reservation. */
static uint64_t fewest_reserved(const struct search *search, const struct tenancy_asks *asks,
                                const char *excluded)
{
    struct marks marks;
    struct trial trial;

    marks_init(&marks, search->admission->facts, search->admission->job, search->arena);
    marks_confine(&marks, search->reserved, excluded, search->arena);
    return trial_init(&trial, search->admission, NULL, asks, &marks)
               ? trial_find_fewest_nodes(&trial)
               : TENANCY_UNLIMITED;
}

static bool bound_nodes(struct search *search)
{
    struct trial *trial = &search->trial;
    uint64_t fewest = trial_find_fewest_nodes(trial);
    uint64_t most = 0;

    if (search->reserved)
        fewest = fewest_reserved(search, search->asks, search->excluded);
    if (fewest == TENANCY_UNLIMITED && search->fits_somewhere)
        return false;
    trial->max_nodes = TENANCY_UNLIMITED;
    EACH_OF (fit, trial->fits, trial->count) {
        trial->max_nodes = amount_min(trial->max_nodes, most_nodes_allowed(fit, trial->ceilings));
        most = amount_max(most, fit->demand.max_nodes);
        if (!search->fits_somewhere)
            fewest = amount_min(fewest, fit->demand.min_nodes);
    }
    if (trial->max_nodes < fewest)
        return false;
    /* A component leaves what it can to those after it. */
    if (search->admission->job->heterogeneous && fewest < most && search->fits_somewhere)
        trial->max_nodes = fewest;
    return true;
}

/* Is it over a ceiling as soon as it has nodes of this one set? */
static bool too_much(const struct fit *fit, const struct stock *stock,
                     const struct ceiling *ceilings)
{
    struct stock only = {.set = stock->set, .nodes = TENANCY_HUGE};
    struct fit alone = {.venue = fit->venue, .demand = fit->demand, .pool = {&only, 1, false}};

    uint64_t nodes = pool_fewest_nodes(&alone.pool, &alone.demand);
    if (nodes == TENANCY_UNLIMITED)
        nodes = fit->demand.min_nodes;
    return !fit_passes(&alone, ceilings, nodes);
}

static void exclude_shape(struct search *search, const struct tenancy_shape *shape)
{
    struct trial *trial = &search->trial;

    EACH_OF (fit, trial->fits, trial->count)
        EACH_OF (stock, fit->pool.stocks, fit->pool.count) {
            if (stock->set->shape != shape || !stock->nodes)
                continue;
            search->excluded = list_join(search->arena, search->excluded, stock->set->hostlist);
            pool_drop(&fit->pool, stock);
        }
}

static bool exclude_too_large(struct search *search, const struct tenancy_asks *asks)
{
    struct trial *trial = &search->trial;

    if (!begin(search, asks) || !lay_out(search))
        return false;
    EACH_OF (fit, trial->fits, trial->count)
        EACH_OF (stock, fit->pool.stocks, fit->pool.count) {
            if (stock->nodes && too_much(fit, stock, trial->ceilings))
                exclude_shape(search, stock->set->shape);
        }
    return search->excluded;
}

static bool try_excluding(struct search *search, const struct tenancy_asks *asks)
{
    return search->fits_somewhere && exclude_too_large(search, asks) && bound_nodes(search);
}

/* The types of one GRES on the nodes that a trial could get. */
static size_t list_types(const struct trial *trial, const char *name, const char **types)
{
    struct tenancy_names found = {.items = types};

    EACH_OF (fit, trial->fits, trial->count)
        EACH_OF (stock, fit->pool.stocks, fit->pool.count) {
            const struct tenancy_shape *shape = stock->set->shape;
            for (size_t j = 0; stock->nodes && j < shape->gres_count; j++) {
                const struct tenancy_node_gres *gres = &shape->gres[j];
                if (gres->type && !strcmp(gres->name, name) && found.count < MAX_TYPES &&
                    !tenancy_names_have(&found, gres->type))
                    types[found.count++] = gres->type;
            }
        }
    return found.count;
}

/* With NULL for `type`: any type of it. */
static bool has_ceiling(const struct ceiling *ceiling, const char *name, const char *type)
{
    for (; ceiling; ceiling = ceiling->next) {
        const struct tenancy_resource *resource = &ceiling->amount->resource;
        if (resource->type && !strcmp(resource->gres, name) &&
            (!type || !strcmp(resource->type, type)))
            return true;
    }
    return false;
}

/* Types with no ceiling of their own come first: they cost the tenant least. */
static bool try_naming(struct search *search, const struct tenancy_asks *asks, size_t index)
{
    const char *name = asks->items[index].name;
    const char *types[MAX_TYPES];
    size_t count = list_types(search->as_asked, name, types);

    for (size_t i = 0; i < 2 * count; i++) {
        const char *type = types[i % count];
        if (has_ceiling(search->as_asked->ceilings, name, type) != (i >= count))
            continue;
        if (!begin(search, asks))
            return false;
        search->asks->items[index].type = type;
        if (lay_out(search) && bound_nodes(search))
            return true;
    }
    return false;
}

static bool try_all(struct search *search, const struct tenancy_asks *asks)
{
    if (begin(search, asks) && lay_out(search) && bound_nodes(search))
        return true;

    for (size_t i = 0; search->fits_somewhere && i < asks->count; i++) {
        const struct tenancy_ask *ask = &asks->items[i];
        const char *types[MAX_TYPES];
        if (ask->type || !has_ceiling(search->as_asked->ceilings, ask->name, NULL))
            continue;
        /* A named type still holds when nodes are added, but takes away any choice that is left. */
        if (try_excluding(search, asks) && list_types(&search->trial, ask->name, types) > 1)
            return true;
        if (try_naming(search, asks, i))
            return true;
    }
    return try_excluding(search, asks);
}

/* A job whose CPUs fit that many sockets of each node can be held to their GRES. */
static const struct tenancy_asks *with_sockets_fixed(struct search *search, uint64_t sockets)
{
    const struct trial *trial = search->as_asked;
    bool changed = false;

    EACH_OF (fit, trial->fits, trial->count) {
        const struct demand *demand = &fit->demand;
        if (fit->fewest_nodes == TENANCY_UNLIMITED)
            continue;
        uint64_t cpus = amount_boxes(
            demand_cpus(demand, fit->fewest_nodes, demand->sockets_per_node), fit->fewest_nodes);
        EACH_OF (stock, fit->pool.stocks, fit->pool.count) {
            const struct tenancy_shape *shape = stock->set->shape;
            if (stock->nodes && amount_times(shape_cpus_taken(shape, demand, cpus),
                                             shape->sockets) > amount_times(shape->cpus, sockets))
                return NULL;
        }
    }
    if (!trial->count || !begin(search, &trial->asks))
        return NULL;
    EACH (ask, search->asks) {
        uint64_t *per = ask->per;
        if (per[TENANCY_PER_SOCKET] && !per[TENANCY_PER_NODE] && !per[TENANCY_PER_JOB] &&
            !per[TENANCY_PER_TASK]) {
            per[TENANCY_PER_NODE] = amount_times(per[TENANCY_PER_SOCKET], sockets);
            changed = true;
        }
    }
    return changed ? search->asks : NULL;
}

/* Slurm gives a GRES that is tied to no socket only for the sockets where the job has a task, which
 * may be fewer than --sockets-per-node. */
static uint64_t sockets_with_tasks(const struct trial *trial)
{
    uint64_t most = 0;

    EACH_OF (fit, trial->fits, trial->count) {
        const struct demand *demand = &fit->demand;
        uint64_t nodes = fit_fewest_nodes(fit);

        if (!fit->pool.count || demand->cpus_per_gpu)
            return TENANCY_UNLIMITED;
        EACH_OF (stock, fit->pool.stocks, fit->pool.count)
            if (stock->nodes && grain_gres_is_tied(stock->set->shape, demand))
                return TENANCY_UNLIMITED;
        most = amount_max(
            most, demand->overcommit ? 1 : amount_boxes(demand_tasks(demand, nodes), nodes));
    }
    return most;
}

static bool try_fixing_sockets(struct search *search)
{
    const struct trial *trial = search->as_asked;

    if (!trial->count)
        return false;
    uint64_t sockets = trial->fits[0].demand.sockets_per_node;
    const struct tenancy_asks *asks = with_sockets_fixed(search, sockets);
    if (asks && try_all(search, asks))
        return true;

    uint64_t used = sockets_with_tasks(trial);
    if (used >= sockets || !(asks = with_sockets_fixed(search, used)))
        return false;
    search->admission->job->sockets_per_node = used;
    return try_all(search, asks);
}

/* Where Slurm gives out whole sockets, each one that a job touches counts in full. */
static bool gains_by_packing(const struct trial *trial, const struct tenancy_request *job)
{
    for (size_t i = 0; job->layout == TENANCY_LAYOUT_UNSET && i < trial->count; i++)
        if (trial->fits[i].demand.grain == TENANCY_BY_SOCKET && !trial->fits[i].demand.whole_nodes)
            return true;
    return false;
}

static void find_reserved(struct search *search)
{
    const struct admission *admission = search->admission;
    const char *name = admission->job->reservation;
    const struct tenancy_reservation *reservation =
        name && admission->facts ? tenancy_map_find(&admission->facts->reservations_by_name, name)
                                 : NULL;

    search->reserved = reservation ? reservation->nodes : NULL;
    if (search->reserved &&
        fewest_reserved(search, &search->as_asked->asks, NULL) == TENANCY_UNLIMITED)
        search->reserved = NULL;
}

static void write_nodes(const struct trial *trial, struct tenancy_request *job)
{
    uint64_t fewest = trial->max_nodes;

    EACH_OF (fit, trial->fits, trial->count)
        fewest = amount_min(fewest, fit->demand.min_nodes);
    /* Given a most, Slurm takes that many unless it is told not to. */
    job->use_min_nodes = !trial->fits[0].demand.takes_most;
    job->min_nodes = fewest;
    job->max_nodes = trial->max_nodes;
}

static void write_job(const struct search *search, const struct tenancy_request *asked)
{
    struct tenancy_verdict *verdict = search->admission->verdict;
    struct tenancy_request *job = search->admission->job;

    if (job->layout != asked->layout)
        tenancy_verdict_detail(verdict, "narrowed", NULL,
                               "to stay within its limits, the job fills a socket before it gets "
                               "another, as with --distribution=block:block.");
    for (size_t i = 0; i < search->asks->count; i++) {
        const struct tenancy_ask *ask = &search->asks->items[i];
        const struct tenancy_ask *before = &search->as_asked->asks.items[i];
        if (ask->type != before->type)
            tenancy_verdict_detail(verdict, "narrowed", NULL,
                                   "to stay within its limits, the job gets %s of type %s.",
                                   ask_is_gpu(ask) ? "GPUs" : ask->name, ask->type);
        if (ask->per[TENANCY_PER_NODE] != before->per[TENANCY_PER_NODE])
            tenancy_verdict_detail(verdict, "narrowed", NULL,
                                   "to stay within its limits, the job gets %" PRIu64
                                   " of %s on each node.",
                                   ask->per[TENANCY_PER_NODE], ask->name);
        if (ask->type != before->type ||
            ask->per[TENANCY_PER_NODE] != before->per[TENANCY_PER_NODE])
            tenancy_ask_write(ask, job, search->arena);
    }
    if (search->excluded) {
        job->exclude = list_join(search->arena, job->exclude, search->excluded);
        tenancy_verdict_detail(verdict, "narrowed", NULL,
                               "to stay within its limits, the job is kept off %s.",
                               search->excluded);
    }
    if (search->trial.max_nodes != TENANCY_UNLIMITED) {
        write_nodes(&search->trial, job);
        if (verdict->trace)
            tenancy_verdict_detail(verdict, "narrowed", NULL,
                                   "to stay within its limits, the job gets at most %s.",
                                   tenancy_say_count(job->max_nodes, "node").text);
    }
}

bool narrow(struct admission *admission, struct trial *trial, const struct marks *marks)
{
    struct search search = {
        .admission = admission,
        .marks = marks,
        .as_asked = trial,
        .fits_somewhere = trial_find_fewest_nodes(trial) != TENANCY_UNLIMITED,
        .arena = &admission->verdict->arena,
    };
    const struct tenancy_request asked = *admission->job;

    find_reserved(&search);
    if (gains_by_packing(trial, &asked))
        admission->job->layout = TENANCY_LAYOUT_PACKED;
    bool found = try_all(&search, &trial->asks);
    /* A refusal speaks of the least that the job could do with. */
    bool still_over = !found && admission->job->layout != asked.layout &&
                      begin(&search, &trial->asks) && lay_out(&search) &&
                      !trial_passes(&search.trial);
    const struct trial packed = search.trial;
    found = found || try_fixing_sockets(&search);
    if (found && !admission->verdict->warn_only)
        write_job(&search, &asked);
    else
        *admission->job = asked;
    if (found || still_over)
        *trial = found ? search.trial : packed;
    return found;
}

const char *narrow_waiting(struct admission *admission, const struct tenancy_asks *asks)
{
    struct trial as_asked = {.ceilings = ceilings_gather(admission)};
    struct marks marks;
    struct search search = {.admission = admission,
                            .marks = &marks,
                            .as_asked = &as_asked,
                            .arena = &admission->verdict->arena};

    if (!as_asked.ceilings)
        return NULL;
    marks_init(&marks, admission->facts, admission->job, search.arena);
    return exclude_too_large(&search, asks) &&
                   trial_find_fewest_nodes(&search.trial) != TENANCY_UNLIMITED
               ? search.excluded
               : NULL;
}
