/* One QOS against one limit.
 */
#ifndef STENANT_SYNC_QOS_CLASH_H
#define STENANT_SYNC_QOS_CLASH_H

#include "admit/regime.h"
#include "client/accounts.h"
#include "client/nodes.h"

/* The QOS and the partitions, as slurmctld has them. */
struct view {
    const struct tenancy_policy *policy;
    live_qos_list qos;
    partition_list partitions;
    bool has_loose_qos; /* with a setting that loosens some kind of limit */
};

/* False comes with failure(). */
bool view_load(struct view *view, const struct tenancy_policy *policy);

struct clash {
    struct regime regime;
    const char *asks; /* the job's TRES; NULL: any job */
    struct view *view;

    /* What was found. */
    const char *limit; /* "the quota of tenant water" */
    const char *qos;
    const char *setting; /* "GrpTRES=gres/gpu", "LimitFactor" */
};

/* Either QOS may be NULL. False if the policy lets jobs under them pass. */
bool clash_start(struct clash *clash, struct view *view, const char *qos, const char *partition_qos,
                 const char *asks);

/* With its budget, its quota or one above it. */
bool clash_with_account(struct clash *clash, const struct tenancy_account *account);
bool clash_with_per_user(struct clash *clash, const struct tenancy_tenant *tenant,
                         const struct tenancy_amount *amount);

#endif
