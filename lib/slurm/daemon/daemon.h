/* What a thread inside slurmctld may ask of it without taking its locks. */
#ifndef TENANCY_SLURM_DAEMON_DAEMON_H
#define TENANCY_SLURM_DAEMON_DAEMON_H

#include <stdbool.h>
#include <time.h>

/* When each last changed, in whole seconds. */
struct daemon_changes {
    time_t configuration;
    time_t partitions;
    time_t reservations;
    time_t nodes; /* also with every job that starts or ends */
};
struct daemon_changes daemon_changes(void);

/* False while it starts, and in a standby controller that has never taken over. */
bool daemon_has_state(void);

/* False in those cases too, and in a backup that has given control back. */
bool daemon_in_control(void);

/* Has it opened its port? A request made earlier sleeps a second before its next try. */
bool daemon_listens(void);

#endif
