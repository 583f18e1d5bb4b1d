/* Volumes of type nfs. */
#ifndef NODE_NFS_H
#define NODE_NFS_H

#include "volume/plan.h"

/* Through mount.nfs, which knows how to find a server and agree on a version. */
bool nfs_mount(const struct tenancy_mount *volume, const char *directory);

#endif
