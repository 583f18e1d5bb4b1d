#include "admit/trial.h"

bool trial_init(struct trial *trial, struct admission *admission, const struct ceiling *ceilings,
                const struct tenancy_asks *asks, const struct marks *marks)
{
    struct tenancy_arena *arena = &admission->verdict->arena;

    *trial = (struct trial){.ceilings = ceilings, .asks = *asks, .max_nodes = TENANCY_UNLIMITED};
    trial->fits = tenancy_arena_alloc(arena, admission->venue_count, sizeof(*trial->fits));
    for (; trial->fits && trial->count < admission->venue_count; trial->count++) {
        struct fit *fit = &trial->fits[trial->count];
        fit->venue = &admission->venues[trial->count];
        demand_init(&fit->demand, admission->job, asks, admission->facts, fit->venue->partition);
        pool_init(&fit->pool, &fit->demand, marks, arena);
    }
    return !arena->failed;
}

uint64_t trial_find_fewest_nodes(struct trial *trial)
{
    uint64_t fewest = TENANCY_UNLIMITED;

    EACH_OF (fit, trial->fits, trial->count) {
        fit->fewest_nodes = pool_fewest_nodes(&fit->pool, &fit->demand);
        fewest = amount_min(fewest, fit->fewest_nodes);
    }
    return fewest;
}

uint64_t trial_nodes(const struct trial *trial, const struct fit *fit)
{
    return amount_min(trial->max_nodes, fit->demand.max_nodes);
}

bool fit_exceeds(struct fit *fit, const struct ceiling *ceiling, uint64_t nodes)
{
    const struct tenancy_amount *amount = ceiling->amount;
    uint64_t worst = worst_case(&fit->pool, &fit->demand, &amount->resource, nodes);

    return amount_plus(worst, ceiling->taken) > amount->value;
}

bool fit_evades(struct fit *fit, const struct ceiling *ceiling)
{
    const struct tenancy_resource *resource = &ceiling->amount->resource;
    const struct tenancy_asks *asks = fit->demand.asks;

    if (ceiling->kind == CEILING_PER_JOB || !resource->type)
        return false;
    EACH (ask, asks)
        if (!ask->type && !strcmp(ask->name, resource->gres))
            return worst_case(&fit->pool, &fit->demand, resource, fit->demand.max_nodes) > 0;
    return false;
}

bool fit_passes(struct fit *fit, const struct ceiling *ceilings, uint64_t nodes)
{
    for (const struct ceiling *ceiling = ceilings; ceiling; ceiling = ceiling->next)
        if (ceiling_holds_in(ceiling, fit) &&
            (fit_exceeds(fit, ceiling, nodes) || fit_evades(fit, ceiling)))
            return false;
    return true;
}

bool trial_passes(struct trial *trial)
{
    EACH_OF (fit, trial->fits, trial->count)
        if (!fit_passes(fit, trial->ceilings, trial_nodes(trial, fit)))
            return false;
    return true;
}
