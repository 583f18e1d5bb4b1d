/* A loaded policy. It lives in one arena and never changes, so many threads may read it. */
#ifndef TENANCY_MODEL_POLICY_H
#define TENANCY_MODEL_POLICY_H

#include "base/amount.h"
#include "base/arena.h"
#include "base/map.h"
#include "base/notes.h"
#include "model/limit_keys.h"

struct tenancy_number {
    uint64_t value; /* may be TENANCY_UNLIMITED */
    struct tenancy_place place;
};

/* A written list. An empty one is set, and allows nothing. */
struct tenancy_names {
    const char **items;
    size_t count;
    struct tenancy_place place;
};

enum tenancy_resource_kind {
    TENANCY_CPUS,
    TENANCY_MEMORY_MIB,
    TENANCY_NODES,
    TENANCY_GRES,
    TENANCY_RUNNING_JOBS, /* quota and per_user only */
    TENANCY_QUEUED_JOBS,  /* quota and per_user only */
    TENANCY_MEMBERS,      /* quota only */
};

/* `gpus` and `gres/gpu` are both {TENANCY_GRES, "gpu", NULL}; `gpus:a100` has a type. */
struct tenancy_resource {
    enum tenancy_resource_kind kind;
    const char *gres;
    const char *type;
};

struct tenancy_amount {
    struct tenancy_resource resource;
    uint64_t value; /* may be TENANCY_UNLIMITED */
    struct tenancy_place place;
};

enum {
    TENANCY_MAX_AMOUNTS = 256, /* in one map; admission compares each with each */
};

struct tenancy_amounts {
    struct tenancy_amount *items;
    size_t count;
};

enum tenancy_kind {
    TENANCY_BATCH = 1,
    TENANCY_INTERACTIVE = 2,
};

/* An entry of `recycle`. A condition that is left out is 0. */
struct tenancy_recycle_entry {
    struct tenancy_number running_seconds;
    struct tenancy_number idle_seconds;
    struct tenancy_number below[3]; /* by enum tenancy_measure, in hundredths of a percent */
    struct tenancy_number kinds;    /* always has a value */
    struct tenancy_place place;
};

struct tenancy_recycling {
    const struct tenancy_recycling *next; /* among all of the policy's */
    size_t count;
    struct tenancy_recycle_entry entries[];
};

/* One key of a `limits` block. */
struct tenancy_setting {
    union {
        struct tenancy_number number;
        struct tenancy_names names;
        struct tenancy_amounts amounts;
        const struct tenancy_recycling *recycling;
    };
    enum tenancy_limit id;
    const struct tenancy_setting *next;
};

/* A `limits` block as written; limits.h lays several over each other. */
struct tenancy_limits {
    const struct tenancy_setting *first; /* NULL: it sets nothing */
};

struct tenancy_spec {
    const char *name;
    const char *description;
    struct tenancy_amounts resources; /* on each node; `nodes` is 1 if left out */
    struct tenancy_number kinds;
    bool enabled;
    struct tenancy_place place;
};

/* An entry of `qos`. */
struct tenancy_qos {
    const char *name;                /* in lower case */
    struct tenancy_limits limits;    /* max_time and per_job alone */
    struct tenancy_amounts per_user; /* under this QOS, in all accounts */
    struct tenancy_names preempts;
    const struct tenancy_slurm_setting *slurm; /* with `priority` and `usage_factor` */
    bool outside_quota;
    bool preemptible;
    struct tenancy_place place;
};

struct tenancy_role {
    const char *name;
    const struct tenancy_terms *terms; /* of a tenant's own roles: see terms.h */
    struct tenancy_limits limits;
    struct tenancy_place place;
};

struct tenancy_roles {
    struct tenancy_role *items;
    size_t count;
    struct tenancy_place place;
};

struct tenancy_member {
    const char *name; /* of a user, or of a group without its @ */
    const struct tenancy_tenant *tenant;
    const struct tenancy_role *role; /* never NULL */
    struct tenancy_limits limits;
    const char *email;
    const struct tenancy_member *next; /* the same name's entry in the next tenant that has one */
    struct tenancy_place place;
    bool is_group;
    bool service_account;
};

/* An entry of a tenant's `partitions`. */
struct tenancy_access {
    const char *partition;
    struct tenancy_limits limits;
    struct tenancy_roles roles; /* unset: every role */
    struct tenancy_place place;
};

/* A Slurm account that the policy names: a tenant's own, or one of its projects. */
struct tenancy_account {
    const char *name; /* in lower case */
    const char *title;
    const struct tenancy_tenant *tenant;
    struct tenancy_amounts quota;
    struct tenancy_number fairshare;
    const struct tenancy_slurm_setting *slurm; /* see slurm_settings.h */
    struct tenancy_names members; /* of a project: users and @groups; unset: the tenant's */
    bool is_default;              /* of a project */
    bool retired;                 /* also with its tenant. It is open to nobody */
    struct tenancy_allocation *allocation; /* see allocation.h; NULL: none */
    struct tenancy_place place;
};

struct tenancy_tenant {
    struct tenancy_account account;
    const char *id;                            /* a UUID */
    const char *group;                         /* NULL if left out */
    const char *parent;                        /* NULL if left out */
    const struct tenancy_tenant *department;   /* its parent, if that is a tenant */
    const struct tenancy_tenant *suspended_by; /* the nearest, itself included; NULL: none */
    uint32_t depth;                            /* 1 with no department */
    bool is_department;
    bool suspended;                           /* as written here */
    struct tenancy_number admins_read_output; /* 0 or 1; unset: as the policy has it */
    struct tenancy_names clusters;            /* unset: see tenancy_account_on_cluster() */
    struct tenancy_limits limits;
    struct tenancy_guarantee *guarantee; /* see lending.h; NULL: none */
    struct tenancy_limits handed_down; /* of a department: its limits over those that it inherits */
    struct tenancy_roles roles;        /* always with `member` and `admin` */
    const struct tenancy_role *guest;
    struct tenancy_member *members; /* in the order written */
    size_t member_count;
    struct tenancy_access *partitions; /* its own, else its department's */
    size_t partition_count;
    struct tenancy_place partitions_place; /* unset: every partition */
    struct tenancy_account *projects;
    size_t project_count;
    const struct tenancy_volumes *volumes; /* see volume.h; NULL: none */
    const struct tenancy_rules *rules;     /* see rule.h; NULL: none */
    const struct tenancy_prices *prices;   /* see prices.h; NULL: none of its own */
};

enum {
    TENANCY_MAX_LEVELS = 1000, /* levels of tenants */
};

/* A tenant, which may be NULL, and then each department above it. */
#define EACH_LEVEL(level, tenant)                                                                  \
    for (const struct tenancy_tenant *(level) = (tenant); level; (level) = (level)->department)

/* Is it `top`, or below it? Either may be NULL, and then it is not. */
static inline bool tenancy_tenant_within(const struct tenancy_tenant *tenant,
                                         const struct tenancy_tenant *top)
{
    while (tenant && tenant != top)
        tenant = tenant->department;
    return tenant != NULL;
}

/* A project's tenant, or a tenant's department; else NULL. */
static inline const struct tenancy_account *
tenancy_account_above(const struct tenancy_account *account)
{
    const struct tenancy_tenant *tenant = account->tenant;

    if (account != &tenant->account)
        return &tenant->account;
    return tenant->department ? &tenant->department->account : NULL;
}

struct tenancy_policy {
    struct tenancy_arena arena;
    bool warn_only;
    bool outsiders_allowed;
    bool keeps_default_account; /* default_account: slurm */
    bool admins_read_output;
    bool has_rules;              /* of the site or of any tenant */
    struct tenancy_names admins; /* users and @groups */
    struct tenancy_names exempt; /* users and @groups */
    const char *contact;         /* NULL if left out */
    uint64_t priority_step;
    const char *timezone;                                    /* NULL if left out */
    const char *on_change;                                   /* NULL if left out */
    const struct tenancy_allocation_types *allocation_types; /* see allocation.h; may be NULL */
    struct tenancy_cluster *clusters;                        /* likewise */
    size_t cluster_count;
    const struct tenancy_prices *prices;       /* see prices.h; NULL: none */
    const char *measure_storage;               /* NULL if left out */
    const struct tenancy_slurm_setting *slurm; /* of the account root */
    struct tenancy_map member_settings;        /* see slurm_settings.h */
    struct tenancy_limits defaults;
    const struct tenancy_recycling *recyclings; /* every `recycle`, wherever it stands */
    struct tenancy_spec *specs;
    size_t spec_count;
    struct tenancy_qos *qos;
    size_t qos_count;
    const struct tenancy_templates *templates; /* see volume.h; NULL: none */
    const struct tenancy_rules *rules;         /* see rule.h; NULL: none */
    const struct tenancy_nodes *nodes;         /* see nodes.h; NULL: left out */
    const struct tenancy_overlay *overlay;     /* see overlay.h; NULL: none */
    struct tenancy_lending *lending;           /* see lending.h; NULL: left out */
    struct tenancy_tenant *tenants;
    size_t tenant_count;

    struct tenancy_map accounts;      /* name to struct tenancy_account */
    struct tenancy_map user_entries;  /* name to the first struct tenancy_member */
    struct tenancy_map group_entries; /* likewise, without the @ */
    struct tenancy_map specs_by_name;
    struct tenancy_map qos_by_name;

    /* Every user and group named anywhere, once each: what to ask the name service for. */
    struct tenancy_names users;
    struct tenancy_names groups;      /* without the @ */
    struct tenancy_map user_mentions; /* name to its first place outside of `members` */
    struct tenancy_map group_mentions;

    /* See ending.h. Its sources give the same from the first to the second, where 0 is for ever. */
    int64_t at, holds_from, holds_until;
    const struct tenancy_ending *endings;
    const struct tenancy_zone *zone; /* of `timezone`, if anything has a date */

    char digest[17]; /* of its sources */
};

#endif
