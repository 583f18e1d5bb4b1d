/* Who is calling, by munge or auth/slurm. A credential names one request, and only the service's
 * user can decode it: so it serves neither for another request nor for Slurm, and Slurm's do not
 * serve here. */
#ifndef STENANT_API_CREDENTIAL_H
#define STENANT_API_CREDENTIAL_H

#include "api/api.h"

/* "Munge " or "Slurm ", by AuthType, for the Authorization header. */
const char *credential_scheme(void);

/* The SHA-256, in hex, of "METHOD TARGET\n" and the body. */
struct seal {
    char text[65];
};
void credential_seal(struct seal *seal, const char *method, const char *target, const char *body,
                     size_t body_size);

/* NULL comes with failure(). */
const char *credential_make(const struct seal *seal, uid_t service_user);

/* Spends a credential, and sets query->user.uid. The seal is still to be held against the request.
 * False with failure(). */
bool credential_spend(struct query *query, const char *credential, struct seal *seal);

/* sack.c: credentials of auth/slurm, for a site without munge.  credential.h says what they are
 * for. */

/* For the service, as it starts. It cannot know which earlier credentials have been used. */
void sack_begin(void);

/* As credential_make() and credential_spend(). */
const char *sack_make(const struct seal *seal, uid_t service_user);
bool sack_spend(struct query *query, const char *token, struct seal *seal);

#endif
