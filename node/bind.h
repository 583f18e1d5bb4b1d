/* The source of a volume of type bind. */
#ifndef TENANCY_NODE_BIND_H
#define TENANCY_NODE_BIND_H

#include "job.h"

/* Opens it, after making it if the volume says so. */
int bind_source_open(const struct job *job, const struct tenancy_mount *volume);

#endif
