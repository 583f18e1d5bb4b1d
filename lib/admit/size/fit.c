#include "admit/size/fit.h"

#include "admit/size/pool.h"

bool tenancy_request_uses(const struct tenancy_request *request, const struct tenancy_facts *facts,
                          const char *partition)
{
    return list_has(request->partition ? request->partition : facts->default_partition,
                    span_of(partition));
}

static bool is_over_size(const struct tenancy_request *request, const struct demand *demand)
{
    const struct tenancy_partition *partition = demand->partition;
    uint64_t nodes = 0;
    uint64_t cpus = 0;

    EACH_OF (set, partition->sets, partition->set_count) {
        uint64_t each = amount_min(set->shape->cpus, partition->max_cpus_per_node);
        nodes += set->count;
        cpus = amount_plus(cpus, amount_times(set->count, each));
    }
    uint64_t fewest = amount_or(request->min_nodes, partition->min_nodes);
    if (fewest < partition->min_nodes ||
        amount_or(request->max_nodes, fewest) > partition->max_nodes)
        return true;
    uint64_t wanted = request->overcommit ? 0 : amount_max(demand->min_cpus, demand->tasks);
    return !partition->hidden_nodes && (fewest > nodes || wanted > cpus);
}

static bool has_a_node(const struct pool *pool)
{
    EACH_OF (stock, pool->stocks, pool->count)
        if (stock->nodes)
            return !pool->lacks_a_node;
    return false;
}

/* Before 24.11, Slurm looks at the nodes of a job's only partition just if its limits hold. */
static enum tenancy_fit fit_in(const struct tenancy_request *request, struct demand *demand,
                               const struct marks *marks, unsigned release,
                               struct tenancy_arena *arena)
{
    const struct tenancy_partition *partition = demand->partition;
    bool is_only = !request->partition || !strchr(request->partition, ',');
    bool limits_first = release < 2411 && is_only;
    bool over_size = is_over_size(request, demand);
    uint64_t minutes = amount_or(request->min_minutes, amount_or(request->minutes, 0));
    bool over_time = minutes > partition->max_minutes;
    struct pool pool;

    pool_init(&pool, demand, marks, arena);
    uint64_t nodes = partition->hidden_nodes ? demand->min_nodes : pool_fewest_nodes(&pool, demand);
    /* MaxNodes comes before the count of nodes that would do. */
    if (amount_or(request->min_nodes, 0) > partition->max_nodes && has_a_node(&pool) && is_only)
        return TENANCY_OVER_PARTITION_SIZE;
    /* From 25.11 it does not look at the nodes of a partition that is too small. */
    if (over_size && release >= 2511)
        return TENANCY_OVER_PARTITION_SIZE;
    if (nodes == TENANCY_UNLIMITED && !(limits_first && (over_size || over_time)))
        return TENANCY_FITS_NO_NODES;
    if (over_size || over_time)
        return over_size ? TENANCY_OVER_PARTITION_SIZE : TENANCY_OVER_PARTITION_TIME;
    return marks->listed && nodes > marks->listed ? TENANCY_NEEDS_UNLISTED_NODES : TENANCY_MAY_FIT;
}

enum tenancy_fit tenancy_request_fit(const struct tenancy_request *request,
                                     const struct tenancy_facts *facts, unsigned release,
                                     struct tenancy_arena *arena)
{
    enum tenancy_fit best = TENANCY_FITS_NO_NODES;
    struct tenancy_asks asks;
    struct marks marks;

    if (demand_asks(&asks, request, arena))
        return TENANCY_MAY_FIT;
    marks_init(&marks, facts, request, arena);
    EACH_OF (partition, facts->partitions, facts->partition_count) {
        struct demand demand;
        if (!tenancy_request_uses(request, facts, partition->name))
            continue;
        demand_init(&demand, request, &asks, facts, partition);
        enum tenancy_fit fit = fit_in(request, &demand, &marks, release, arena);
        best = fit > best ? fit : best;
    }
    return best;
}
