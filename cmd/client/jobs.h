/* The jobs that a controller has. False comes with failure(). */
#ifndef STENANT_CLIENT_JOBS_H
#define STENANT_CLIENT_JOBS_H

#include "client/ask.h"
#include "model/request.h"
#include "model/resources.h"

enum job_phase {
    JOB_WAITS,
    JOB_RUNS,
    JOB_IS_SUSPENDED,
    JOB_IS_OVER,
};

enum hold {
    NOT_HELD,
    HELD_BY_USER,
    HELD_BY_ADMIN,
};

/* What is not set is NULL, a time of 0, or TENANCY_UNSET. */
struct job_record {
    const char *label; /* 12, 12_3, or 12_[4-9] for an array's tasks that wait */
    const char *cluster, *user, *name, *account, *partition, *qos;
    const char *state, *reason; /* in Slurm's words */
    const char *routed; /* as Slurm has them, where `partition` has the site's names for ours */
    const char *share;  /* that it runs in or waits for: see model/lending.h */
    const char *licenses, *reservation;
    const char *nodes;
    const char *tres;    /* what it holds, or while it waits what it asks for */
    const char *comment; /* AdminComment */
    const char *output;  /* the file of a batch job; with JOBS_NAMED */
    const char *errors;  /* likewise, if its standard error has another */
    const char *constraint, *nodelist, *exclude, *gres[TENANCY_PER_TASK + 1];
    const char
        *gpu_nodes; /* for each of its nodes, 1 if it has GPUs there, or 0; with JOBS_PLACED */
    uint32_t id, whole_id; /* the second is of the first part, for a heterogeneous job */
    uint32_t uid, association, priority;
    uint32_t task_count; /* of an array, for which the record stands */
    enum job_phase phase;
    enum hold hold;
    uint32_t restarts;
    uint64_t status; /* as from wait(), once it has run and ended */
    time_t submitted, started, ended;
    time_t preempted, ends;         /* when Slurm gave it notice; when it must end */
    time_t resumed, seconds_before; /* when it last began to run, and how long it had run by then */
    uint64_t limit_minutes, min_nodes, max_nodes, cpus, tasks, tasks_per_node, cpus_per_task;
    uint64_t memory_mib; /* of each node, or of each CPU; 0 may mean that none was asked for */
    bool memory_is_per_cpu, has_memory_per_gpu, is_batch, is_exclusive;
    bool borrows; /* if it waits, it may */
    bool requeues, is_completing;
    bool is_throttled; /* its array runs only so many tasks at once */
    bool is_in_line;   /* it waits for nothing but nodes */
    bool is_steady;    /* it runs, and its nodes are neither booting nor clearing up */
    bool is_launched;  /* it runs, and has had its prolog */
};
typedef LIST_OF(struct job_record) job_list;

enum job_detail {
    JOBS_PLAIN, /* `user` is Slurm's, which it may not know */
    JOBS_NAMED, /* `user` is from the name service, or else the uid. Only these can be shared. */
    JOBS_PLACED,
};

bool jobs_read(struct asking how, enum job_detail detail, job_list *jobs);
/* Or while it waits, what it asks for; of one task. */
uint64_t job_holds(const struct job_record *job, const struct tenancy_resource *resource);

/* After a change, so that the service's next caller sees it. */
void jobs_forget(void);
/* The same run of the job as it is now. NULL, with failure(), if that is over or not to be had. */
const struct job_record *job_read_again(const struct job_record *job);
/* For each of its nodes; NULL if Slurm does not say. */
const uint64_t *job_cpus_by_node(const struct job_record *job);

#endif
