/* Changes to this cluster's jobs, nodes and reservations. False comes with Slurm's words as
 * failure(). */
#ifndef STENANT_CLIENT_ACTIONS_H
#define STENANT_CLIENT_ACTIONS_H

#include "client/jobs.h"
#include "client/nodes.h"

/* Of one record of a job that waits or runs; one that has ended meanwhile is no failure. */
bool job_set_hold(const struct job_record *job, enum hold hold, const char *comment);
bool job_set_licenses(const struct job_record *job, const char *licenses);
bool job_set_partition(const struct job_record *job, const char *partition);
bool job_kill_script(const struct job_record *job);

/* Likewise, for one that waits. The nodes that it excluded and that are `gone` (the keys of an
 * object) stand in as placeholders until placeholders_remove(). */
bool job_set_excluded(const struct job_record *job, const char *nodes, const char *comment,
                      json_t *gone);
/* Also those that an interrupted tick has left. */
void placeholders_remove(void);

enum requeue {
    REQUEUE_NOW,
    REQUEUE_HELD,
    REQUEUE_IF_RUNNING, /* so one that its user has just cancelled stays so */
};

/* These go by a job's label, and so reach all of an array's tasks that it names. */
bool job_set_comment(const char *label, const char *comment);
bool job_hold(const char *label, bool held);
/* API_REFUSED if it is not of a kind that Slurm requeues. */
bool job_requeue(const char *label, enum requeue how);
bool job_cancel(const char *label);
/* With `flags` as Slurm keeps them for --signal. */
bool job_signal(const char *label, int signal, unsigned flags);
/* To the terminal of an interactive job, or the output of a batch job. */
void job_tell(uint32_t id, const char *message);

bool partition_open(const char *name, bool takes_jobs, bool starts_jobs);

/* With NULL for the reason, it is opened again. */
bool node_drain(const char *node, const char *reason);

/* Makes a magnetic reservation, or changes one: there a NULL list stays, and "" is emptied. */
bool reservation_set(const struct reservation_record *wanted, bool is_new);
/* Lets the jobs in it have other nodes as well, or no longer. */
bool reservation_set_flex(const char *name, bool flex);
bool reservation_end(const char *name);

#endif
