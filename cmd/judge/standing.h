/* One user's standing in Slurm's accounting, for admission to ask. A zeroed one knows nothing. */
#ifndef STENANT_JUDGE_STANDING_H
#define STENANT_JUDGE_STANDING_H

#include "client/accounts.h"
#include "model/policy.h"

struct standing {
    struct tenancy_accounting accounting;
    live_association_list associations;
    live_qos_list qos;
    unsigned enforce;
};

/* False comes with failure(). With no slurmdbd it succeeds, and knows nothing. */
bool standing_read(struct standing *standing, const struct tenancy_user *user);

/* How much of a resource the jobs in an account hold now: the user's own, or everybody's.
 * TENANCY_UNSET if Slurm does not count it, or keeps it private. */
uint64_t standing_used(const struct standing *standing, const char *account, bool own,
                       const struct tenancy_resource *resource);

#endif
