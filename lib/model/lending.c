#include "model/lending.h"

#include "base/text.h"
#include "model/resources.h"

#include <stdio.h>
#include <strings.h>

const struct tenancy_lending *tenancy_lending_on(const struct tenancy_policy *policy,
                                                 const char *cluster)
{
    const struct tenancy_lending *lending = policy->lending;

    return lending && lending->resource_count && !policy->warn_only &&
                   (!lending->cluster || same_text(lending->cluster, cluster))
               ? lending
               : NULL;
}

const struct tenancy_tenant *tenancy_share_holder(const struct tenancy_tenant *tenant)
{
    while (tenant && !tenant->guarantee)
        tenant = tenant->department;
    return tenant;
}

const char *tenancy_share_name(const struct tenancy_tenant *holder)
{
    return holder ? holder->account.name : TENANCY_COMMON;
}

struct tenancy_words tenancy_say_share(const struct tenancy_tenant *holder)
{
    struct tenancy_words words = {"the common share"};

    if (holder)
        snprintf(words.text, sizeof(words.text), "the guarantee of tenant %s",
                 holder->account.name);
    return words;
}

/* A share, and the part of each below it that does not name the resource. */
struct division {
    uint64_t own, each;
};

static struct division divide(const struct tenancy_lending *lending,
                              const struct tenancy_pool *pool, const struct tenancy_tenant *holder,
                              size_t index)
{
    const struct tenancy_guaranteed *guaranteed = &lending->resources[index];
    const struct tenancy_claims *claims =
        holder ? &holder->guarantee->below[index] : &guaranteed->at_top;
    const struct tenancy_amount *named =
        holder ? tenancy_amounts_find(&holder->guarantee->amounts, &guaranteed->resource) : NULL;
    uint64_t whole = named ? named->value : 0;

    if (!holder)
        whole = tenancy_pool_amount(pool, &guaranteed->resource);
    else if (!named && guaranteed->resource.kind != TENANCY_GRES)
        whole = divide(lending, pool, tenancy_share_holder(holder->department), index).each;

    uint64_t left = whole - amount_min(whole, claims->named), each = left / (claims->unnamed + 1);
    return (struct division){left - each * claims->unnamed, each};
}

uint64_t tenancy_share_amount(const struct tenancy_lending *lending,
                              const struct tenancy_pool *pool, const struct tenancy_tenant *holder,
                              size_t index)
{
    return divide(lending, pool, holder, index).own;
}

uint64_t tenancy_pool_amount(const struct tenancy_pool *pool,
                             const struct tenancy_resource *resource)
{
    if (resource->kind == TENANCY_GRES)
        return shape_gres(&pool->total, resource->gres, resource->type);
    return resource->kind == TENANCY_CPUS ? pool->total.cpus : pool->nodes;
}

/* `gpus` has room for each type. */
static void add_node(struct tenancy_pool *pool, struct tenancy_node_gres *gpus,
                     const struct tenancy_shape *shape)
{
    pool->nodes++;
    pool->total.cpus = amount_plus(pool->total.cpus, shape->cpus);
    EACH_OF (gres, shape->gres, shape->gres_count) {
        size_t at = 0;
        if (strcmp(gres->name, "gpu") != 0)
            continue;
        while (at < pool->total.gres_count && !same_text(gpus[at].type, gres->type))
            at++;
        pool->total.gres_count += at == pool->total.gres_count;
        gpus[at] = (struct tenancy_node_gres){gres->name, gres->type,
                                              .count = amount_plus(gpus[at].count, gres->count)};
    }
}

struct tenancy_pool tenancy_pool_gather(const struct tenancy_facts *facts,
                                        struct tenancy_arena *arena)
{
    bool *has = tenancy_arena_alloc(arena, facts->node_count + 1, sizeof(*has));
    size_t most = 1;

    EACH_OF (partition, facts->partitions, has ? facts->partition_count : 0)
        EACH_OF (set, partition->sets, partition->lends ? partition->set_count : 0)
            for (size_t i = 0; i < set->count; i++)
                has[set->nodes[i] - facts->nodes] = true;
    for (size_t i = 0; has && i < facts->node_count; i++)
        most += has[i] ? facts->nodes[i].shape->gres_count : 0;

    struct tenancy_node_gres *gpus = has ? tenancy_arena_alloc(arena, most, sizeof(*gpus)) : NULL;
    struct tenancy_pool pool = {.total.gres = gpus, .has = has};
    for (size_t i = 0; gpus && i < facts->node_count; i++)
        if (has[i])
            add_node(&pool, gpus, facts->nodes[i].shape);
    return pool;
}

bool tenancy_qos_is_share(const char *cluster, const char *qos)
{
    size_t length = strlen(cluster);

    return qos && strncasecmp(qos, cluster, length) == 0 && qos[length] == '@';
}
