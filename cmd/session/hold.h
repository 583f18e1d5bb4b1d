/* Holds waiting jobs for as long as there is a cause, and says why in their AdminComment:
 *
 *     tenancy:held=member,was=free[bob is no member of tenant water]
 *
 * That mark is all the state there is, and Slurm takes it together with the hold. `was` is the hold
 * that the job gets back: free, user or admin. */
#ifndef STENANT_SESSION_HOLD_H
#define STENANT_SESSION_HOLD_H

#include "client/jobs.h"
#include "session/session.h"

struct hold_cause {
    const char *name; /* one word */
    /* Why a job that waits must not start, or NULL. */
    const char *(*why)(const struct job_record *job, void *context);
    void *context;
};

/* Goes through this cluster's jobs, which needs no slurmdbd: holds those with the cause, so that
 * their owners cannot release them, and lets go of those that have no cause left. Each is appended
 * to `changes`. False comes with failure(). */
bool holds_update(struct session *session, const struct hold_cause *cause, json_t *changes);

/* The reason in an AdminComment, which may be NULL; NULL if it has none. */
const char *hold_reason(const char *comment);

#endif
