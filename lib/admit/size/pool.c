#include "admit/size/pool.h"

#include "base/hostlist.h"

enum {
    LISTED = 1,
    BARRED = 2,
    INSIDE = 4, /* for a moment, in marks_confine() */
};

struct marking {
    struct marks *marks;
    unsigned char mark;
};

static bool mark_node(const char *name, void *context)
{
    const struct marking *marking = context;
    struct marks *marks = marking->marks;
    const struct tenancy_node *node = tenancy_map_find(&marks->facts->nodes_by_name, name);

    if (!node)
        return marking->mark != LISTED;
    unsigned char *mark = &marks->of_node[node - marks->facts->nodes];
    marks->listed += marking->mark == LISTED && !(*mark & LISTED);
    *mark |= marking->mark;
    return true;
}

void marks_init(struct marks *marks, const struct tenancy_facts *facts,
                const struct tenancy_request *request, struct tenancy_arena *arena)
{
    *marks = (struct marks){.facts = facts};
    if (!facts || !(request->nodelist || request->exclude || request->constraint))
        return;
    marks->of_node = tenancy_arena_alloc(arena, facts->node_count, 1);
    if (!marks->of_node)
        return;

    /* A list that we cannot follow to its end, such as a NodeSet's name, may mean any node. */
    if (request->nodelist &&
        !tenancy_hostlist_each(request->nodelist, mark_node, &(struct marking){marks, LISTED})) {
        memset(marks->of_node, 0, facts->node_count);
        marks->listed = TENANCY_UNLIMITED;
    }
    if (request->exclude)
        tenancy_hostlist_each(request->exclude, mark_node, &(struct marking){marks, BARRED});

    const char *seen = NULL;
    bool allowed = true;
    for (size_t i = 0; request->constraint && i < facts->node_count; i++) {
        const char *features = facts->nodes[i].features ? facts->nodes[i].features : "";
        if (!seen || strcmp(seen, features) != 0)
            allowed = constraints_allow(request, features);
        seen = features;
        if (!allowed)
            marks->of_node[i] |= BARRED;
    }
}

void marks_confine(struct marks *marks, const char *only, const char *excluded,
                   struct tenancy_arena *arena)
{
    size_t count = marks->facts->node_count;

    if (!marks->of_node && !(marks->of_node = tenancy_arena_alloc(arena, count, 1)))
        return;
    tenancy_hostlist_each(only, mark_node, &(struct marking){marks, INSIDE});
    for (unsigned char *mark = marks->of_node; mark < marks->of_node + count; mark++)
        *mark = *mark & INSIDE ? *mark & (LISTED | BARRED) : *mark | BARRED;
    if (excluded)
        tenancy_hostlist_each(excluded, mark_node, &(struct marking){marks, BARRED});
}

uint64_t shape_cpus_taken(const struct tenancy_shape *shape, const struct demand *demand,
                          uint64_t cpus)
{
    uint64_t per_core = amount_max(shape->cpus_per_core, 1);
    uint64_t used = per_core;

    if (demand->threads_per_core)
        used = amount_min(used, demand->threads_per_core);
    if (demand->tasks_per_core == 1) {
        uint64_t cores = amount_times(amount_boxes(cpus, demand->cpus_per_task),
                                      amount_boxes(demand->cpus_per_task, used));
        return amount_times(cores, per_core);
    }
    if (demand->tasks_per_core)
        used = amount_min(used, amount_times(demand->tasks_per_core, demand->cpus_per_task));
    if (used == per_core && demand->grain == TENANCY_BY_CPU)
        return cpus;
    return amount_times(amount_boxes(cpus, used), per_core);
}

/* Only what is certain to keep a job off a node may stand here: the worst case ignores the node. */
static bool can_host(const struct tenancy_shape *shape, const struct demand *demand)
{
    EACH (ask, demand->asks) {
        if (shape_gres(shape, ask->name, ask->type) < amount_max(ask->per[TENANCY_PER_NODE], 1))
            return false;
    }
    return !(demand->memory_is_consumed && demand->memory == MEMORY_PER_NODE &&
             !demand->default_memory && demand->mib > shape->memory_mib);
}

static void count_marked(struct stock *stock, const struct marks *marks, bool only_listed,
                         bool all_listed)
{
    stock->nodes = 0;
    for (size_t i = 0; i < stock->set->count; i++) {
        unsigned char mark = marks->of_node[stock->set->nodes[i] - marks->facts->nodes];
        stock->nodes += !(mark & BARRED) && (!only_listed || (mark & LISTED));
        stock->required += all_listed && mark == LISTED;
    }
}

void pool_init(struct pool *pool, struct demand *demand, const struct marks *marks,
               struct tenancy_arena *arena)
{
    const struct tenancy_partition *partition = demand->partition;
    uint64_t listed = marks->listed;

    *pool = (struct pool){0};
    if (listed == TENANCY_UNLIMITED) {
        if (!demand->node_range)
            demand->min_nodes = amount_max(demand->min_nodes, marks->facts->node_count);
        listed = 0;
    }
    /* With fewer nodes asked than listed, newer releases choose among the listed ones. */
    bool all_listed = !demand->node_range || listed <= demand->max_nodes;
    if (all_listed)
        demand->min_nodes = amount_max(demand->min_nodes, listed);
    demand->max_nodes = amount_max(demand->max_nodes, demand->min_nodes);

    if (!partition)
        return;
    pool->stocks = tenancy_arena_alloc(arena, partition->set_count, sizeof(*pool->stocks));
    if (!pool->stocks)
        return;
    pool->count = partition->set_count;

    uint64_t required = 0;
    for (size_t i = 0; i < pool->count; i++) {
        struct stock *stock = &pool->stocks[i];
        stock->set = &partition->sets[i];
        if (!can_host(stock->set->shape, demand))
            continue;
        stock->nodes = stock->set->count;
        if (marks->of_node)
            count_marked(stock, marks, listed >= demand->max_nodes, all_listed);
        required += stock->required;
    }
    pool->lacks_a_node = all_listed && required < listed;
}

void pool_drop(struct pool *pool, struct stock *stock)
{
    pool->lacks_a_node = pool->lacks_a_node || stock->required;
    stock->nodes = 0;
    stock->required = 0;
}

uint64_t pool_top(const struct pool *pool, uint64_t nodes)
{
    uint64_t total = 0;

    EACH_OF (stock, pool->stocks, pool->count) {
        total = amount_plus(total, amount_times(stock->required, stock->unit));
        nodes -= amount_min(nodes, stock->required);
    }
    /* The largest units first. There are few stocks, so no sorting. */
    for (uint64_t below = TENANCY_UNLIMITED; nodes && below;) {
        uint64_t unit = 0;
        uint64_t count = 0;
        EACH_OF (stock, pool->stocks, pool->count) {
            if (stock->unit >= below || stock->unit < unit)
                continue;
            count = (stock->unit == unit ? count : 0) + stock->nodes - stock->required;
            unit = stock->unit;
        }
        count = amount_min(count, nodes);
        total = amount_plus(total, amount_times(count, unit));
        nodes -= count;
        below = unit;
    }
    return total;
}

/* How many of the job's CPUs one node can give. */
static uint64_t cpu_room(const struct tenancy_shape *shape, const struct demand *demand)
{
    uint64_t cpus = amount_min(shape->cpus, demand->partition->max_cpus_per_node);

    if (demand->memory_is_consumed && demand->memory == MEMORY_PER_CPU && !demand->default_memory)
        cpus = amount_min(cpus, shape->memory_mib / demand->mib);
    /* Whole cores' worth of tasks, so that no rounding hides in the ratio. */
    uint64_t sample = amount_times(demand->cpus_per_task, amount_max(shape->cpus_per_core, 1));
    return amount_times(cpus, sample) / shape_cpus_taken(shape, demand, sample);
}

static uint64_t ask_room(const struct tenancy_shape *shape, const struct demand *demand,
                         const struct tenancy_ask *ask)
{
    uint64_t room = shape_gres(shape, ask->name, ask->type);

    if (!ask_is_gpu(ask))
        return room;
    uint64_t cpus_each = amount_max(demand->cpus_per_gpu,
                                    amount_times(demand->tasks_per_gpu, demand->cpus_per_task));
    if (cpus_each)
        room = amount_min(room, cpu_room(shape, demand) / cpus_each);
    if (demand->memory_is_consumed && demand->memory == MEMORY_PER_GPU)
        room = amount_min(room, shape->memory_mib / demand->mib);
    return room;
}

/* How many of the job's tasks one node can run. */
static uint64_t task_room(const struct tenancy_shape *shape, const struct demand *demand)
{
    uint64_t cpus = cpu_room(shape, demand);
    uint64_t tasks = demand->overcommit ? TENANCY_HUGE : cpus / demand->cpus_per_task;

    if (cpus < demand_cpus_per_node(demand) || shape->sockets < demand->sockets_per_node)
        return 0;
    if (demand->tasks_per_node)
        tasks = amount_min(tasks, demand->tasks_per_node);
    if (demand->tasks_per_socket && !demand->overcommit)
        tasks = amount_min(tasks, amount_times(demand->tasks_per_socket, shape->sockets));
    EACH (ask, demand->asks) {
        uint64_t room = ask_room(shape, demand, ask);
        if (room < demand_ask_per_node(demand, ask))
            return 0;
        if (ask->per[TENANCY_PER_TASK])
            tasks = amount_min(tasks, room / ask->per[TENANCY_PER_TASK]);
    }
    return tasks;
}

enum need {
    NEED_NODES,
    NEED_TASKS,
    NEED_CPUS,
    NEED_GRES,
};

static uint64_t room_for(const struct tenancy_shape *shape, const struct demand *demand,
                         enum need need, const struct tenancy_ask *ask)
{
    uint64_t tasks = task_room(shape, demand);

    if (need == NEED_TASKS || !tasks)
        return tasks;
    if (need == NEED_GRES)
        return ask_room(shape, demand, ask);
    return need == NEED_CPUS ? cpu_room(shape, demand) : 1;
}

/* The fewest nodes, from `nodes` up, that have room for `wanted`; more than the demand's most if
 * none do. */
static uint64_t nodes_for(struct pool *pool, const struct demand *demand, uint64_t nodes,
                          enum need need, const struct tenancy_ask *ask, uint64_t wanted)
{
    uint64_t enough = demand->max_nodes + 1;

    EACH_OF (stock, pool->stocks, pool->count)
        stock->unit = room_for(stock->set->shape, demand, need, ask);
    while (nodes < enough) {
        uint64_t middle = nodes + (enough - nodes) / 2;
        if (pool_top(pool, middle) >= wanted)
            enough = middle;
        else
            nodes = middle + 1;
    }
    return nodes;
}

uint64_t pool_fewest_nodes(struct pool *pool, const struct demand *demand)
{
    uint64_t nodes = demand->min_nodes;

    if (!demand->partition)
        return amount_max(nodes, demand->tasks_per_node
                                     ? amount_boxes(demand->tasks, demand->tasks_per_node)
                                     : 0);
    if (pool->lacks_a_node)
        return TENANCY_UNLIMITED;

    uint64_t tasks = demand_tasks(demand, nodes);
    nodes = nodes_for(pool, demand, nodes, NEED_TASKS, NULL, tasks);
    nodes = nodes_for(pool, demand, nodes, NEED_CPUS, NULL, demand->min_cpus);
    EACH (ask, demand->asks) {
        nodes = nodes_for(pool, demand, nodes, NEED_GRES, ask, ask->per[TENANCY_PER_JOB]);
    }
    nodes = nodes_for(pool, demand, nodes, NEED_NODES, NULL, nodes);
    return nodes > amount_min(demand->max_nodes, demand->partition->max_nodes) ? TENANCY_UNLIMITED
                                                                               : nodes;
}
