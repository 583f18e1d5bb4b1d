/* The policy's keys for volumes. */
#ifndef TENANCY_LOAD_KEYS_VOLUMES_H
#define TENANCY_LOAD_KEYS_VOLUMES_H

#include "load/keys/reader.h"
#include "model/volume.h"

/* Their field is the whole struct tenancy_policy. */
extern const struct tenancy_type volume_roots_type;
extern const struct tenancy_type volume_templates_type;

/* Its field is the whole struct tenancy_tenant, with its group and roles. */
extern const struct tenancy_type volumes_type;

/* Fills in a volume with stand-ins for what only a job knows, to find faults before a user does.
 * With no `tenant`, the volume stands for its template alone. */
bool volume_try(struct tenancy_reader *reader, const struct tenancy_volume *volume,
                const struct tenancy_tenant *tenant);

#endif
