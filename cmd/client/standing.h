/* One user's standing in Slurm's accounting, as slurmctld has it in memory: what the plugin goes
 * by, and what any user may ask for. */
#ifndef STENANT_CLIENT_STANDING_H
#define STENANT_CLIENT_STANDING_H

#include "model/facts.h"
#include "util/util.h"

#include <slurm/slurm.h>
#include <slurm/slurmdb.h>

struct tenancy_standing {
    struct tenancy_accounting accounting;
    json_t *data;
};

/* False, with the reason, if it cannot be had. With no slurmdbd it succeeds, and knows nothing. */
bool tenancy_standing_open(struct tenancy_standing *standing, const struct tenancy_user *user,
                           struct tenancy_cause *why);
/* A zeroed one may be closed, and asked. */
void tenancy_standing_close(struct tenancy_standing *standing);

/* The QOS of an association's jobs that name none. `info` has slurmctld's QOS. */
const char *tenancy_default_qos(const assoc_mgr_info_msg_t *info,
                                const slurmdb_assoc_rec_t *association);

/* How much of a resource the jobs in an account hold now: the user's own, or everybody's.
 * TENANCY_UNSET if Slurm does not count it, or keeps it private. */
struct tenancy_resource;
uint64_t tenancy_standing_used(const struct tenancy_standing *standing, const char *account,
                               bool own, const struct tenancy_resource *resource);

#endif
