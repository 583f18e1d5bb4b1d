/* Answers from Slurm that the service's requests share, so that many callers cost one call. */
#ifndef STENANT_API_CACHE_H
#define STENANT_API_CACHE_H

#include "util/util.h"

/* As tenancy_client_ask(), but in the service an answer under `name` that is at most `max_age`
 * seconds old will do, and so will a failure. Callers that come meanwhile wait for the first one.
 * The answer is shared between them: it must not depend on who asks. */
json_t *cache_ask(const char *name, int max_age,
                  json_t *(*ask)(const void *question, struct tenancy_cause *why),
                  const void *question, int seconds, struct tenancy_cause *why);

/* After a change, so that the next caller sees it. */
void cache_forget(const char *name);

/* For the service, before it forks. Returns the descriptor that it took, or -1. */
int cache_open(void);

#endif
