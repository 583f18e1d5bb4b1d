/* What the plugin and tenancy-node know of a job, in files that only root can reach. Jobs run on
 * through an upgrade, so a file's meaning never changes. */
#ifndef TENANCY_PLAN_STATE_H
#define TENANCY_PLAN_STATE_H

#include "plan/entries.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define STATE_READY "ready"         /* the job's uid, once its volumes are there */
#define STATE_ERROR "error"         /* else why they are not */
#define STATE_ENV "env"             /* NAME=VALUE, each ended by a NUL */
#define STATE_NAMESPACE "namespace" /* its mount namespace is bound to this */
/* Slurm may make a namespace for the job. It holds the identity of slurmd's, to tell them apart. */
#define STATE_IN_PLACE "in-place"

/* The job's state directory; -1 with ENOENT if it has none. */
int job_state_open(uint32_t job_id);

/* A whole file with a NUL after it, to be freed; NULL with errno. `length` may be NULL. */
char *state_read(int directory, const char *name, size_t *length);

/* Replaces a file in one step. */
bool state_write(int directory, const char *name, const char *bytes, size_t length);

bool state_has(int directory, const char *name);

struct namespace_id {
    char text[64]; /* empty: not known */
};

/* Names the calling thread's mount namespace. */
struct namespace_id namespace_id(void);

#endif
