/* Slurm's accounting as it is now, on every cluster of the slurmdbd. */
#ifndef STENANT_CLIENT_TREE_H
#define STENANT_CLIENT_TREE_H

#include "util/util.h"

struct association {
    const char *key; /* see association_key() */
    const char *cluster;
    const char *account;
    const char *user;      /* NULL: the account's own */
    const char *partition; /* NULL: all */
    uint32_t id;
    bool is_default;
    /* What is set here and not inherited, as text by sacctmgr's names. Always Fairshare (a number
     * or "parent"); for an account Description and, but for root, Parent. Limits are GrpJobs,
     * MaxSubmitJobs, MaxWall (minutes) and so on, and one to a resource: GrpTRES:gres/gpu:a100,
     * MaxTRES:mem (MiB). Also DefaultQOS, and QOS as "normal,long" or "+long,-normal". */
    json_t *settings;
    const struct association *parent;       /* of a user, its account's; NULL for root's */
    const struct association *next_of_user; /* on the same cluster */
};

struct tree {
    struct scope *memory;
    struct association *associations; /* parents first */
    size_t count;
    struct association *qos; /* see tree_qos() */
    size_t qos_count;
    struct tenancy_map by_key;
    struct tenancy_map by_user;
    bool keeps_user_case;
    json_t *clusters;   /* name to whether its controller has registered */
    json_t *accounts;   /* name to description */
    json_t *tres_ids;   /* by name, in lower case */
    json_t *tres_names; /* by id */
    json_t *qos_ids;
    json_t *qos_names;
};

/* A connection to slurmdbd. client_start() must have succeeded. */
struct dbd {
    void *connection;
    void *tres, *qos; /* Slurm's lists, once jobs have been read */
    bool keeps_user_case;
};

/* False and NULL come with failure(). */
bool dbd_open(struct dbd *dbd);
void dbd_close(struct dbd *dbd);
/* fail(), with what Slurm left in errno. */
bool dbd_failed(const char *doing);

/* Drop its `memory` afterwards. */
struct tree *tree_read(struct dbd *dbd);

/* "CLUSTER/ACCOUNT/USER/PARTITION". The last two may be NULL. */
const char *association_key(const char *cluster, const char *account, const char *user,
                            const char *partition);

/* NULL: there is none. */
const struct association *tree_account(const struct tree *tree, const char *cluster,
                                       const char *account);
/* A QOS has limits as an association does, so it is kept as an account of the cluster QOS_CLUSTER.
 * Its settings are those of settings_from_qos(). */
#define QOS_CLUSTER ""
const struct association *tree_qos(const struct tree *tree, const char *name);

/* Likewise a licence of ours in slurmdbd, which has only a Count. */
#define LICENSE_CLUSTER "@"

static inline bool is_cluster(const char *cluster)
{
    return *cluster && *cluster != *LICENSE_CLUSTER;
}
/* The first of the user's associations on a cluster. */
const struct association *tree_user(const struct tree *tree, const char *cluster, const char *user);

/* A value of `settings`, or NULL. Also QOS:NAME, which is "yes" if the association has or inherits
 * that QOS. */
const char *association_setting(const struct association *association, const char *name);

/* Likewise, with nothing that it inherits. For QOS:NAME it sets `*decides` to whether nothing above
 * it has a say. */
const char *association_own(const struct association *association, const char *name, bool *decides);

#endif
