/* The nodes of a partition that a job could be given. */
#ifndef TENANCY_ADMIT_SIZE_POOL_H
#define TENANCY_ADMIT_SIZE_POOL_H

#include "admit/size/demand.h"
#include "model/request.h"

/* What the job's --nodelist, --exclude and --constraint say of each node of the cluster. */
struct marks {
    const struct tenancy_facts *facts;
    unsigned char *of_node; /* NULL: they say nothing */
    uint64_t listed;
};

struct stock {
    const struct tenancy_node_set *set;
    uint64_t nodes;    /* that the job could get */
    uint64_t required; /* of those, the ones it must get */
    uint64_t unit;     /* room for the functions below to work in */
};

struct pool {
    struct stock *stocks;
    size_t count;      /* 0: the nodes are not known */
    bool lacks_a_node; /* that the job requires */
};

void marks_init(struct marks *marks, const struct tenancy_facts *facts,
                const struct tenancy_request *request, struct tenancy_arena *arena);

/* Also bars the nodes that are not in the host list `only`, and those in `excluded`, or NULL. */
void marks_confine(struct marks *marks, const char *only, const char *excluded,
                   struct tenancy_arena *arena);

/* Raises the demand's nodes to those that it lists. */
void pool_init(struct pool *pool, struct demand *demand, const struct marks *marks,
               struct tenancy_arena *arena);

/* Takes out the nodes of one stock. */
void pool_drop(struct pool *pool, struct stock *stock);

/* The fewest nodes that can hold the job, or TENANCY_UNLIMITED if it fits nowhere. */
uint64_t pool_fewest_nodes(struct pool *pool, const struct demand *demand);

/* The most that `nodes` nodes have together, each having its stock's `unit`. */
uint64_t pool_top(const struct pool *pool, uint64_t nodes);

/* How many of a node's CPUs, as Slurm counts them, `cpus` of the job's take up. */
uint64_t shape_cpus_taken(const struct tenancy_shape *shape, const struct demand *demand,
                          uint64_t cpus);

/* constraint.c: --constraint, as far as it tells which nodes a job can get. */

/* False only if no node with these features can be part of the job. */
bool constraint_allows(const char *constraint, const char *features);

/* Likewise for a job. Where Slurm can meet its --prefer, that takes the constraint's place. */
bool constraints_allow(const struct tenancy_request *job, const char *features);

/* Is `term` joined to the rest with &, and no | after it, so that every node must meet it? */
bool constraint_has_term(const char *constraint, const char *term);

/* grain.c: Slurm gives out whole cores or whole sockets, so a job may hold more CPUs than it needs.
 */

/* The most CPUs that a job could hold which needs `cpus` on at most `nodes` of the pool's nodes. */
uint64_t grain_cpus(const struct pool *pool, const struct demand *demand, uint64_t cpus,
                    uint64_t nodes);

/* Does it ask for a GRES that such a node has on certain sockets? */
bool grain_gres_is_tied(const struct tenancy_shape *shape, const struct demand *demand);

/* Where it knows how many tasks a node gets, Slurm picks the cores of a job with GRES evenly from
 * all sockets, before any distribution has its say. */
bool grain_spreads_for_gres(const struct demand *demand);

#endif
