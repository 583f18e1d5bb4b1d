/* A request's size, with all that Slurm works out from it or adds to it in one partition. */
#ifndef TENANCY_ADMIT_SIZE_DEMAND_H
#define TENANCY_ADMIT_SIZE_DEMAND_H

#include "admit/size/gres.h"

enum demand_memory {
    MEMORY_UNKNOWN, /* not given, and there are no facts */
    MEMORY_PER_NODE,
    MEMORY_PER_CPU,
    MEMORY_PER_GPU,
    MEMORY_ALL,
};

/* A count that was not given is 0. */
struct demand {
    const struct tenancy_asks *asks;
    const struct tenancy_partition *partition; /* NULL: not known */
    enum tenancy_grain grain;
    bool whole_nodes;
    bool overcommit;
    bool packed; /* it fills one socket before it takes another */
    bool memory_is_consumed;

    uint64_t min_nodes;
    uint64_t max_nodes; /* the most that Slurm might give it, as it is written */
    bool node_range;    /* the job gave its own most */
    bool takes_most;    /* it gets as many nodes as are free, not as few as will do */

    uint64_t tasks;
    uint64_t tasks_per_node;
    uint64_t tasks_per_socket;
    uint64_t tasks_per_core;
    uint64_t tasks_per_gpu;
    uint64_t cpus_per_task; /* at least 1 */
    uint64_t cpus_per_gpu;
    uint64_t min_cpus;
    uint64_t min_cpus_per_node;
    uint64_t sockets_per_node; /* at least 1 */
    uint64_t cores_per_socket;
    uint64_t threads_per_core;

    enum demand_memory memory;
    uint64_t mib;
    bool default_memory;
    bool cpus_for_memory; /* MaxMemPerCPU has raised its CPUs */
};

/* As tenancy_asks_read(), with the GPUs that --ntasks-per-gpu implies. */
const char *demand_asks(struct tenancy_asks *asks, const struct tenancy_request *request,
                        struct tenancy_arena *arena);

/* `facts` and `partition` may be NULL. */
void demand_init(struct demand *demand, const struct tenancy_request *request,
                 const struct tenancy_asks *asks, const struct tenancy_facts *facts,
                 const struct tenancy_partition *partition);

static inline bool ask_is_gpu(const struct tenancy_ask *ask)
{
    return span_is((struct span){"gpu", 3}, ask->name);
}

/* On that many nodes; and for the first, on that many sockets of each. */
uint64_t demand_ask(const struct demand *demand, const struct tenancy_ask *ask, uint64_t nodes,
                    uint64_t sockets);
uint64_t demand_gpus(const struct demand *demand, uint64_t nodes, uint64_t sockets);
uint64_t demand_tasks(const struct demand *demand, uint64_t nodes);
uint64_t demand_cpus(const struct demand *demand, uint64_t nodes, uint64_t sockets);

/* The least that each of its nodes must have. */
uint64_t demand_ask_per_node(const struct demand *demand, const struct tenancy_ask *ask);
uint64_t demand_cpus_per_node(const struct demand *demand);

#endif
