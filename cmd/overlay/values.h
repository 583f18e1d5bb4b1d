/* What can be edited, in the policy's own spelling: each scalar is a string, or null. */
#ifndef STENANT_OVERLAY_VALUES_H
#define STENANT_OVERLAY_VALUES_H

#include "load/load.h"
#include "util/util.h"

/* From the sources of a sound policy. For a tenant: {"values": in force, "platform": before its own
 * changes, "written", "defaults"}. With NULL, the platform's sections: {"values", "written"}. */
json_t *values_read(const struct tenancy_sources *sources, const char *tenant);

/* The limits of the tenant, of each role and of each member who has their own, spelt as in
 * `values`, which values_read() gave: {"inherited": if that block were empty, "platform": without
 * the tenant's changes of that block, "in_force"}. */
json_t *values_resolve(const json_t *values, const struct tenancy_policy *policy,
                       const struct tenancy_tenant *tenant);

/* It changes with what values_read() gave alone, so that edits of two tenants never conflict. */
struct tenancy_digest values_digest(const json_t *values);

#endif
