/* The keys that name resources, wherever they stand. */
#ifndef TENANCY_LOAD_KEYS_RESOURCES_H
#define TENANCY_LOAD_KEYS_RESOURCES_H

#include "load/keys/sections.h"

/* Each adds to a struct tenancy_amounts that reserve_amounts() has prepared. */
extern const struct tenancy_type amount_types[TENANCY_MEMBERS + 1];

bool reserve_amounts(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                     struct tenancy_amounts *amounts);

/* For a GRES that admission may write into a job: one of a spec, or one with a type. */
bool check_writable(struct tenancy_reader *reader, const struct tenancy_place *place,
                    const struct tenancy_resource *resource);

/* clang-format off */
#define RESOURCE_KEYS(where) \
    {"cpus", &amount_types[TENANCY_CPUS], where, "CPUs."}, \
    {"memory", &amount_types[TENANCY_MEMORY_MIB], where, "Memory, such as 16G."}, \
    {"nodes", &amount_types[TENANCY_NODES], where, "Nodes."}, \
    {"gpus", &amount_types[TENANCY_GRES], where, "GPUs of all types together."}, \
    {"gpus:", &amount_types[TENANCY_GRES], where, "GPUs of one type.", .is_prefix = true}, \
    {"gres/", &amount_types[TENANCY_GRES], where, "Another generic resource.", .is_prefix = true}
/* clang-format on */

extern const struct tenancy_type per_job_type;  /* struct tenancy_amounts */
extern const struct tenancy_type per_user_type; /* struct tenancy_amounts */

#endif
