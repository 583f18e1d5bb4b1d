/* The overlay as one of a policy's sources. It changes apart from the files that people write, so
 * it can be laid over an earlier version of those: the last good one, or the one last applied. */
#ifndef TENANCY_LOAD_OVERLAY_SOURCE_H
#define TENANCY_LOAD_OVERLAY_SOURCE_H

#include "load/load.h"

/* NULL if the set has none. */
const struct tenancy_source *tenancy_overlay_among(const struct tenancy_sources *sources);

/* Either may be NULL. */
bool tenancy_overlay_same(const struct tenancy_source *a, const struct tenancy_source *b);

/* Fills an empty set with a copy of `written`, in which `overlay`, or with NULL nothing, stands for
 * its own. Clear it in any case. False: out of memory. */
bool tenancy_overlay_over(struct tenancy_sources *out, const struct tenancy_sources *written,
                          const struct tenancy_source *overlay);

/* The same with the overlay that is on disk. False also if that is the one in `written`, or cannot
 * be read: a directory that has gone must not take the changes with it. */
bool tenancy_overlay_renew(struct tenancy_sources *out, const struct tenancy_sources *written,
                           const char *policy_path);

/* Where the overlay of that policy is. NULL: out of memory. */
const char *tenancy_overlay_path(struct tenancy_arena *arena, const char *policy_path);

#endif
