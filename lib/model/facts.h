/* What admission knows of the cluster and of a user. Plain data: lib/slurm/ fills it in. */
#ifndef TENANCY_MODEL_FACTS_H
#define TENANCY_MODEL_FACTS_H

#include "base/amount.h"
#include "base/arena.h"
#include "base/map.h"
#include <string.h>

struct tenancy_node_gres {
    const char *name;
    const char *type; /* NULL: none */
    uint64_t count;
    uint64_t sockets; /* how many of the node's sockets it is tied to; 0: to none */
};

/* What a node has to give. Nodes that are alike share one shape. */
struct tenancy_shape {
    uint64_t cpus; /* without specialised cores */
    uint64_t sockets;
    uint64_t cpus_per_core;
    uint64_t cpus_per_socket; /* with specialised cores; 0: not known */
    uint64_t memory_mib;      /* without MemSpecLimit */
    const struct tenancy_node_gres *gres;
    size_t gres_count;
};

/* With NULL for `type`, of all types. */
static inline uint64_t shape_gres(const struct tenancy_shape *shape, const char *name,
                                  const char *type)
{
    uint64_t count = 0;

    for (size_t i = 0; i < shape->gres_count; i++) {
        const struct tenancy_node_gres *gres = &shape->gres[i];
        if (!strcmp(gres->name, name) && (!type || (gres->type && !strcmp(gres->type, type))))
            count = amount_plus(count, gres->count);
    }
    return count;
}

struct tenancy_node {
    const char *name;
    const char *features; /* with commas between; NULL: none */
    const struct tenancy_shape *shape;
};

/* The nodes of one shape in one partition. */
struct tenancy_node_set {
    const struct tenancy_shape *shape;
    const struct tenancy_node **nodes;
    size_t count;
    const char *hostlist; /* of these nodes, such as n[1-40] */
};

/* Memory per CPU, or per node. */
struct tenancy_memory_setting {
    uint64_t mib; /* 0: not set */
    bool per_cpu;
};

/* The least that Slurm hands out: SelectType and SelectTypeParameters. */
enum tenancy_grain {
    TENANCY_BY_NODE,
    TENANCY_BY_SOCKET,
    TENANCY_BY_CORE,
    TENANCY_BY_CPU,
};

/* A partition's settings, with slurm.conf's cluster-wide ones where it has none. */
struct tenancy_partition {
    const char *name;
    const struct tenancy_node_set *sets;
    size_t set_count;
    bool exclusive;           /* OverSubscribe=EXCLUSIVE */
    bool lends;               /* Slurm has the partitions of lending.h beside it */
    uint64_t max_minutes;     /* may be TENANCY_UNLIMITED */
    uint64_t default_minutes; /* may be TENANCY_UNSET or TENANCY_UNLIMITED */
    uint64_t min_nodes;
    uint64_t max_nodes;         /* may be TENANCY_UNLIMITED */
    uint64_t max_cpus_per_node; /* may be TENANCY_UNLIMITED */
    struct tenancy_memory_setting default_memory;
    struct tenancy_memory_setting max_memory;
    uint64_t default_cpus_per_gpu; /* 0: not set */
    uint64_t default_mib_per_gpu;  /* 0: not set */
    enum tenancy_grain grain;      /* a partition may have SelectTypeParameters of its own */
    bool memory_is_consumed;
    const char *qos;       /* NULL: none */
    uint64_t hidden_nodes; /* in no set, as Slurm does not show them: cloud nodes that are off */
    const char *billing_weights; /* TRESBillingWeights; NULL: none */
};

/* The nodes of the partitions that lend. */
struct tenancy_pool {
    uint64_t nodes;
    struct tenancy_shape total; /* their CPUs, and their GPUs by type */
    const bool *has;            /* for each of the facts' nodes */
};

struct tenancy_reservation {
    const char *partition; /* where its jobs go if they name none; NULL: the default one */
    const char *nodes;     /* a host list; NULL: its jobs may get any */
};

/* Which of a job's weighted resources Slurm bills, by PriorityFlags. */
enum tenancy_billing {
    TENANCY_BILL_ALL,
    TENANCY_BILL_LARGEST,          /* MAX_TRES */
    TENANCY_BILL_LARGEST_AND_GRES, /* MAX_TRES_GRES: the largest of the others, and each GRES */
};

struct tenancy_facts {
    struct tenancy_arena arena;
    const char *cluster;
    const char *default_partition; /* NULL: none */
    const struct tenancy_partition *partitions;
    size_t partition_count;
    const struct tenancy_node *nodes; /* in Slurm's order */
    size_t node_count;
    struct tenancy_map nodes_by_name;
    /* After them in `nodes`: those that Slurm names in a partition, and does not show. They have
     * only a name. */
    size_t hidden_count;
    struct tenancy_map hidden_by_name;
    struct tenancy_map reservations_by_name;
    enum tenancy_grain grain;
    bool one_task_per_core;  /* CR_ONE_TASK_PER_CORE */
    bool memory_is_consumed; /* one of CR_*Memory */
    bool prolog_at_alloc;    /* PrologFlags has Alloc, and not RunInJob */
    enum tenancy_billing billing;
    bool no_requeue;      /* JobRequeue=0 */
    const char *licenses; /* the names of those for shares, with commas; may be NULL */
    struct tenancy_map share_partitions; /* name to name; they are not among `partitions` */
    struct tenancy_pool pool;
    const struct tenancy_balances *balances; /* NULL: none are known */
    /* Why no mount plan can be signed or trusted here; NULL: it can. */
    const char *volume_trouble;
    const char *bare_nodes; /* a host list of those without the SPANK plugin; may be NULL */
};

enum tenancy_association {
    TENANCY_ASSOCIATION_UNKNOWN, /* no accounting, or it is not enforced */
    TENANCY_ASSOCIATION_MISSING,
    TENANCY_ASSOCIATION_EXISTS,
};

/* A year in minutes: Slurm's own stand-in for no time limit, and our MaxWall for none. */
#define TENANCY_NO_MAX_WALL (UINT64_C(365) * 24 * 60)

/* Settings of a QOS that bear on the limits of associations. */
enum tenancy_qos_setting {
    TENANCY_QOS_GROUP_JOBS = 1,        /* GrpJobs */
    TENANCY_QOS_GROUP_SUBMIT_JOBS = 2, /* GrpSubmitJobs */
    TENANCY_QOS_MAX_JOBS = 4,          /* MaxJobsPerUser or MaxJobsPerAccount */
    TENANCY_QOS_MAX_SUBMIT_JOBS = 8,   /* likewise */
    TENANCY_QOS_BILLING_MINUTES = 16,  /* GrpTRESMins=billing */
    TENANCY_QOS_OVER_PARTITION = 32,   /* Flags=OverPartQOS */
    TENANCY_QOS_USAGE_FACTOR_SAFE = 64,
    TENANCY_QOS_DENY = 128, /* Flags=DenyOnLimit */
    TENANCY_QOS_GRES_MINUTES =
        256, /* GrpTRESMins of a GRES, or of another resource of the site's */
};

/* A QOS as Slurm has it. */
struct tenancy_slurm_qos {
    const char *name;
    const char *group_tres; /* what its GrpTRES limits, as "cpu,gres/gpu"; NULL: nothing */
    unsigned settings;      /* bits of enum tenancy_qos_setting */
    double limit_factor;    /* 0: not set */
    double usage_factor;
};

/* Slurm's accounting, looked up only where a verdict depends on it. In slurmctld these read its
 * memory. Results stay valid as long as the verdict. */
struct tenancy_accounting {
    const char *(*default_account)(void *context); /* NULL: none */
    enum tenancy_association (*association)(void *context, const char *account,
                                            const char *partition);
    const char *(*default_qos)(void *context, const char *account, const char *partition);
    /* The MaxWall that would hold a job, or TENANCY_UNLIMITED. It and either QOS may be NULL. */
    uint64_t (*max_minutes)(void *context, const char *account, const char *partition,
                            const char *qos, const char *partition_qos);
    /* Has either QOS or an association a limit on time in all, such as GrpWall? Slurm then gives a
     * job with no time limit less than that MaxWall. It may be NULL. */
    bool (*shortens)(void *context, const char *account, const char *partition, const char *qos,
                     const char *partition_qos);
    /* False if there is no such QOS, or if Slurm enforces no limits. It may be NULL. */
    bool (*qos)(void *context, const char *name, struct tenancy_slurm_qos *qos);
    /* How many there are of a licence. It may be NULL, and with it the next. */
    uint64_t (*licenses)(void *context, const char *name);
    /* The user's jobs that wait or run in an account. */
    uint64_t (*queued)(void *context, const char *account);
    void *context;
};

struct tenancy_user {
    const char *name; /* NULL: not known, and so not named by the policy */
    uint32_t uid;
    uint32_t gid;
    const char *const *groups; /* at least those of their groups that the policy names */
    size_t group_count;
    const struct tenancy_accounting *accounting; /* NULL: none to ask */
};

#endif
