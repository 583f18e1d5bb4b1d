/* Which of Slurm's settings a quota or a per_user limit becomes. */
#ifndef STENANT_POLICY_QUOTA_H
#define STENANT_POLICY_QUOTA_H

#include "model/limits.h"
#include "util/util.h"

/* Each adds to `settings`, as in tree.h; `unlimited` gives null. */
void quota_settings(json_t *settings, const struct tenancy_amounts *quota);
void per_user_settings(json_t *settings, const struct tenancy_layers *layers);

/* Likewise for max_time and per_job: MaxWall and MaxTRES. */
void per_job_settings(json_t *settings, const struct tenancy_limits *limits);

/* The max_time or per_job amount in force that Slurm calls `name`: MaxWall, or such as MaxTRES:cpu.
 * If there is none it is unlimited, and has no place. */
struct tenancy_number per_job_limit(const struct tenancy_layers *layers, const char *name,
                                    enum tenancy_level *level);

/* The GRES that a policy needs in AccountingStorageTRES, as an array of names such as
 * "gres/gpu:a100". Needs no Slurm. */
json_t *accounting_needed_tres(const struct tenancy_policy *policy);

#endif
