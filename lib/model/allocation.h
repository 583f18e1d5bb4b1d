/* Allocations and clusters, as a policy has them. */
#ifndef TENANCY_MODEL_ALLOCATION_H
#define TENANCY_MODEL_ALLOCATION_H

#include "model/policy.h"

/* METERED(id, name, what follows the unit in the key of its amount, months after which that renews,
 * traits, text), and FREE(id, name, traits, text). With 0 months there is one amount, for a term.
 */
/* clang-format off */
#define ALLOCATION_KINDS(METERED, FREE) \
    METERED(COOP, "coop", "_per_quarter", 3, HAS_HIGH_PRIORITY, \
        "An amount for each quarter, a third a month of it at high priority.") \
    METERED(GRANT, "grant", "", 0, HAS_TERM, "One amount, which expires.") \
    FREE(CONDO, "condo", HAS_OWN_NODES, "Unmetered, on a limited number of nodes.")
/* clang-format on */

#define ALLOCATION_ID(id, ...) TENANCY_##id,
enum tenancy_allocation_kind {
    ALLOCATION_KINDS(ALLOCATION_ID, ALLOCATION_ID) TENANCY_NO_ALLOCATION
};

enum tenancy_allocation_trait {
    HAS_HIGH_PRIORITY = 1, /* a second account, NAME-hi */
    HAS_TERM = 2,          /* `starts` and `lasts` */
    HAS_OWN_NODES = 4,     /* it ought to have a quota of nodes */
};

struct tenancy_allocation_rules {
    const char *key_ending; /* NULL: it is not metered */
    int months;
    unsigned traits;
};

extern const struct tenancy_allocation_rules tenancy_allocation_rules[TENANCY_NO_ALLOCATION + 1];

/* What a budget is counted in: hours of one of Slurm's resources. */
enum tenancy_unit {
    TENANCY_SU,
    TENANCY_GPU_HOURS,
    TENANCY_UNITS,
};

struct tenancy_unit_names {
    const char *key;  /* in the policy, the books and JSON */
    const char *word; /* after an amount */
    const char *tres;
};

extern const struct tenancy_unit_names tenancy_units[TENANCY_UNITS];

/* By its key. With NULL, or another, it is SU. */
enum tenancy_unit tenancy_unit_named(const char *key);

enum {
    TENANCY_SU_SECONDS = 3600, /* books are kept in seconds of a unit's resource */
    TENANCY_MAX_WARNINGS = 8,
};
#define TENANCY_MAX_SU 1000000000000
#define TENANCY_HIGH_SUFFIX "-hi"

/* An amount as it is written, in whole hours. */
struct tenancy_hours {
    struct tenancy_number number;
    enum tenancy_unit unit;
    const char *key;
};

struct tenancy_warnings {
    uint16_t at[TENANCY_MAX_WARNINGS]; /* hundredths of a percent that is used */
    size_t count;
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
    struct tenancy_hours amounts[TENANCY_NO_ALLOCATION]; /* by the kind whose key gave it */
    struct tenancy_hours per_member;
    struct tenancy_number carry_over; /* hundredths of a percent */
    struct tenancy_warnings warn_at;
    struct tenancy_number borrows_when_spent;
    struct tenancy_number starts; /* days since 1970 */
    struct tenancy_term lasts;    /* of a grant: its own, else its type's, else a year */
    const char *cluster;          /* NULL: all of the tenant's */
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

/* Their names, and then NULL. */
extern const char *const tenancy_allocation_kinds[];

bool tenancy_account_metered(const struct tenancy_account *account);
/* Of one that is metered. */
enum tenancy_unit tenancy_account_unit(const struct tenancy_account *account);
/* Has it, or each of its members, a budget in that unit? */
bool tenancy_account_spends(const struct tenancy_account *account, enum tenancy_unit unit);
bool tenancy_account_is_high(const struct tenancy_account *account);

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
