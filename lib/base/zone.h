/* A time zone, from the system's zoneinfo. The C library knows one zone for a whole process, and
 * inside slurmctld that is not ours to change. */
#ifndef TENANCY_BASE_ZONE_H
#define TENANCY_BASE_ZONE_H

#include "base/arena.h"

#include <stdint.h>

struct tenancy_zone;

/* With NULL for the name, the host's own. NULL if there is no such zone. */
const struct tenancy_zone *tenancy_zone_open(struct tenancy_arena *arena, const char *name);

/* How many seconds its clocks are ahead of UTC at that time. */
int64_t tenancy_zone_offset(const struct tenancy_zone *zone, int64_t time);

/* When its clocks first show `clock`, which is as timegm() gives it. A time that they skip comes
 * as long after the change as it lies in the gap. */
int64_t tenancy_zone_time(const struct tenancy_zone *zone, int64_t clock);

#endif
