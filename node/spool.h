/* slurmd's spool directory, where a volume covers it. A step runs the batch script from there and
 * keeps its sockets there, so it is mounted again inside the volume. */
#ifndef TENANCY_NODE_SPOOL_H
#define TENANCY_NODE_SPOOL_H

#include "settings.h"

struct spool {
    int fd;               /* -1: it is not in this namespace */
    const char *paths[2]; /* as slurm.conf has it, and without links */
};

/* Before any volume is in place. */
bool spool_open(struct spool *spool, const struct settings *settings, const char *node);

/* May this volume be mounted above it? */
bool spool_may_cover(const struct tenancy_mount *volume);

/* Does a mount on `target` cover it? */
bool spool_is_below(const struct spool *spool, const char *target);

/* Once a volume is on `target`. */
bool spool_show(const struct spool *spool, const char *target);

#endif
