/* Guarantees, the shares that they divide the lent nodes into, and Slurm's names for all this. */
#ifndef TENANCY_MODEL_LENDING_H
#define TENANCY_MODEL_LENDING_H

#include "model/facts.h"
#include "model/policy.h"

/* Beside each lent partition P, Slurm has P@SHARE for each share, and one to borrow in. Each has
 * the QOS CLUSTER@SHARE. A share goes by the name of its tenant, which never begins with a dash. */
#define TENANCY_COMMON "-common"
#define TENANCY_BORROW "-borrow"

enum {
    TENANCY_MAX_GUARANTEED = 32, /* kinds of resource, in all guarantees together */
};

/* What the guarantees directly below one, or at the top, take of a resource. */
struct tenancy_claims {
    uint64_t named;
    uint64_t unnamed; /* how many do not name it, and yet need some */
};

struct tenancy_guarantee {
    struct tenancy_amounts amounts;
    struct tenancy_claims *below; /* by the index in the lending's `resources` */
    struct tenancy_place place;
};

struct tenancy_guaranteed {
    struct tenancy_resource resource;
    const char *license; /* by which Slurm counts it */
    struct tenancy_claims at_top;
    struct tenancy_place place; /* where it is first named */
};

struct tenancy_lending {
    struct tenancy_names partitions;
    const char *cluster; /* NULL: the only one */
    struct tenancy_number protected_seconds, notice_seconds;
    struct tenancy_guaranteed resources[TENANCY_MAX_GUARANTEED];
    size_t resource_count;
    bool has_types;
    struct tenancy_place place;
};

/* The policy's, if it enforces some guarantee on that cluster. */
const struct tenancy_lending *tenancy_lending_on(const struct tenancy_policy *policy,
                                                 const char *cluster);

/* The nearest tenant with a guarantee, from this one upward. NULL stands for the common share, here
 * and below. */
const struct tenancy_tenant *tenancy_share_holder(const struct tenancy_tenant *tenant);

const char *tenancy_share_name(const struct tenancy_tenant *holder);

/* "the guarantee of tenant water", "the common share". */
struct tenancy_words tenancy_say_share(const struct tenancy_tenant *holder);

/* How much of a resource the share has: its guarantee, less those below it. CPUs or nodes that a
 * guarantee does not name are an equal part of what is left above it. */
uint64_t tenancy_share_amount(const struct tenancy_lending *lending,
                              const struct tenancy_pool *pool, const struct tenancy_tenant *holder,
                              size_t index);

uint64_t tenancy_pool_amount(const struct tenancy_pool *pool,
                             const struct tenancy_resource *resource);

/* Sums the nodes of the partitions that have `lends`. */
struct tenancy_pool tenancy_pool_gather(const struct tenancy_facts *facts,
                                        struct tenancy_arena *arena);

/* Is it the name of a share's QOS, or of the one for borrowers? */
bool tenancy_qos_is_share(const char *cluster, const char *qos);

#endif
