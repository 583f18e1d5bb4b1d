/* The licences that a job asks for, in each way that Slurm lets a user type them. */
#ifndef TENANCY_ADMIT_RULES_LICENSES_H
#define TENANCY_ADMIT_RULES_LICENSES_H

#include "base/list.h"

#include <stdint.h>

/* Takes the next of a list such as matlab:2,ansys@db from `*list`, which may be NULL. */
bool license_take(const char **list, struct span *name, uint64_t *count);
/* Likewise, of --tres-per-task=license/NAME:N, which came with Slurm 23.02. */
bool task_license_take(const char **list, struct span *name, uint64_t *count);

#endif
