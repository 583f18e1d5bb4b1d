/* The policy's keys for allocations, clusters and the audit hook. */
#ifndef TENANCY_LOAD_KEYS_ALLOCATIONS_H
#define TENANCY_LOAD_KEYS_ALLOCATIONS_H

#include "load/keys/reader.h"

/* At the top. The first two fill a `const char *`, the others take the whole policy. */
extern const struct tenancy_type timezone_type;
extern const struct tenancy_type program_type;
extern const struct tenancy_type allocation_types_type;
extern const struct tenancy_type clusters_type;

/* A tenant's `clusters`, into a struct tenancy_names. The policy's must have been read. */
extern const struct tenancy_type cluster_names_type;
extern const struct tenancy_type cluster_name_type; /* one of them */

/* A project's keys. Each takes the whole struct tenancy_account. */
extern const struct tenancy_type allocation_kind_type;
extern const struct tenancy_type allocation_su_type; /* su and su_per_quarter */
extern const struct tenancy_type allocation_starts_type;
extern const struct tenancy_type allocation_lasts_type;
extern const struct tenancy_type allocation_cluster_type;

/* Once all tenants are read: checks those keys against each other, and adds each NAME-hi. */
void allocations_finish(struct tenancy_reader *reader);

#endif
