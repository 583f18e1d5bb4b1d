/* What one user may use and how much of it is left, as `stenant me` shows it. */
#ifndef STENANT_JUDGE_ALLOWANCE_H
#define STENANT_JUDGE_ALLOWANCE_H

#include "judge/setting.h"

json_t *describe_allowance(struct setting *setting);

/* The user's role in a tenant, as a member or as a guest whom Slurm lets in; NULL: none, or
 * not the caller's to see. */
const struct tenancy_role *role_in(const struct setting *setting,
                                   const struct tenancy_tenant *tenant);

/* "batch", "interactive" or both, for bits of enum tenancy_kind. */
json_t *list_kinds(uint64_t kinds);

#endif
