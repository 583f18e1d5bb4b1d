/* What the types of volume are made from. Each has a file of its name. */
#ifndef TENANCY_NODE_SOURCES_H
#define TENANCY_NODE_SOURCES_H

#include "job.h"

/* Opens it, after making it if the volume says so. */
int bind_source_open(const struct job *job, const struct tenancy_mount *volume);

/* Through mount.nfs, which knows how to find a server and agree on a version. */
bool nfs_mount(const struct tenancy_mount *volume, const char *directory);

/* Into an empty directory, as files that the job's user alone can read. */
bool projection_copy(const struct job *job, const struct tenancy_mount *volume, int into);

#endif
