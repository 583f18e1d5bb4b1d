/* A budget's limit in Slurm is an account's usage counter plus its balance. When the counter falls,
 * by decay or by a reset, the limit must fall as far, or the balance would grow until the next
 * tick. That is done in slurmctld's memory alone: it is at once, needs no slurmdbd, and stores
 * nothing. */
#ifndef TENANCY_SLURM_DAEMON_COUNTER_H
#define TENANCY_SLURM_DAEMON_COUNTER_H

#include <stdint.h>
#include <time.h>

/* In minutes of billing. */
struct counter {
    const char *account;
    uint64_t last; /* as the tick found it, and then as it was last seen */
    time_t since;  /* when it took that value, at the earliest */
    double fallen; /* since the tick */
};

/* For what a tick found at that time. */
struct counter counter_start(const char *account, uint64_t minutes, time_t when);

/* Sets the account's GrpTRESMins=billing in force to the stored one less `fallen`. Any thread of a
 * slurmctld that has finished starting may call it. */
void counter_follow(struct counter *counter, const char *cluster);

#endif
