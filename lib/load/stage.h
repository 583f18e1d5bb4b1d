/* Look-ups in the policy's tree as some round of the overlay finds it, before it has been read.
 * Each takes NULL for a node, and gives NULL where there is none. */
#ifndef TENANCY_LOAD_STAGE_H
#define TENANCY_LOAD_STAGE_H

#include "load/lay.h"

/* A lone item counts as a list of one. */
size_t items_of(const struct tenancy_yaml *node, const struct tenancy_yaml **items);

/* In a map, or in a list of maps. `parent` is the key of `node`, which has `depth` keys above it.
 */
const struct tenancy_yaml *entry_in(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                                    size_t depth, const char *parent, const char *key);
/* A key of a block, or with a `resource` that entry of it. */
const struct tenancy_yaml *value_in(struct tenancy_reader *reader, const struct tenancy_yaml *block,
                                    const char *key, const char *resource);

const struct tenancy_yaml *tenant_in(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                                     const char *name);
const struct tenancy_yaml *department_of(struct tenancy_reader *reader,
                                         const struct tenancy_yaml *tree,
                                         const struct tenancy_yaml *tenant);

/* The change's tenant, and then each department above it. Parents that go round in a circle are a
 * fault, which is found later. */
#define EACH_TENANT_UP(tenant, reader, tree, change)                                               \
    for (size_t steps = 0, once = 1; once; once = 0)                                               \
        for (const struct tenancy_yaml *(tenant) = tenant_in(reader, tree, (change)->path[1]);     \
             (tenant) && steps < TENANCY_MAX_LEVELS;                                               \
             (tenant) = department_of(reader, tree, tenant), steps++)

/* tighten.c: is `value` looser than the limit that is `given`? */
bool lifts(enum tenancy_limit_form form, const char *resource, const struct tenancy_yaml *value,
           const struct tenancy_yaml *given);

#endif
