#include "admit/size/demand.h"

/* Slurm reads a zero as "not given" in all the counts that come through here. */
static uint64_t given(uint64_t count)
{
    return count >= TENANCY_UNSET ? 0 : count;
}

const char *demand_asks(struct tenancy_asks *asks, const struct tenancy_request *request,
                        struct tenancy_arena *arena)
{
    const char *unreadable = tenancy_asks_read(asks, request, arena);
    uint64_t tasks_per_gpu = given(request->tasks_per_gpu);

    if (unreadable || !tasks_per_gpu)
        return unreadable;
    for (size_t i = 0; i < asks->count; i++)
        if (ask_is_gpu(&asks->items[i]))
            return NULL;

    struct tenancy_ask *ask =
        tenancy_asks_add(asks, (struct span){"gpu", 3}, (struct span){"", 0}, arena);
    if (!ask)
        return "gpu";
    /* With no count of tasks, Slurm takes one GPU's tasks for each node. */
    ask->per[TENANCY_PER_JOB] = given(request->tasks) ? amount_boxes(request->tasks, tasks_per_gpu)
                                                      : amount_max(given(request->min_nodes), 1);
    return NULL;
}

static uint64_t tasks_on(const struct demand *demand, uint64_t nodes)
{
    return demand->tasks ? demand->tasks
                         : amount_times(nodes, amount_max(demand->tasks_per_node, 1));
}

uint64_t demand_ask(const struct demand *demand, const struct tenancy_ask *ask, uint64_t nodes,
                    uint64_t sockets)
{
    const uint64_t *per = ask->per;
    uint64_t on_nodes = amount_times(nodes, per[TENANCY_PER_NODE]);

    /* A count per node overrides one per socket. */
    if (!on_nodes)
        on_nodes = amount_times(amount_times(nodes, sockets), per[TENANCY_PER_SOCKET]);
    uint64_t for_tasks = amount_times(tasks_on(demand, nodes), per[TENANCY_PER_TASK]);
    return amount_max(amount_max(per[TENANCY_PER_JOB], on_nodes), for_tasks);
}

uint64_t demand_gpus(const struct demand *demand, uint64_t nodes, uint64_t sockets)
{
    uint64_t gpus = 0;

    EACH (ask, demand->asks)
        if (ask_is_gpu(ask))
            gpus = amount_plus(gpus, demand_ask(demand, ask, nodes, sockets));
    return gpus;
}

uint64_t demand_tasks(const struct demand *demand, uint64_t nodes)
{
    uint64_t tasks = amount_max(tasks_on(demand, nodes), nodes);

    if (!demand->tasks_per_gpu)
        return tasks;
    uint64_t gpus = demand_gpus(demand, nodes, demand->sockets_per_node);
    return amount_max(tasks, amount_times(gpus, demand->tasks_per_gpu));
}

uint64_t demand_ask_per_node(const struct demand *demand, const struct tenancy_ask *ask)
{
    const uint64_t *per = ask->per;
    uint64_t on_sockets = amount_times(per[TENANCY_PER_SOCKET], demand->sockets_per_node);

    return amount_max(amount_max(per[TENANCY_PER_NODE], on_sockets),
                      amount_max(per[TENANCY_PER_TASK], 1));
}

static uint64_t demand_gpus_per_node(const struct demand *demand)
{
    uint64_t gpus = 0;

    EACH (ask, demand->asks)
        if (ask_is_gpu(ask))
            gpus = amount_plus(gpus, demand_ask_per_node(demand, ask));
    return gpus;
}

uint64_t demand_cpus_per_node(const struct demand *demand)
{
    uint64_t tasks = demand->overcommit ? 1 : amount_max(demand->tasks_per_node, 1);
    uint64_t cpus =
        amount_max(amount_times(tasks, demand->cpus_per_task), demand->min_cpus_per_node);

    if (!demand->cpus_per_gpu)
        return cpus;
    return amount_max(cpus, amount_times(demand_gpus_per_node(demand), demand->cpus_per_gpu));
}

uint64_t demand_cpus(const struct demand *demand, uint64_t nodes, uint64_t sockets)
{
    uint64_t tasks = demand->overcommit ? nodes : demand_tasks(demand, nodes);
    uint64_t cpus = amount_max(amount_times(tasks, demand->cpus_per_task), demand->min_cpus);

    cpus = amount_max(cpus, amount_times(nodes, demand_cpus_per_node(demand)));
    if (!demand->cpus_per_gpu)
        return cpus;
    uint64_t gpus = amount_max(demand_gpus(demand, nodes, sockets), 1);
    return amount_max(cpus, amount_times(gpus, demand->cpus_per_gpu));
}

/* Two counts of one GRES imply the tasks, and so do the GPUs and their CPUs. */
static void imply_tasks(struct demand *demand)
{
    EACH (ask, demand->asks) {
        const uint64_t *per = ask->per;
        if (!per[TENANCY_PER_TASK])
            continue;
        if (!demand->tasks)
            demand->tasks = amount_boxes(per[TENANCY_PER_JOB], per[TENANCY_PER_TASK]);
        if (!demand->tasks_per_node)
            demand->tasks_per_node = amount_boxes(per[TENANCY_PER_NODE], per[TENANCY_PER_TASK]);
        if (ask_is_gpu(ask))
            demand->cpus_per_task = amount_max(
                demand->cpus_per_task, amount_times(demand->cpus_per_gpu, per[TENANCY_PER_TASK]));
    }
}

static void set_memory(struct demand *demand, enum demand_memory memory, uint64_t mib)
{
    demand->memory = mib ? memory : MEMORY_ALL;
    demand->mib = mib;
}

static void choose_memory(struct demand *demand, const struct tenancy_request *request, bool gpus)
{
    const struct tenancy_partition *partition = demand->partition;

    if (request->mib_per_node != TENANCY_UNSET)
        set_memory(demand, MEMORY_PER_NODE, request->mib_per_node);
    else if (request->mib_per_cpu != TENANCY_UNSET)
        set_memory(demand, MEMORY_PER_CPU, request->mib_per_cpu);
    else if (given(request->mib_per_gpu))
        set_memory(demand, MEMORY_PER_GPU, request->mib_per_gpu);
    else if (partition) {
        demand->default_memory = true;
        if (gpus && partition->default_mib_per_gpu)
            set_memory(demand, MEMORY_PER_GPU, partition->default_mib_per_gpu);
        else
            set_memory(demand, partition->default_memory.per_cpu ? MEMORY_PER_CPU : MEMORY_PER_NODE,
                       partition->default_memory.mib);
    }
}

/* Under MaxMemPerCPU, Slurm gives a job more CPUs rather than less memory. */
static void add_cpus_for_memory(struct demand *demand, uint64_t most_per_cpu)
{
    if (demand->memory == MEMORY_PER_CPU && demand->mib > most_per_cpu) {
        uint64_t ratio = amount_boxes(demand->mib, most_per_cpu);
        demand->cpus_per_task = amount_times(demand->cpus_per_task, ratio);
        demand->mib = amount_boxes(demand->mib, ratio);
        demand->cpus_for_memory = true;
        return;
    }

    uint64_t mib = demand->memory == MEMORY_PER_NODE ? demand->mib : 0;
    for (size_t i = 0; demand->memory == MEMORY_ALL && i < demand->partition->set_count; i++)
        mib = amount_max(mib, demand->partition->sets[i].shape->memory_mib);
    uint64_t cpus = amount_boxes(mib, most_per_cpu);
    if (cpus <= amount_max(demand->min_cpus_per_node, 1))
        return;
    demand->min_cpus_per_node = cpus;
    demand->cpus_for_memory = true;

    uint64_t per_task = 1;
    if (demand->tasks_per_node)
        per_task = amount_boxes(cpus, demand->tasks_per_node);
    else if (demand->tasks)
        per_task = amount_boxes(amount_times(cpus, demand->min_nodes), demand->tasks);
    demand->cpus_per_task = amount_max(demand->cpus_per_task, per_task);
}

/* The most nodes that Slurm could need for it, were only scraps of each free. */
static uint64_t nodes_if_scattered(const struct demand *demand)
{
    uint64_t cpus = demand_cpus(demand, demand->min_nodes, demand->sockets_per_node);
    uint64_t nodes = amount_boxes(cpus, demand_cpus_per_node(demand));

    nodes = amount_max(nodes, amount_boxes(demand->tasks, amount_max(demand->tasks_per_node, 1)));
    EACH (ask, demand->asks) {
        nodes = amount_max(
            nodes, amount_boxes(ask->per[TENANCY_PER_JOB], demand_ask_per_node(demand, ask)));
    }
    return amount_max(nodes, demand->min_nodes);
}

static void choose_nodes(struct demand *demand, const struct tenancy_request *request)
{
    uint64_t most = demand->node_range ? request->max_nodes : TENANCY_HUGE;

    demand->takes_most = demand->node_range ? !request->use_min_nodes : request->spread;
    if (!demand->takes_most || !demand->node_range)
        most = amount_min(most, nodes_if_scattered(demand));

    EACH (ask, demand->asks) {
        const uint64_t *per = ask->per;
        if (!per[TENANCY_PER_JOB])
            continue;
        /* Each node gives at least one, and both counts together fix the nodes. */
        uint64_t nodes = amount_boxes(per[TENANCY_PER_JOB], amount_max(per[TENANCY_PER_NODE], 1));
        most = amount_min(most, nodes);
        if (per[TENANCY_PER_NODE])
            demand->min_nodes = amount_max(demand->min_nodes, nodes);
    }
    /* Yet Slurm gives the tasks all the nodes that they need, some of them with no GRES. */
    if (!demand->node_range && demand->tasks_per_node)
        most = amount_max(most, amount_boxes(demand->tasks, demand->tasks_per_node));
    demand->max_nodes = amount_max(most, demand->min_nodes);
}

void demand_init(struct demand *demand, const struct tenancy_request *request,
                 const struct tenancy_asks *asks, const struct tenancy_facts *facts,
                 const struct tenancy_partition *partition)
{
    *demand = (struct demand){
        .asks = asks,
        .partition = partition,
        .grain = partition ? partition->grain : TENANCY_BY_CPU,
        .memory_is_consumed = partition && partition->memory_is_consumed,
        .overcommit = request->overcommit,
        .packed = request->layout == TENANCY_LAYOUT_PACKED,
        .min_nodes = amount_max(given(request->min_nodes), 1),
        .node_range = given(request->max_nodes) > 0,
        .tasks = given(request->tasks),
        .tasks_per_node = given(request->tasks_per_node),
        .tasks_per_socket = given(request->tasks_per_socket),
        .tasks_per_core = given(request->tasks_per_core),
        .tasks_per_gpu = given(request->tasks_per_gpu),
        .cpus_per_task = amount_max(given(request->cpus_per_task), asks->cpus_per_task),
        .cpus_per_gpu = given(request->cpus_per_gpu),
        .min_cpus = given(request->min_cpus),
        .min_cpus_per_node = given(request->min_cpus_per_node),
        .sockets_per_node = amount_max(given(request->sockets_per_node), 1),
        .cores_per_socket = given(request->cores_per_socket),
        .threads_per_core = given(request->threads_per_core),
    };
    demand->whole_nodes = request->sharing == TENANCY_SHARING_EXCLUSIVE || request->core_spec ||
                          demand->grain == TENANCY_BY_NODE || (partition && partition->exclusive);
    if (!demand->tasks_per_core && facts && facts->one_task_per_core)
        demand->tasks_per_core = 1;

    bool gpus = demand_gpus_per_node(demand) > 0;
    if (partition) {
        demand->min_nodes = amount_max(demand->min_nodes, partition->min_nodes);
        if (gpus && !demand->cpus_per_gpu && !demand->cpus_per_task)
            demand->cpus_per_gpu = partition->default_cpus_per_gpu;
    }
    demand->cpus_per_task = amount_max(demand->cpus_per_task, 1);
    imply_tasks(demand);
    choose_memory(demand, request, gpus);
    if (partition && partition->max_memory.per_cpu && partition->max_memory.mib)
        add_cpus_for_memory(demand, partition->max_memory.mib);
    choose_nodes(demand, request);
}
