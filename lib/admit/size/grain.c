#include "admit/size/pool.h"

/* Slurm fills a core with tasks before it takes another, unless something sets a node's share. */
static bool fills_cores(const struct demand *demand, uint64_t per_core)
{
    EACH (ask, demand->asks)
        if (ask->per[TENANCY_PER_TASK])
            return false;
    return demand->grain != TENANCY_BY_SOCKET && per_core % demand->cpus_per_task == 0 &&
           demand_cpus_per_node(demand) == demand->cpus_per_task && !demand->tasks_per_node &&
           !demand->tasks_per_socket && !demand->tasks_per_core && !demand->tasks_per_gpu &&
           !demand->threads_per_core && !demand->cpus_per_gpu;
}

static bool shares_evenly(const struct demand *demand, uint64_t cpus, uint64_t nodes)
{
    return cpus == amount_times(nodes, demand_cpus_per_node(demand));
}

/* Each node rounds the job's share of it up to whole cores. */
static uint64_t in_cores(const struct tenancy_shape *shape, const struct demand *demand,
                         uint64_t cpus, uint64_t nodes)
{
    uint64_t each = demand_cpus_per_node(demand);
    uint64_t per_core = amount_max(shape->cpus_per_core, 1);
    uint64_t taken = shape_cpus_taken(shape, demand, cpus);
    uint64_t waste = shape_cpus_taken(shape, demand, 1) - 1;

    if (waste && fills_cores(demand, per_core))
        return amount_max(taken, amount_times(nodes, per_core));
    if (demand->tasks_per_core == 1 || demand->threads_per_core == 1 || !waste ||
        (demand->cpus_per_task % per_core == 0 && each % per_core == 0 &&
         demand->cpus_per_gpu % per_core == 0))
        return taken;
    if (shares_evenly(demand, cpus, nodes))
        return amount_times(shape_cpus_taken(shape, demand, each), nodes);
    return amount_max(amount_plus(cpus, amount_times(nodes, waste)) / per_core * per_core, taken);
}

bool grain_gres_is_tied(const struct tenancy_shape *shape, const struct demand *demand)
{
    EACH (ask, demand->asks)
        EACH_OF (gres, shape->gres, shape->gres_count)
            if (gres->sockets && !strcmp(gres->name, ask->name))
                return true;
    return false;
}

bool grain_spreads_for_gres(const struct demand *demand)
{
    bool counted = demand->tasks || demand->tasks_per_node || demand->tasks_per_core ||
                   demand->tasks_per_gpu || demand->overcommit;

    EACH (ask, demand->asks)
        counted |= ask->per[TENANCY_PER_TASK] != 0;
    return counted && demand->asks->count;
}

/* Otherwise Slurm may deal the job's cores out to the sockets in turn. */
static bool fills_sockets(const struct tenancy_shape *shape, const struct demand *demand)
{
    EACH (ask, demand->asks)
        if (ask->per[TENANCY_PER_SOCKET])
            return false;
    return demand->packed && !demand->tasks_per_socket && !grain_spreads_for_gres(demand) &&
           !grain_gres_is_tied(shape, demand);
}

static uint64_t socket_size(const struct tenancy_shape *shape)
{
    return amount_max(shape->cpus_per_socket,
                      amount_boxes(shape->cpus, amount_max(shape->sockets, 1)));
}

/* On nodes that are all of one shape. */
static uint64_t in_sockets(const struct tenancy_shape *shape, const struct demand *demand,
                           uint64_t cpus, uint64_t nodes)
{
    uint64_t size = socket_size(shape);
    uint64_t taken = in_cores(shape, demand, cpus, nodes);
    uint64_t sockets = amount_boxes(taken, amount_max(shape->cpus_per_core, 1));

    if (fills_sockets(shape, demand))
        sockets = amount_min(sockets, amount_plus(taken, amount_times(nodes, size - 1)) / size);
    sockets = amount_min(sockets, amount_times(nodes, shape->sockets));
    return amount_max(amount_times(sockets, size), taken);
}

static bool same_sockets(const struct tenancy_shape *one, const struct tenancy_shape *other)
{
    return socket_size(one) == socket_size(other) && one->cpus_per_core == other->cpus_per_core;
}

/* Where sockets differ in size, nodes of several shapes can together waste more than those of one.
 */
static uint64_t in_mixed_sockets(const struct pool *pool, const struct demand *demand,
                                 uint64_t cpus, uint64_t nodes)
{
    uint64_t taken = 0, cores = 0, size = 0, whole_node = 0;
    bool fills = true;

    EACH_OF (stock, pool->stocks, pool->count) {
        const struct tenancy_shape *shape = stock->set->shape;
        if (!stock->nodes)
            continue;
        uint64_t own = in_cores(shape, demand, cpus, nodes);
        taken = amount_max(taken, own);
        cores = amount_max(cores, amount_boxes(own, amount_max(shape->cpus_per_core, 1)));
        size = amount_max(size, socket_size(shape));
        whole_node = amount_max(whole_node, amount_times(socket_size(shape), shape->sockets));
        fills = fills && fills_sockets(shape, demand);
    }
    uint64_t most = amount_min(amount_times(cores, size), amount_times(nodes, whole_node));
    return fills ? amount_min(most, amount_plus(taken, amount_times(nodes, size - 1))) : most;
}

uint64_t grain_cpus(const struct pool *pool, const struct demand *demand, uint64_t cpus,
                    uint64_t nodes)
{
    const struct tenancy_shape *first = NULL;
    bool even = shares_evenly(demand, cpus, nodes);
    bool mixed = false;
    uint64_t most = cpus;

    if (!pool->count)
        return cpus;
    EACH_OF (stock, pool->stocks, pool->count) {
        const struct tenancy_shape *shape = stock->set->shape;
        if (!stock->nodes)
            continue;
        if (demand->grain != TENANCY_BY_SOCKET) {
            if (shape->cpus_per_core > 1)
                most = amount_max(most, in_cores(shape, demand, cpus, nodes));
            continue;
        }
        most = amount_max(
            most, even && nodes ? amount_times(nodes, in_sockets(shape, demand, cpus / nodes, 1))
                                : in_sockets(shape, demand, cpus, nodes));
        first = first ? first : shape;
        mixed = mixed || !same_sockets(first, shape);
    }
    if (mixed && !even && nodes > 1)
        most = amount_max(most, in_mixed_sockets(pool, demand, cpus, nodes));
    return most;
}
