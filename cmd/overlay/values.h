/* What can be edited, in the policy's own spelling: each scalar is a string, or null. */
#ifndef STENANT_OVERLAY_VALUES_H
#define STENANT_OVERLAY_VALUES_H

#include "load/load.h"
#include "util/util.h"

/* From the sources of a sound policy. For a tenant: {"values": in force, "platform": before its own
 * changes, "written", "defaults"}. With NULL, the platform's sections: {"values", "written"}. */
json_t *values_read(const struct tenancy_sources *sources, const char *tenant);

/* It changes with those values alone, so that edits of two tenants never conflict. */
struct tenancy_digest values_digest(const json_t *values);

#endif
