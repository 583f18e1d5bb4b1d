/* The key that signs mount plans: tenancy.key, beside slurm.conf. */
#ifndef TENANCY_PLAN_KEY_H
#define TENANCY_PLAN_KEY_H

#include "base/words.h"
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#define TENANCY_KEY_FILE "tenancy.key"

enum {
    TENANCY_MAC_DIGITS = 64,
    TENANCY_KEY_ID_DIGITS = 8,
};

/* Plain data, which may be copied. A zeroed key signs nothing. */
struct tenancy_signing_key {
    unsigned char secret[32];
    char id[TENANCY_KEY_ID_DIGITS + 1]; /* names the key, and gives nothing of it away */
};

/* These two give their reason as one line that names a file, what is wrong with it and the fix. */

/* Reads a key of 32 bytes or more from a regular file that belongs to root or `slurm_user`, and
 * that its owner alone can read. */
bool tenancy_key_load(const char *path, uid_t slurm_user, struct tenancy_signing_key *key,
                      struct tenancy_cause *trouble);

/* Writes a new random key that belongs to `slurm_user`. It never replaces a file. */
bool tenancy_key_create(const char *path, uid_t slurm_user, struct tenancy_cause *trouble);

/* HMAC-SHA256, in hexadecimal digits with a NUL after them. */
void key_mac(const struct tenancy_signing_key *key, const char *text, size_t length,
             char mac[TENANCY_MAC_DIGITS + 1]);

#endif
