/* A mount plan: all that a node is told about a job's volumes.
 *
 * Signed, it is one line of words. Bytes outside ! to ~, and %, are written as %XX:
 *
 *   v1 key=ID uid=1000 account=water cluster=lab volume=tmp type=scratch ... mac=HMAC
 *
 * Plans wait in Slurm's queue through upgrades, so what a version means never changes. */
#ifndef TENANCY_PLAN_PLAN_H
#define TENANCY_PLAN_PLAN_H

#include "base/arena.h"
#include "plan/key.h"

#include <stdint.h>

enum {
    TENANCY_MAX_MOUNTS = 32,        /* volumes in one job */
    TENANCY_MAX_LIST = 32,          /* sources, options or environment variables of one volume */
    TENANCY_MAX_PLAN_BYTES = 32768, /* signed */
};

/* The two variables that only a node can fill in. They stay in a plan as they were written. */
#define TENANCY_JOB_ID_MARK "${JOB_ID}"
#define TENANCY_NODE_MARK "${NODE}"

enum tenancy_volume_type {
    TENANCY_SCRATCH,
    TENANCY_BIND,
    TENANCY_TMPFS,
    TENANCY_PROJECTION,
    TENANCY_NFS,
    TENANCY_VOLUME_TYPES,
};

/* Their names, and then NULL. */
extern const char *const tenancy_volume_types[TENANCY_VOLUME_TYPES + 1];

struct tenancy_path {
    const char *text; /* HOST:/PATH for the source of nfs */
    /* How many names at its end are to be looked up with the user's rights, not root's: those
     * from the first that the user chose freely. */
    uint32_t user_names;
};

struct tenancy_mount {
    const char *name;
    enum tenancy_volume_type type;
    struct tenancy_path target;
    struct tenancy_path *sources;
    size_t source_count;
    const char **options;
    size_t option_count;
    const char **env; /* NAME=VALUE */
    size_t env_count;
    uint64_t size_mib; /* 0: the type's own */
    bool read_only;
    /* For a missing source of a bind. Owner and group are names or numbers; NULL: root. */
    bool create;
    uint32_t mode;
    const char *owner;
    const char *group;
};

struct tenancy_plan {
    uint32_t uid;
    const char *account;
    const char *cluster;
    struct tenancy_mount *mounts; /* each after those that it lies in */
    size_t mount_count;
};

/* Writes the signed plan and a NUL to `text`, which has room for TENANCY_MAX_PLAN_BYTES. Returns
 * its length, or 0 if it does not fit or the key is no key. */
size_t tenancy_plan_sign(const struct tenancy_plan *plan, const struct tenancy_signing_key *key,
                         char *text);

/* Would it fit? */
bool plan_fits(const struct tenancy_plan *plan);

/* The job that a plan came with, by Slurm's word. */
struct tenancy_plan_holder {
    uint32_t uid;
    const char *account;
    const char *cluster;
    const char *job_id;
    const char *node;
};

/* Opens a plan that one of `keys` signed for this holder, and fills in the two marks. Otherwise
 * returns NULL, with the reason in `why`. */
const struct tenancy_plan *tenancy_plan_open(struct tenancy_arena *arena, const char *text,
                                             const struct tenancy_signing_key *keys,
                                             size_t key_count,
                                             const struct tenancy_plan_holder *holder,
                                             const char **why);

/* Likewise with no look at the signature, for a plan that this node has opened before and has kept
 * where only root writes. */
const struct tenancy_plan *tenancy_plan_reopen(struct tenancy_arena *arena, const char *text,
                                               const struct tenancy_plan_holder *holder,
                                               const char **why);

/* For a look at a plan in slurmctld's own record of a job. It checks nothing, and leaves the two
 * marks. NULL if it cannot be read. */
const struct tenancy_plan *tenancy_plan_peek(struct tenancy_arena *arena, const char *text);

#endif
