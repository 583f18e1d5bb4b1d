/* One QOS against one limit. This runs in a child process that is about to end, and frees nothing.
 */
#ifndef STENANT_SYNC_QOS_CLASH_H
#define STENANT_SYNC_QOS_CLASH_H

#include "admit/regime.h"
#include "util/util.h"

#include <slurm/slurm.h>

/* The QOS and the partitions, as slurmctld has them. */
struct view {
    const struct tenancy_policy *policy;
    assoc_mgr_info_msg_t *info;
    partition_info_msg_t *partitions;
    struct tenancy_arena arena;
};

/* False comes with errno. */
bool view_load(struct view *view, const struct tenancy_policy *policy);
/* Does any QOS have a setting that loosens some kind of limit? */
bool view_has_loose_qos(struct view *view);

struct clash {
    struct regime regime;
    const json_t *asks; /* the job's amounts by TRES; NULL: any job */
    struct view *view;

    /* What was found. */
    const char *limit; /* "the quota of tenant water" */
    const char *qos;
    const char *setting; /* "GrpTRES=gres/gpu", "LimitFactor" */
};

/* Either QOS may be NULL. False if the policy lets jobs under them pass. */
bool clash_start(struct clash *clash, struct view *view, const char *qos, const char *partition_qos,
                 const json_t *asks);

/* With its budget, its quota or one above it. */
bool clash_with_account(struct clash *clash, const struct tenancy_account *account);
bool clash_with_per_user(struct clash *clash, const struct tenancy_tenant *tenant,
                         const struct tenancy_amount *amount);

#endif
