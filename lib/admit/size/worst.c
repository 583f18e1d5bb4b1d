#include "admit/size/worst.h"

#include "admit/size/pool.h"
#include "base/words.h"

#include <inttypes.h>

static uint64_t shape_has(const struct tenancy_shape *shape,
                          const struct tenancy_resource *resource)
{
    if (resource->kind == TENANCY_GRES)
        return shape_gres(shape, resource->gres, resource->type);
    return resource->kind == TENANCY_CPUS ? shape->cpus : shape->memory_mib;
}

/* All of it, on the nodes that have the most. */
static uint64_t all_there_is(struct pool *pool, const struct tenancy_resource *resource,
                             uint64_t nodes)
{
    EACH_OF (stock, pool->stocks, pool->count)
        stock->unit = shape_has(stock->set->shape, resource);
    return pool_top(pool, nodes);
}

/* --sockets-per-node is a least: a job gets its GRES on every socket where it has a CPU. */
static uint64_t most_sockets(const struct pool *pool, const struct demand *demand, uint64_t nodes)
{
    uint64_t sockets = 0;

    EACH_OF (stock, pool->stocks, pool->count)
        if (stock->nodes)
            sockets = amount_max(sockets, stock->set->shape->sockets);
    sockets = amount_min(sockets, demand_cpus(demand, nodes, demand->sockets_per_node));
    return amount_max(sockets, demand->sockets_per_node);
}

static bool asks_for(const struct tenancy_ask *ask, const struct tenancy_resource *resource)
{
    return !strcmp(ask->name, resource->gres) &&
           (!ask->type || !resource->type || !strcmp(ask->type, resource->type));
}

static const struct tenancy_ask *first_ask(const struct demand *demand,
                                           const struct tenancy_resource *resource)
{
    for (size_t i = 0; resource->kind == TENANCY_GRES && i < demand->asks->count; i++)
        if (asks_for(&demand->asks->items[i], resource))
            return &demand->asks->items[i];
    return NULL;
}

/* A job with whole nodes holds their GPUs, and not their slices besides. */
static bool comes_with_the_node(const struct demand *demand,
                                const struct tenancy_resource *resource)
{
    if (!demand->whole_nodes)
        return false;
    bool slices = resource->kind == TENANCY_GRES &&
                  (!strcmp(resource->gres, "shard") || !strcmp(resource->gres, "mps"));
    return !slices || first_ask(demand, resource);
}

/* How much of one type could be among the `count` that an ask for any type gets. */
static uint64_t of_one_type(struct pool *pool, const struct demand *demand,
                            const struct tenancy_ask *ask, const struct tenancy_resource *resource,
                            uint64_t nodes, uint64_t count)
{
    uint64_t each = ask->per[TENANCY_PER_NODE] ? ask->per[TENANCY_PER_NODE] : TENANCY_HUGE;
    uint64_t others = demand->min_nodes;

    EACH_OF (stock, pool->stocks, pool->count) {
        stock->unit = amount_min(each, shape_has(stock->set->shape, resource));
        others -= amount_min(others, stock->unit ? stock->nodes : 0);
    }
    /* Each node that it must have beyond those of this type gives at least one of another. */
    return amount_min(count - amount_min(count, others), pool_top(pool, nodes));
}

static uint64_t most_gres(struct pool *pool, const struct demand *demand,
                          const struct tenancy_resource *resource, uint64_t nodes)
{
    uint64_t total = 0;

    EACH (ask, demand->asks) {
        if (!asks_for(ask, resource))
            continue;
        uint64_t sockets = ask->per[TENANCY_PER_SOCKET] ? most_sockets(pool, demand, nodes) : 1;
        uint64_t count = demand_ask(demand, ask, nodes, sockets);
        if (sockets > demand->sockets_per_node) {
            struct tenancy_resource asked = {TENANCY_GRES, ask->name, ask->type};
            count = amount_max(amount_min(count, all_there_is(pool, &asked, nodes)),
                               demand_ask(demand, ask, nodes, demand->sockets_per_node));
        }
        if (resource->type && !ask->type)
            count = of_one_type(pool, demand, ask, resource, nodes, count);
        total = amount_plus(total, count);
    }
    return total;
}

/* Is it left to Slurm how the GPUs are shared out among the nodes? */
static bool gpus_split_freely(const struct demand *demand)
{
    for (size_t i = 0; demand->cpus_per_gpu && i < demand->asks->count; i++) {
        const uint64_t *per = demand->asks->items[i].per;
        if (ask_is_gpu(&demand->asks->items[i]) && per[TENANCY_PER_JOB] && !per[TENANCY_PER_NODE] &&
            !per[TENANCY_PER_TASK])
            return true;
    }
    return false;
}

/* 24.11 then gives each node the CPUs for all the GPUs that it might have got: -N2 -G4
 * --cpus-per-gpu=2 holds 12. */
static uint64_t cpus_for_any_split(const struct pool *pool, const struct demand *demand,
                                   uint64_t nodes)
{
    uint64_t on_one_node = 0;

    if (nodes < 2 || !gpus_split_freely(demand))
        return 0;
    EACH_OF (stock, pool->stocks, pool->count)
        if (stock->nodes)
            on_one_node = amount_max(on_one_node, shape_gres(stock->set->shape, "gpu", NULL));
    uint64_t gpus = demand_gpus(demand, nodes, demand->sockets_per_node);
    uint64_t on_others = amount_max(demand->min_nodes, 2) - 1;
    on_one_node = amount_min(on_one_node, gpus - amount_min(gpus, on_others));
    return amount_times(amount_times(on_one_node, demand->cpus_per_gpu), nodes);
}

static uint64_t most_cpus(const struct pool *pool, const struct demand *demand, uint64_t nodes)
{
    uint64_t sockets = demand->cpus_per_gpu ? most_sockets(pool, demand, nodes) : 1;
    uint64_t cpus =
        amount_max(demand_cpus(demand, nodes, sockets), cpus_for_any_split(pool, demand, nodes));

    return grain_cpus(pool, demand, cpus, nodes);
}

static uint64_t most_devices(struct pool *pool, const struct demand *demand,
                             const struct tenancy_resource *resource, uint64_t nodes)
{
    uint64_t asked = resource->kind == TENANCY_CPUS ? most_cpus(pool, demand, nodes)
                                                    : most_gres(pool, demand, resource, nodes);

    if (!comes_with_the_node(demand, resource))
        return asked;
    return amount_max(asked, all_there_is(pool, resource, nodes));
}

static uint64_t most_memory(struct pool *pool, const struct demand *demand, uint64_t nodes)
{
    static const struct tenancy_resource cpus = {.kind = TENANCY_CPUS};
    static const struct tenancy_resource gpus = {.kind = TENANCY_GRES, .gres = "gpu"};
    static const struct tenancy_resource memory = {.kind = TENANCY_MEMORY_MIB};

    switch (demand->memory) {
    case MEMORY_PER_NODE:
        return amount_times(demand->mib, nodes);
    case MEMORY_PER_CPU:
        return amount_times(demand->mib, most_devices(pool, demand, &cpus, nodes));
    case MEMORY_PER_GPU:
        return amount_times(demand->mib, amount_max(most_devices(pool, demand, &gpus, nodes), 1));
    case MEMORY_ALL:
        return all_there_is(pool, &memory, nodes);
    case MEMORY_UNKNOWN:
        break;
    }
    return 0;
}

uint64_t worst_case(struct pool *pool, const struct demand *demand,
                    const struct tenancy_resource *resource, uint64_t nodes)
{
    switch (resource->kind) {
    case TENANCY_NODES:
        return nodes;
    case TENANCY_CPUS:
    case TENANCY_GRES:
        return most_devices(pool, demand, resource, nodes);
    case TENANCY_MEMORY_MIB:
        return most_memory(pool, demand, nodes);
    case TENANCY_RUNNING_JOBS:
    case TENANCY_QUEUED_JOBS:
        return 1;
    case TENANCY_MEMBERS:
        break;
    }
    return 0;
}

static const char *gres_reason(const struct pool *pool, const struct demand *demand,
                               const struct tenancy_ask *ask, uint64_t nodes,
                               struct tenancy_arena *arena)
{
    const uint64_t *per = ask->per;

    if (per[TENANCY_PER_NODE] && nodes > 1)
        return tenancy_arena_printf(arena, " (%" PRIu64 " per node on %" PRIu64 " nodes)",
                                    per[TENANCY_PER_NODE], nodes);
    if (per[TENANCY_PER_SOCKET] && !per[TENANCY_PER_NODE])
        return tenancy_arena_printf(
            arena, " (%" PRIu64 " per socket on %s)", per[TENANCY_PER_SOCKET],
            tenancy_say_count(amount_times(nodes, most_sockets(pool, demand, nodes)), "socket")
                .text);
    if (per[TENANCY_PER_TASK])
        return tenancy_arena_printf(arena, " (%" PRIu64 " per task for %s)", per[TENANCY_PER_TASK],
                                    tenancy_say_count(demand_tasks(demand, nodes), "task").text);
    if (demand->tasks_per_gpu && demand->tasks)
        return tenancy_arena_printf(arena, " (%s, %" PRIu64 " per GPU)",
                                    tenancy_say_count(demand->tasks, "task").text,
                                    demand->tasks_per_gpu);
    return "";
}

static const char *memory_reason(const struct demand *demand, uint64_t nodes,
                                 struct tenancy_arena *arena)
{
    const char *origin = demand->default_memory ? "by Slurm's default, " : "";
    const char *unit = demand->memory == MEMORY_PER_CPU ? "CPU" : "GPU";

    if (demand->memory == MEMORY_ALL)
        return tenancy_arena_printf(arena, " (%sall the memory of %s)", origin,
                                    tenancy_say_count(nodes, "node").text);
    if (demand->memory != MEMORY_PER_NODE)
        return tenancy_arena_printf(arena, " (%s%s per %s%s)", origin,
                                    tenancy_say_mib(demand->mib).text, unit,
                                    demand->whole_nodes ? " of whole nodes" : "");
    if (nodes == 1 && !demand->default_memory)
        return "";
    return tenancy_arena_printf(arena, " (%s%s per node on %s)", origin,
                                tenancy_say_mib(demand->mib).text,
                                tenancy_say_count(nodes, "node").text);
}

static const char *cpu_reason(const struct pool *pool, const struct demand *demand, uint64_t nodes,
                              struct tenancy_arena *arena)
{
    uint64_t cpus = demand_cpus(demand, nodes, most_sockets(pool, demand, nodes));
    uint64_t tasks = demand_tasks(demand, nodes);

    if (demand->cpus_for_memory)
        return tenancy_arena_printf(arena, " (one for each %s of its memory)",
                                    tenancy_say_mib(demand->partition->max_memory.mib).text);
    if (cpus_for_any_split(pool, demand, nodes) > cpus)
        return " (each node keeps CPUs for all the GPUs that it might get)";
    if (most_cpus(pool, demand, nodes) > cpus)
        return demand->grain == TENANCY_BY_SOCKET ? " (in whole sockets)" : " (in whole cores)";
    if (demand->cpus_per_gpu && cpus > amount_times(tasks, demand->cpus_per_task))
        return tenancy_arena_printf(arena, " (%" PRIu64 " per GPU)", demand->cpus_per_gpu);
    if (tasks > 1 && demand->cpus_per_task > 1 &&
        cpus == amount_times(tasks, demand->cpus_per_task))
        return tenancy_arena_printf(arena, " (%" PRIu64 " per task for %" PRIu64 " tasks)",
                                    demand->cpus_per_task, tasks);
    if (nodes > 1 && cpus == amount_times(nodes, demand_cpus_per_node(demand)))
        return tenancy_arena_printf(arena, " (%" PRIu64 " per node on %" PRIu64 " nodes)",
                                    cpus / nodes, nodes);
    return "";
}

const char *worst_case_reason(const struct pool *pool, const struct demand *demand,
                              const struct tenancy_resource *resource, uint64_t nodes,
                              struct tenancy_arena *arena)
{
    const struct tenancy_ask *ask = first_ask(demand, resource);
    const char *reason = "";

    if (resource->kind == TENANCY_MEMORY_MIB)
        reason = memory_reason(demand, nodes, arena);
    else if (resource->kind != TENANCY_CPUS && resource->kind != TENANCY_GRES)
        reason = "";
    else if (pool->count && comes_with_the_node(demand, resource))
        reason = tenancy_arena_printf(arena, " (all there are on %s)",
                                      tenancy_say_count(nodes, "whole node").text);
    else if (resource->kind == TENANCY_CPUS)
        reason = cpu_reason(pool, demand, nodes, arena);
    else if (ask)
        reason = gres_reason(pool, demand, ask, nodes, arena);
    return reason ? reason : "";
}

const char *worst_case_advice(const struct demand *demand, const struct tenancy_resource *resource,
                              uint64_t nodes)
{
    const struct tenancy_ask *ask = first_ask(demand, resource);

    if (resource->kind == TENANCY_MEMORY_MIB)
        return demand->memory == MEMORY_PER_NODE && !demand->default_memory
                   ? ""
                   : " Ask for less with --mem.";
    if (resource->kind != TENANCY_CPUS && resource->kind != TENANCY_GRES)
        return "";
    if (comes_with_the_node(demand, resource)) {
        if (demand->partition && demand->partition->exclusive)
            return " This partition gives out whole nodes.";
        return demand->grain == TENANCY_BY_NODE ? "" : " Leave out --exclusive.";
    }
    if (ask && ask->per[TENANCY_PER_SOCKET] && !ask->per[TENANCY_PER_NODE])
        return " For an exact count, use --gpus-per-node in place of --gpus-per-socket.";
    if (ask && resource->type && !ask->type)
        return " Name a type, as in --gres=gpu:TYPE:COUNT, or ask for fewer nodes.";
    if (resource->kind == TENANCY_CPUS && !demand->cpus_for_memory &&
        demand->min_cpus_per_node >
            amount_times(demand->cpus_per_task, amount_max(demand->tasks_per_node, 1)))
        return " Lower --mincpus.";
    if (resource->kind == TENANCY_CPUS && demand->grain == TENANCY_BY_SOCKET &&
        grain_spreads_for_gres(demand))
        return " Slurm spreads a job with GPUs and a number of tasks over all sockets: give "
               "--cpus-per-task and --gres, and no --ntasks.";
    if (resource->kind == TENANCY_CPUS && demand->cpus_for_memory)
        return " Ask for less with --mem.";
    if (resource->kind == TENANCY_CPUS && nodes > 1 && gpus_split_freely(demand))
        return " For an exact count, use --gpus-per-node in place of --gpus.";
    if (resource->kind == TENANCY_CPUS && demand->tasks_per_node &&
        demand->tasks % demand->tasks_per_node)
        return " Make --ntasks a multiple of --ntasks-per-node.";
    return "";
}
