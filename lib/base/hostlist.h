/* Slurm's host lists, such as gpu[01-04,7],login1, where libslurm is not to be had. */
#ifndef TENANCY_BASE_HOSTLIST_H
#define TENANCY_BASE_HOSTLIST_H

#include <stdbool.h>

enum {
    TENANCY_MAX_HOSTS = 65536, /* in one list */
};

/* Calls `visit` with each name, which lasts until it returns. Returns false, perhaps after some
 * calls, for a list that is malformed or too long, or when `visit` does. */
bool tenancy_hostlist_each(const char *list, bool (*visit)(const char *name, void *context),
                           void *context);

#endif
