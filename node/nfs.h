/* Volumes of type nfs. */
#ifndef TENANCY_NODE_NFS_H
#define TENANCY_NODE_NFS_H

#include "plan/plan.h"

/* Through mount.nfs, which knows how to find a server and agree on a version. */
bool nfs_mount(const struct tenancy_mount *volume, const char *directory);

#endif
