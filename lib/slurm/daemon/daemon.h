/* What a thread inside slurmctld may ask of it without taking its locks. */
#ifndef TENANCY_SLURM_DAEMON_DAEMON_H
#define TENANCY_SLURM_DAEMON_DAEMON_H

#include "model/balances.h"
#include "model/facts.h"

#include <stdbool.h>
#include <stdint.h>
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

/* associations.c: one user's associations, read from slurmctld's memory. */

struct associations {
    struct tenancy_accounting accounting;
    struct tenancy_arena *arena;
    uint32_t uid;

    /* The last one looked up: an admission asks several things about the same. */
    const char *account;
    const char *partition;
    bool exists;
};

/* Answers are copied to `arena`. Call it only where Slurm calls job_submit and job_modify. */
const struct tenancy_accounting *associations_open(struct associations *associations, uint32_t uid,
                                                   struct tenancy_arena *arena);

/* counter.c: a budget's limit in Slurm is an association's usage counter plus its balance. When the
 * counter falls, by decay or by a reset, the limit must fall as far, or the balance would grow
 * until the next tick. That is done in slurmctld's memory alone: it is at once, needs no slurmdbd,
 * and stores nothing. */

/* In minutes. */
struct counter {
    const struct tenancy_counter *of;
    uint64_t last; /* as the tick found it, and then as it was last seen */
    time_t since;  /* when it took that value, at the earliest */
    double fallen; /* since the tick */
};

/* For what a tick found at that time. */
struct counter counter_start(const struct tenancy_counter *found, time_t when);

/* Sets the association's GrpTRESMins in force to the stored one less `fallen`. Any thread of a
 * slurmctld that has finished starting may call it. */
void counter_follow(struct counter *counter, const char *cluster);

#endif
