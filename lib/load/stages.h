/* The policy's YAML before and after the overlay is laid over it, for those who edit it. */
#ifndef TENANCY_LOAD_STAGES_H
#define TENANCY_LOAD_STAGES_H

#include "load/yaml/tree.h"

struct tenancy_stages {
    struct tenancy_yaml written;
    struct tenancy_yaml platform; /* with the platform's changes */
    struct tenancy_yaml in_force; /* and with the tenants' */
};

/* For the loader, with at least one source. False if there is nothing to read on with. */
struct tenancy_reader;
bool stages_read(struct tenancy_reader *reader, const struct tenancy_sources *sources,
                 struct tenancy_stages *stages);

/* For the sources of a sound policy. The trees are in `arena`. False: out of memory. */
bool tenancy_overlay_stages(const struct tenancy_sources *sources, struct tenancy_arena *arena,
                            struct tenancy_stages *stages);

#endif
