/* A budget's limit in Slurm is an account's usage counter plus its balance. When the counter falls,
 * by decay or by a reset, the limit must fall as far, or the balance would grow until the next
 * tick. That is done in slurmctld's memory alone: it is at once, needs no slurmdbd, and stores
 * nothing. */
#ifndef TENANCY_SLURM_COUNTER_H
#define TENANCY_SLURM_COUNTER_H

#include <stdint.h>

/* In minutes of billing. */
struct counter {
    const char *account;
    uint64_t last;   /* as the tick found it, and then as it was last seen */
    uint64_t fallen; /* since the tick */
};

/* Sets the account's GrpTRESMins=billing in force to the stored one less `fallen`. Any thread of a
 * slurmctld that has finished starting may call it. */
void counter_follow(struct counter *counter, const char *cluster);

#endif
