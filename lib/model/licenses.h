/* Lists of licences, and those that are ours. Slurm counts ours under limits of their own, whatever
 * a job's QOS and account are: a share's by its partition's QOS, and a user's by their number. */
#ifndef TENANCY_MODEL_LICENSES_H
#define TENANCY_MODEL_LICENSES_H

#include "base/list.h"
#include "base/words.h"
#include "model/policy.h"

#define TENANCY_SHARE_LICENSE "tenancy-" /* and gpus, gpus.TYPE, cpus or nodes */
#define TENANCY_USER_LICENSE "tenancy."  /* and a digest, an @ and the cluster */
#define TENANCY_LICENSE_PARTINGS ",;|"

enum {
    TENANCY_MOST_LICENSES = 42949672, /* slurmctld takes 100 percent of that in 32 bits */
};

/* An item of a list such as "matlab:2,tenancy-gpus:4", in each way that Slurm lets a user type it.
 */
struct tenancy_license {
    struct span whole, name;
    uint64_t count;
    bool of_share, of_user;
};

/* Takes the next from `*list`, which may be NULL. */
bool tenancy_license_take(const char **list, struct tenancy_license *license);
/* Likewise, of --tres-per-task=license/NAME:N, which came with Slurm 23.02. */
bool tenancy_task_license_take(const char **list, struct tenancy_license *license);

/* 0 if the list lacks it. Slurm adds up a licence that is named twice. */
uint64_t tenancy_license_count(const char *list, struct span name);

enum {
    TENANCY_OF_SITE = 1,
    TENANCY_OF_SHARE = 2,
    TENANCY_OF_USER = 4,
    TENANCY_OURS = TENANCY_OF_SHARE | TENANCY_OF_USER,
};

/* Those of these sorts; NULL for none. */
const char *tenancy_licenses_sift(struct tenancy_arena *arena, const char *list, unsigned sorts);

/* Is it an amount of per_user that a licence keeps over all of a tenant's accounts? */
bool tenancy_spans_accounts(const struct tenancy_amount *amount);

/* The licence for that, with its @ and the cluster. */
struct tenancy_words tenancy_user_license(const char *cluster, const struct tenancy_tenant *tenant,
                                          const char *user,
                                          const struct tenancy_resource *resource);

#endif
