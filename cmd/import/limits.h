/* Slurm's limits, as keys of a policy. */
#ifndef STENANT_IMPORT_LIMITS_H
#define STENANT_IMPORT_LIMITS_H

#include "util/util.h"

enum holder {
    OF_ACCOUNT,
    OF_USER,
    OF_QOS,
};

/* Writes a setting (see tree.h) into the entry of a tenant, a member or a QOS, unless the entry has
 * that key already. False if the policy has no key that means the same, or cannot hold the value.
 */
bool limit_carry(json_t *entry, enum holder holder, const char *setting, const char *value);

#endif
