/* Puts a plan's volumes in their places. */
#ifndef TENANCY_NODE_MOUNTS_H
#define TENANCY_NODE_MOUNTS_H

#include "settings.h"

/* In the caller's namespace, which must be the job's own. */
bool mounts_make(const struct job *job, const struct settings *settings,
                 const struct tenancy_plan *plan);

/* In a new namespace, which is then bound to the job's state. */
bool mounts_make_apart(const struct job *job, const struct settings *settings,
                       const struct tenancy_plan *plan);

#endif
