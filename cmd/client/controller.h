/* What only a cluster's slurmctld knows. NULL comes with failure(). */
#ifndef STENANT_CLIENT_CONTROLLER_H
#define STENANT_CLIENT_CONTROLLER_H

#include "util/util.h"

struct session;

/* Its unfinished jobs: [{"id", "association": its id, "pending", "asks": {TRES: amount}}]. */
json_t *controller_jobs(const struct session *session, const char *cluster);

/* This cluster's decaying count of billing minutes for each of `accounts`, an array, as an object.
 * It first waits until slurmdbd has had all that the controller has to tell it. */
json_t *controller_counters(const json_t *accounts);

/* From Slurm 23.02, a running controller never hears of a change that slurmdbd takes before that
 * controller is connected again. So after a start of slurmdbd, this waits for them. */
void controllers_await(const struct session *session);

#endif
