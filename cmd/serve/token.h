/* A login as a JSON Web Token, signed (HS256) with a key that serves for nothing else. */
#ifndef STENANT_SERVE_TOKEN_H
#define STENANT_SERVE_TOKEN_H

#include "api/api.h"

#define TOKEN_SCHEME "Bearer "

/* Reads the key, which it first makes if there is none. If that fails it logs why, and the other
 * two functions give that reason. */
void tokens_start(void);

/* Both fail with failure(). */

/* A string. */
json_t *token_make(const struct login *login);

/* Sets query->login and query->user.uid. Whether the login still stands is for logins_admit(). */
bool token_read(struct query *query, const char *token);

#endif
