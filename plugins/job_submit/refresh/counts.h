/* How often each rule has refused or warned, by tenant, since slurmctld started: for /metrics. */
#ifndef TENANCY_JOB_SUBMIT_REFRESH_COUNTS_H
#define TENANCY_JOB_SUBMIT_REFRESH_COUNTS_H

#include "model/verdict.h"

#include <jansson.h>

/* Each rule once, however many messages it has. Any thread may call it. */
void counts_add(const struct tenancy_verdict *verdict);

/* Whether there is news since the last counts_status(). */
bool counts_changed(void);

/* [{"tenant", "rule", "refused", "warned"}...]; NULL if memory runs out. */
json_t *counts_status(void);

#endif
