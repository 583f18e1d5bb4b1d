/* Would Slurm, as it is set up, enforce the limits that are applied? */
#ifndef STENANT_SYNC_ENFORCEMENT_H
#define STENANT_SYNC_ENFORCEMENT_H

#include "session/session.h"

/* An array with a line for each reason why it would not, which ends with the fix. It goes by
 * session->applied, and by the running slurmctld or, if that is down, by slurm.conf. */
json_t *enforcement_gaps(const struct session *session);

/* Does this AccountingStorageTRES have the resource, or need it not? */
bool tres_is_tracked(const char *tracked, const char *name);

#endif
