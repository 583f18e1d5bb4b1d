/* Credentials of auth/slurm. A Slurm daemon on each host makes and checks them, with a key that we
 * never see. */
#ifndef STENANT_CLIENT_SACK_H
#define STENANT_CLIENT_SACK_H

#include "util/util.h"

bool sack_is_used(void);
/* For `decoder` alone. NULL comes with failure(). */
const char *sack_sign(uid_t decoder, void *data, size_t size);
bool sack_vouches_for(const char *token);

#endif
