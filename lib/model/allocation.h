/* Allocations and clusters, as a policy has them. */
#ifndef TENANCY_MODEL_ALLOCATION_H
#define TENANCY_MODEL_ALLOCATION_H

#include "model/policy.h"

enum tenancy_allocation_kind {
    TENANCY_COOP,
    TENANCY_GRANT,
    TENANCY_CONDO,
    TENANCY_NO_ALLOCATION,
};

enum {
    TENANCY_SU_SECONDS = 3600, /* books are kept in seconds of Slurm's billing unit */
};
#define TENANCY_MAX_SU 1000000000000
#define TENANCY_HIGH_SUFFIX "-hi"

struct tenancy_date {
    int year, month, day;
    struct tenancy_place place;
};

struct tenancy_term {
    int months, days;
    struct tenancy_place place;
};

/* An entry of `allocation_types`. */
struct tenancy_allocation_type {
    struct tenancy_names partitions; /* unset: all */
    struct tenancy_names qos;        /* unset: all */
    struct tenancy_term lasts;
    struct tenancy_high_priority {
        struct tenancy_names partitions; /* unset: the type's */
        struct tenancy_number boost;
    } high_priority;
};

struct tenancy_allocation_types {
    struct tenancy_allocation_type of[TENANCY_NO_ALLOCATION];
};

/* A project has one if it has any of these keys. A coop's two accounts share theirs. */
struct tenancy_allocation {
    enum tenancy_allocation_kind kind;
    struct tenancy_place place;
    struct tenancy_number su_per_quarter;
    struct tenancy_number su;
    struct tenancy_date starts;
    struct tenancy_term lasts; /* of a grant: its own, else its type's, else a year */
    const char *cluster;       /* NULL: all of the tenant's */
    struct tenancy_place cluster_place;
    const struct tenancy_allocation_type *type; /* never NULL in a loaded policy */
    const struct tenancy_account *project;
    /* A coop's NAME-hi. It is in the policy's `accounts`, but not among the tenant's `projects`. */
    const struct tenancy_account *high;
};

struct tenancy_cluster {
    const char *name; /* in lower case */
    const char *title;
    const char *region;
    const char *zone;
    const char *owner; /* the one tenant that may use it; NULL: it is shared */
    struct tenancy_place place;
};

/* "coop", "grant", "condo", and then NULL. */
extern const char *const tenancy_allocation_kinds[];

/* Is it a coop's or a grant's? */
bool tenancy_account_metered(const struct tenancy_account *account);
bool tenancy_account_is_high(const struct tenancy_account *account);

/* A project's tenant, or a tenant's parent if the policy has it; else NULL. */
const struct tenancy_account *tenancy_account_above(const struct tenancy_policy *policy,
                                                    const struct tenancy_account *account);

const struct tenancy_cluster *tenancy_cluster_find(const struct tenancy_policy *policy,
                                                   const char *name);

/* Does the account exist on this cluster? Always, if the policy lists no clusters or `cluster` is
 * NULL. A NULL account stands for outsiders. */
bool tenancy_account_on_cluster(const struct tenancy_policy *policy,
                                const struct tenancy_account *account, const char *cluster);

/* What the account's type allows. NULL: all. */
const struct tenancy_names *tenancy_allocation_partitions(const struct tenancy_account *account);
const struct tenancy_names *tenancy_allocation_qos(const struct tenancy_account *account);

/* Levels of priority to add, past max_priority: 0 but for a NAME-hi. */
uint64_t tenancy_allocation_boost(const struct tenancy_account *account);

#endif
