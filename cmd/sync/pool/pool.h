/* The nodes that are lent, and what slurm.conf must have for that. All is in scratch memory. */
#ifndef TENANCY_SYNC_POOL_POOL_H
#define TENANCY_SYNC_POOL_POOL_H

#include "client/conf.h"
#include "client/nodes.h"
#include "client/tree.h"
#include "model/lending.h"

/* layout.c: the pool as the policy would have it, whatever has been set up so far. */

struct layout {
    const struct tenancy_policy *policy;
    const struct tenancy_lending *lending;
    const struct tenancy_facts *facts; /* with `lends` and `pool` as they are to be */
    const struct site_conf *conf;      /* as the controller has it */
    partition_list partitions;         /* all that Slurm has */
    partition_list lent;          /* the policy's, and all others that lie within their nodes */
    LIST_OF(const char *) shares; /* of each tenant at or below a guarantee, and the common one */
};

/* For a policy that lends on this cluster. False comes with failure(). */
bool layout_read(struct layout *layout, const struct tenancy_policy *policy);

/* False, with all causes as failure(), if the guarantees could not hold. `tree` may be NULL. */
bool layout_check(const struct layout *layout, const struct tree *tree);

const char *share_qos(const char *share);

/* partitions.c */

/* The lines of slurm.conf for our partitions; also for those that only jobs still need. NULL comes
 * with failure(). */
const char *partitions_text(const struct layout *layout);

/* NULL if Slurm has them as they should be; else the first thing that is not. */
const char *partitions_differ(const struct layout *layout);

#endif
