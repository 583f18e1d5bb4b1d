/* A job as it is asked for: from a job_desc, from sbatch's options or from a past job. */
#ifndef TENANCY_MODEL_REQUEST_H
#define TENANCY_MODEL_REQUEST_H

#include "model/facts.h"
#include "model/policy.h"

enum {
    TENANCY_MAX_GRES = 16, /* different GRES in one request */
};

enum tenancy_gres_scope {
    TENANCY_PER_JOB,    /* --gpus */
    TENANCY_PER_NODE,   /* --gres, --gpus-per-node */
    TENANCY_PER_SOCKET, /* --gpus-per-socket */
    TENANCY_PER_TASK,   /* --gpus-per-task, --tres-per-task */
    TENANCY_SCOPES,
};

enum tenancy_sharing {
    TENANCY_SHARING_UNSET,
    TENANCY_SHARING_OK,        /* --oversubscribe */
    TENANCY_SHARING_EXCLUSIVE, /* --exclusive */
    TENANCY_SHARING_OTHER,     /* --exclusive=user, mcs or topo: no more is allocated */
};

/* How a job's cores lie on a node's sockets: the second part of --distribution. */
enum tenancy_layout {
    TENANCY_LAYOUT_UNSET,
    TENANCY_LAYOUT_SPREAD, /* cyclic or fcyclic, and with `arbitrary` */
    TENANCY_LAYOUT_PACKED, /* block, and with `plane` */
};

enum tenancy_choice {
    TENANCY_NOT_SAID,
    TENANCY_NO,
    TENANCY_YES,
};

/* Text that was not given is NULL, a number TENANCY_UNSET. Text is as the user typed it. */
struct tenancy_request {
    const struct tenancy_user *user;
    enum tenancy_kind kind;

    const char *account;
    const char *partition; /* perhaps several, with commas between */
    const char *qos;       /* likewise */
    const char *spec;
    const char *priority;
    const char *borrow;
    const char *volumes; /* every --volume, with newlines between */

    const char *name;
    const char *comment;
    const char *workdir;
    const char *submit_host;
    const char *output;
    const char *error;
    const char *mail_user;
    const char *wckey;
    const char *reservation;
    const char *licenses;
    const char *constraint;
    const char *prefer;
    const char *nodelist;
    const char *exclude;
    const char *array;
    const char *const *arguments; /* of a batch script */
    size_t argument_count;

    uint64_t minutes; /* --time=0 is TENANCY_UNLIMITED */
    uint64_t min_minutes;

    uint64_t min_nodes;
    uint64_t max_nodes; /* -N2 sets both */
    uint64_t tasks;
    uint64_t tasks_per_node;
    uint64_t tasks_per_socket;
    uint64_t tasks_per_core;
    uint64_t tasks_per_gpu;
    uint64_t cpus_per_task;
    uint64_t cpus_per_gpu;
    uint64_t min_cpus;          /* in all; clients work it out, and only the API sets it freely */
    uint64_t min_cpus_per_node; /* --mincpus */
    uint64_t sockets_per_node;
    uint64_t cores_per_socket;
    uint64_t threads_per_core;
    uint64_t mib_per_node; /* 0: all of it */
    uint64_t mib_per_cpu;  /* 0: all of the node's */
    uint64_t mib_per_gpu;

    /* Lists such as gpu:a100:2,shard:1, with or without Slurm's gres: or gres/ before each. */
    const char *gres[TENANCY_SCOPES];

    enum tenancy_sharing sharing;
    enum tenancy_layout layout;
    enum tenancy_choice requeue;
    bool heterogeneous; /* it is a component of such a job, the first one included */
    bool of_crontab;
    bool overcommit;
    bool core_spec;     /* --core-spec or --thread-spec, which take whole nodes */
    bool spread;        /* --spread-job */
    bool use_min_nodes; /* --use-min-nodes */
};

/* Leaves everything unset. */
void tenancy_request_init(struct tenancy_request *request, const struct tenancy_user *user,
                          enum tenancy_kind kind);

#endif
