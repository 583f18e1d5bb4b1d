/* A policy for the accounts that Slurm has now, under which every job fares as it did. */
#ifndef STENANT_IMPORT_IMPORT_H
#define STENANT_IMPORT_IMPORT_H

#include "session/session.h"

/* Every account of the session's cluster becomes a tenant. Each setting that the policy cannot
 * carry is added to `left`, an array of lines. After session_read(); NULL comes with failure(). */
json_t *import_policy(struct session *session, json_t *left);

/* qos.c: the policy's `qos`. `shared` has the names of the settings that became a quota or a
 * per_user limit, as keys. */
json_t *import_qos(const struct tree *tree, json_t *shared, json_t *left);
/* Could some QOS let a job past an association's MaxWall or MaxTRES in a way that `qos` cannot say?
 */
bool qos_loosens_unsaid(const struct tree *tree, const char *setting);

/* grants.c: the lists of QOS are carried for all associations, or for none. */

/* `has_entry`: it is root's, or the policy has limits for just this association. */
bool grants_can_carry(const struct tree *tree, const struct association *from, bool has_entry);

/* Into the block of limits at `key`. */
void grants_carry(const struct tree *tree, const struct association *from, json_t *entry,
                  const char *key);

/* limits.c: Slurm's limits, as keys of a policy. */

enum holder {
    OF_ACCOUNT,
    OF_USER,
    OF_QOS,
};

/* Writes a setting (see tree.h) into the entry of a tenant, a member or a QOS, unless the entry has
 * that key already. False if the policy has no key that means the same, or cannot hold the value.
 */
bool limit_carry(json_t *entry, enum holder holder, const char *setting, const char *value);

/* Likewise under the entry's key `slurm`. */
bool setting_carry(json_t *entry, enum holder holder, const char *setting, const char *value);

#endif
