/* Slurm's library for a command that must outlive it: the library ends the process over a missing
 * or faulty slurm.conf, and tries a silent controller for minutes. Not for plugins: this forks. */
#ifndef STENANT_CLIENT_CLIENT_H
#define STENANT_CLIENT_CLIENT_H

#include "model/facts.h"
#include "util/util.h"

/* Calls slurm_init(), once, if a child process survives doing so. */
bool tenancy_client_start(struct tenancy_cause *why);

/* Runs `ask` in a child process with Slurm initialised, and brings back its answer. NULL, with the
 * reason, if it fails, dies or takes over `seconds`. */
json_t *tenancy_client_ask(json_t *(*ask)(const void *question, struct tenancy_cause *why),
                           const void *question, int seconds, struct tenancy_cause *why);

/* The cluster's facts within a few seconds, or NULL with the reason. */
struct tenancy_facts *tenancy_client_facts(struct tenancy_cause *why);
json_t *tenancy_client_describe(struct tenancy_cause *why);

#endif
