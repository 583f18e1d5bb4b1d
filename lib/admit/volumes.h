/* From a job's --volume options to its mount plan. */
#ifndef TENANCY_ADMIT_VOLUMES_H
#define TENANCY_ADMIT_VOLUMES_H

#include "model/verdict.h"
#include "model/volume.h"

/* Sets verdict->plan from verdict->job.volumes and the tenant's `always` volumes, or refuses the
 * job, in warn mode too. It reads the verdict's `account`, `role` and `exempt`, which must be
 * settled. `facts` may be NULL. Only for new jobs: one that was admitted keeps its plan. */
void tenancy_volumes_resolve(const struct tenancy_facts *facts, struct tenancy_verdict *verdict);

/* `role` is NULL for a stranger, who may mount nothing. */
bool tenancy_volume_open_to(const struct tenancy_volume *volume, const struct tenancy_role *role);

#endif
