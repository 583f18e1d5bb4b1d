/* Credentials of auth/slurm, for a site without munge. A Slurm daemon on each host makes and checks
 * them, with a key that we never see. credential.h says what they are for. */
#ifndef STENANT_API_SACK_H
#define STENANT_API_SACK_H

#include "api/credential.h"

bool sack_is_used(void);

/* For the service, as it starts. It cannot know which earlier credentials have been used. */
void sack_begin(void);

/* As credential_make() and credential_spend(). */
const char *sack_make(const struct seal *seal, uid_t service_user);
bool sack_spend(struct query *query, const char *token, struct seal *seal);

#endif
