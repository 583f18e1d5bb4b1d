/* What `stenant watch` measures on a node, source by source. */
#ifndef STENANT_WATCH_WATCH_H
#define STENANT_WATCH_WATCH_H

#include "util/util.h"

/* jobs.c: a node's jobs at one moment, and the sources that fill them in. */

enum source {
    FROM_NOWHERE,
    FROM_CGROUP,
    FROM_PROC,
};

struct job {
    uint32_t id;
    bool has_step;   /* slurmd's spool directory shows one */
    bool step_ended; /* since the last look */
    enum source source;
    char cgroup[32];           /* its name in version 2; may be empty */
    uint32_t uid;              /* of its processes in /proc; 0: it has none but root's */
    bool time_lost;            /* /proc has not counted all of its CPU time since the last look */
    uint64_t cpu_microseconds; /* so far */
    uint64_t memory_kib;
    uint64_t gpu_percent, gpu_memory_mib; /* may be TENANCY_UNSET */
    uint64_t gpus_percent, gpus_used;     /* over all of the GPUs that it has processes on */
    const void *last_gpu;                 /* that was counted there */
};

/* Sorted by id. A zeroed list is empty. */
struct jobs {
    struct job *items;
    size_t count, capacity;
};

/* NULL if it is not there. */
struct job *jobs_find(const struct jobs *jobs, uint32_t id);
/* Finds or adds; good until the next addition. It ends the process if memory runs out, as does
 * grow(), which makes room for one more than `count`. */
struct job *jobs_get(struct jobs *jobs, uint32_t id);
void *grow(void *items, size_t count, size_t *capacity, size_t size);

/* The start of a small file, as text. */
bool read_text(int directory, const char *path, char *text, size_t size);
/* The number after `label` at the start of a line; with "", the first. TENANCY_UNSET: none. */
uint64_t number_after(const char *text, const char *label);

/* steps.c: which jobs have steps on a node. Each slurmstepd keeps a socket NODE_JOB.STEP in
 * slurmd's spool directory, which only root can write; so this costs slurmctld and slurmd nothing.
 */

struct steps {
    const char *node;
    const char *directory;
    int events; /* inotify */
    int watched;
};

/* `spool` is SlurmdSpoolDir, with its %n and %h. False, with errno. */
bool steps_open(struct steps *steps, const char *node, const char *spool);

/* Adds the jobs that have a step or have had one since the last call. False if some may be missing,
 * with errno 0 if that is likely to pass. */
bool steps_list(struct steps *steps, struct jobs *jobs);

/* The job whose step has a socket of this name or path on this node, or 0. */
uint32_t steps_job_of(const struct steps *steps, const char *path);

/* cgroup.c: a job's use from the cgroup that Slurm has made for it, of version 2 or 1. */

/* Fills in each job whose cgroup, below the mount point `root`, counts both CPU and memory. */
void cgroup_measure(const char *root, const char *node, struct jobs *jobs);

/* The job in whose cgroup a process is, or 0. It comes after cgroup_measure(). */
uint32_t cgroup_job_of(const struct jobs *jobs, pid_t pid);

/* processes.c: a job's use from /proc: that of all that descends from its slurmstepd or shares its
 * session. */

struct process {
    pid_t pid, parent, session;
    ino_t inode; /* of its directory, which a later process with the same pid does not share */
    uint32_t uid;
    uint32_t job;
    bool is_foreign;     /* it descends from no job's */
    bool is_old;         /* then that stands; if it is root's too, it is not read again */
    bool is_slurm;       /* by name: it may yet become a step's daemon */
    bool is_stepd;       /* of one of this node's steps */
    bool is_elsewhere;   /* in a step of another slurmd on this host, or one that is starting */
    bool drops_children; /* it ignores SIGCHLD, so their time is added to nobody's */
    uint64_t started, own_microseconds, children_microseconds, memory_kib;
};

/* What a scan found. A zeroed table is empty. */
struct processes {
    struct process *items; /* sorted by pid; to be freed */
    size_t count, capacity;
};

/* Scans anew. Fills in the jobs that have no source yet, and adds those of which only processes are
 * left. The table is empty if /proc cannot be read. */
struct processes processes_measure(const struct processes *before, const struct steps *steps,
                                   struct jobs *jobs);

/* Both may give NULL. The second finds the very process of another table, and no later one. */
const struct process *processes_find(const struct processes *table, pid_t pid);
const struct process *processes_same(const struct processes *table, const struct process *process);

/* 0: none. */
uint32_t processes_job_of(const struct processes *table, pid_t pid);

/* strays.c: work on a node that /proc ties to no job, and that may yet be a job's: that of a
 * process which has left both its parent and its session, as a tmux server does. */

struct stray {
    uint32_t uid;
    uint64_t cpu_microseconds; /* between two scans; may be TENANCY_UNSET */
    uint64_t memory_kib;
};

struct strays {
    /* Of orphans that have ended, since a scan last saw them, if one did. Nothing tells whose they
     * were. May be TENANCY_UNSET. */
    uint64_t orphans_microseconds;
    struct stray *users; /* without root; to be freed */
    size_t count, capacity;
};

struct strays strays_between(const struct processes *before, const struct processes *after);

/* gpus.c: NVIDIA's GPUs, through their management library, which is loaded if the node has it. */

/* NULL: there is no such library, or no driver or GPU behind it. */
struct gpus *gpus_open(void);
void gpus_close(struct gpus *gpus);

/* The driver tells only of the last second or so: call this several times between reports. */
void gpus_poll(struct gpus *gpus);

/* Gives each job the mean use, since the last call, of the busiest GPU that it has a process on,
 * and sets `driver`, `gpus` and `stray_gpu_percent` in the report. False if the driver is gone. */
bool gpus_measure(struct gpus *gpus, const struct processes *processes, struct jobs *jobs,
                  json_t *report);

/* sampler.c: turns two looks at a node into a report of what its jobs used in between. */

struct sampler {
    const char *cgroup_root;
    bool is_confined; /* no process outlives its step */
    struct steps steps;
    struct processes processes;
    struct gpus *gpus;
    uint64_t gpus_retry_at;
    struct jobs last;
    uint64_t looked_at; /* in milliseconds, as gpus_retry_at */
    json_int_t sequence;
};

/* `spool` and `proctrack` are SlurmdSpoolDir and ProctrackType. False, with errno. */
bool sampler_open(struct sampler *sampler, const char *node, const char *spool,
                  const char *proctrack, const char *cgroup_root);
void sampler_close(struct sampler *sampler);

/* Sleeps, and polls the GPUs meanwhile. */
void sampler_wait(struct sampler *sampler, unsigned seconds);

/* NULL if the time since the last look was not wholly seen, as at the first. errno is then 0, or
 * says what is wrong with the spool directory. */
json_t *sampler_look(struct sampler *sampler);

#endif
