/* A job with volumes on this node, and its state. */
#ifndef TENANCY_NODE_JOB_H
#define TENANCY_NODE_JOB_H

#include "plan/plan.h"

#include <stdbool.h>

struct job {
    uint32_t id;
    uint32_t gid;
    struct tenancy_plan_holder holder;
    const char *signed_plan;
    int seconds; /* for all its mounts */
    int state;   /* its directory */
};

/* Makes TENANCY_NODE_STATE, as a mount of its own. Returns a descriptor. */
int states_prepare(void);

/* Waits until no other process works on this job. Closing the descriptor ends that. */
int job_lock(uint32_t id);

/* Takes the job from the environment of a prolog. */
bool job_from_prolog(struct job *job);

/* A whole file, in `memory`; or NULL. */
char *state_text(int directory, const char *name);

/* Replaces a file of the job's state. With NULL, from an allocation that failed, they fail too. */
bool job_write(const struct job *job, const char *name, const char *bytes, size_t length);
bool job_write_text(const struct job *job, const char *name, const char *text);

/* Into and out of its state. */
bool job_store(const struct job *job);
bool job_load(struct job *job);

/* Frees all that a job had. The work goes on in the background where it takes long. */
bool job_end(uint32_t id);

/* Likewise, at once, for a state that job_end() has moved aside under a name with this prefix. */
#define ENDED_PREFIX "ended."
void state_release(const char *name);

bool parse_number(const char *text, uint32_t *number);

/* prolog.c: gives a job its volumes. A failure is the job's, not the node's: it goes to the job's
 * state. */

/* `arguments` are those of plugstack.conf. False only if the failure could not be recorded. */
bool prolog_run(struct job *job, char **arguments);

/* Mounts them again, in the namespace that Slurm has made for the job and that we are in. */
bool attach_run(struct job *job);

/* sweep.c: removes what jobs have left whose epilog never ran. */

/* In the background. Jobs may be running, so only the controller's word condemns one. */
void sweep_start(void);

/* remove.c: deletes a tree that a user has filled. */

/* Removes a directory that only root can enter, with all in it, at any depth. It follows no link
 * and enters no mount, and its use of memory and descriptors is bounded. False, with errno, if
 * something had to stay. */
bool remove_tree(int parent, const char *name);

#endif
