/* Who sent a job, as Slurm's credential says under AuthInfo=use_client_ids. The controller of such
 * a site need not be able to look its users up. */
#ifndef TENANCY_SLURM_IDENTITY_H
#define TENANCY_SLURM_IDENTITY_H

#include "names/visitor.h"
#include "slurm/exported.h"

#include <string.h>

static inline bool identities_are_sent(void)
{
    return slurm_conf.authinfo && strstr(slurm_conf.authinfo, "use_client_ids");
}

/* Slurm's identity_t, which is in no public header. */
struct slurm_identity {
    uid_t uid;
    gid_t gid;
    char *name, *gecos, *home, *shell;
    int group_count;
    gid_t *gids;
    char **groups;
};

/* False if it says nothing of the job's user. `sender` points into the job. */
static inline bool identity_of(const job_desc_msg_t *job, struct visitor *sender)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 11, 0)
    const struct slurm_identity *id = job->id;
#else
    const struct slurm_identity *id = NULL;
#endif

    if (!id || id->uid != job->user_id || !id->name || !id->groups || id->group_count < 0)
        return false;
    *sender =
        (struct visitor){id->uid, id->gid, id->name, (size_t)id->group_count, id->gids, id->groups};
    return true;
}

#endif
