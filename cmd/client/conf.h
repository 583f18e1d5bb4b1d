/* The settings of Slurm on which a policy depends, as JSON. Each is a question for
 * tenancy_client_ask(). */
#ifndef STENANT_CLIENT_CONF_H
#define STENANT_CLIENT_CONF_H

#include "util/util.h"

/* What slurm.conf says on this host. Texts: cluster, conf, job_submit, plugin_dir, plugstack,
 * priority, state_dir, tres. Numbers: slurm_uid, started. Flags: slurmdbd, enforce_associations,
 * enforce_limits, enforce_qos, prolog_alloc, prolog_in_job. `private`: a list of PrivateData's
 * words about tenants. */
json_t *tenancy_settings_written(const void *nothing, struct tenancy_cause *why);

/* The same as the controller has them, and `partitions`: each one's QOS, or null. */
json_t *tenancy_settings_running(const void *nothing, struct tenancy_cause *why);

/* From slurmdbd: `private`, or null from 26.05, which does not tell it; and `qos`, whose keys are
 * the names of the QOS. */
json_t *tenancy_settings_accounting(const void *nothing, struct tenancy_cause *why);

#endif
