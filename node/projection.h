/* Copies the sources of a projection. */
#ifndef TENANCY_NODE_PROJECTION_H
#define TENANCY_NODE_PROJECTION_H

#include "job.h"

enum {
    PROJECTION_DEFAULT_MIB = 16,
    PROJECTION_MAX_FILES = 4096,
};

/* Into an empty directory, as files that the job's user alone can read. */
bool projection_copy(const struct job *job, const struct tenancy_mount *volume, int into);

#endif
