#include "client/conf.h"

#include "slurm/exported.h"

#include <slurm/slurm.h>

/* libslurm exports these. Releases that lack the last parameter ignore it. */
char *sack_create(uid_t decoder, void *data, int size, char *cluster) __attribute__((weak));
int sack_verify(char *token, char *cluster) __attribute__((weak));

bool sack_is_used(void)
{
    return sack_create && slurm_conf.authtype && strstr(slurm_conf.authtype, "auth/slurm");
}

const char *sack_sign(uid_t decoder, void *data, size_t size)
{
    char *token = sack_create(decoder, data, (int)size, slurm_conf.cluster_name);
    const char *copy = token ? textf("%s", token) : fail("no sackd or slurmd answers here");

    slurm_xfree((void **)&token);
    return copy;
}

bool sack_vouches_for(const char *token)
{
    return sack_verify((char *)token, slurm_conf.cluster_name) == SLURM_SUCCESS;
}
