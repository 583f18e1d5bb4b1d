#include "admit/narrow.h"

#include <inttypes.h>

enum {
    MAX_TYPES = 32,
};

struct search {
    struct admission *admission;
    const struct marks *marks;
    const struct trial *as_asked;
    bool fits_somewhere; /* as asked; if not, Slurm will refuse it, whatever we do */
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

static bool bound_nodes(struct search *search)
{
    struct trial *trial = &search->trial;
    uint64_t fewest = trial_find_fewest_nodes(trial);
    uint64_t most = 0;

    if (fewest == TENANCY_UNLIMITED && search->fits_somewhere)
        return false;
    trial->max_nodes = TENANCY_UNLIMITED;
    for (struct fit *fit = trial->fits; fit < trial->fits + trial->count; fit++) {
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

    for (struct fit *fit = trial->fits; fit < trial->fits + trial->count; fit++)
        for (struct stock *stock = fit->pool.stocks; stock < fit->pool.stocks + fit->pool.count;
             stock++) {
            if (stock->set->shape != shape || !stock->nodes)
                continue;
            const char *so_far = search->excluded;
            search->excluded = tenancy_arena_printf(search->arena, "%s%s%s", so_far ? so_far : "",
                                                    so_far ? "," : "", stock->set->hostlist);
            pool_drop(&fit->pool, stock);
        }
}

static bool try_excluding(struct search *search, const struct tenancy_asks *asks)
{
    struct trial *trial = &search->trial;

    if (!search->fits_somewhere || !begin(search, asks) || !lay_out(search))
        return false;
    for (struct fit *fit = trial->fits; fit < trial->fits + trial->count; fit++)
        for (size_t i = 0; i < fit->pool.count; i++) {
            const struct stock *stock = &fit->pool.stocks[i];
            if (stock->nodes && too_much(fit, stock, trial->ceilings))
                exclude_shape(search, stock->set->shape);
        }
    return search->excluded && bound_nodes(search);
}

/* The types of one GRES on the nodes that a trial could get. */
static size_t list_types(const struct trial *trial, const char *name, const char **types)
{
    struct tenancy_names found = {.items = types};

    for (const struct fit *fit = trial->fits; fit < trial->fits + trial->count; fit++)
        for (size_t i = 0; i < fit->pool.count; i++) {
            const struct tenancy_shape *shape = fit->pool.stocks[i].set->shape;
            for (size_t j = 0; fit->pool.stocks[i].nodes && j < shape->gres_count; j++) {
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

/* A job whose CPUs fit the sockets it asked for can be held to the GRES of that many. */
static const struct tenancy_asks *with_sockets_fixed(struct search *search)
{
    const struct trial *trial = search->as_asked;
    bool changed = false;

    for (const struct fit *fit = trial->fits; fit < trial->fits + trial->count; fit++) {
        const struct demand *demand = &fit->demand;
        if (fit->fewest_nodes == TENANCY_UNLIMITED)
            continue;
        uint64_t cpus = amount_boxes(
            demand_cpus(demand, fit->fewest_nodes, demand->sockets_per_node), fit->fewest_nodes);
        for (size_t i = 0; i < fit->pool.count; i++) {
            const struct tenancy_shape *shape = fit->pool.stocks[i].set->shape;
            if (fit->pool.stocks[i].nodes &&
                amount_times(shape_cpus_taken(shape, demand, cpus), shape->sockets) >
                    amount_times(shape->cpus, demand->sockets_per_node))
                return NULL;
        }
    }
    if (!trial->count || !begin(search, &trial->asks))
        return NULL;
    for (size_t i = 0; i < search->asks->count; i++) {
        uint64_t *per = search->asks->items[i].per;
        if (per[TENANCY_PER_SOCKET] && !per[TENANCY_PER_NODE] && !per[TENANCY_PER_JOB] &&
            !per[TENANCY_PER_TASK]) {
            per[TENANCY_PER_NODE] =
                amount_times(per[TENANCY_PER_SOCKET], trial->fits[0].demand.sockets_per_node);
            changed = true;
        }
    }
    return changed ? search->asks : NULL;
}

static void write_nodes(const struct trial *trial, struct tenancy_request *job)
{
    uint64_t fewest = trial->max_nodes;

    for (size_t i = 0; i < trial->count; i++)
        fewest = amount_min(fewest, trial->fits[i].demand.min_nodes);
    /* Given a most, Slurm takes that many unless it is told not to. */
    job->use_min_nodes = !trial->fits[0].demand.takes_most;
    job->min_nodes = fewest;
    job->max_nodes = trial->max_nodes;
}

static void write_job(const struct search *search)
{
    struct tenancy_verdict *verdict = search->admission->verdict;
    struct tenancy_request *job = search->admission->job;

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
        bool has_own = job->exclude && *job->exclude;
        job->exclude = tenancy_arena_printf(search->arena, "%s%s%s", has_own ? job->exclude : "",
                                            has_own ? "," : "", search->excluded);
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

    if (!try_all(&search, &trial->asks)) {
        const struct tenancy_asks *asks = with_sockets_fixed(&search);
        if (!asks || !try_all(&search, asks))
            return false;
    }
    if (!admission->verdict->warn_only)
        write_job(&search);
    *trial = search.trial;
    return true;
}
