/* Credentials of auth/slurm, for a site without munge.  credential.h says what they are for. */
#ifndef STENANT_API_SACK_H
#define STENANT_API_SACK_H

#include "api/credential.h"

/* For the service, as it starts. It cannot know which earlier credentials have been used. */
void sack_begin(void);

/* As credential_make() and credential_spend(). */
const char *sack_make(const struct seal *seal, uid_t service_user);
bool sack_spend(struct query *query, const char *token, struct seal *seal);

#endif
