/* One user's associations, read from slurmctld's memory. */
#ifndef TENANCY_SLURM_DAEMON_ASSOCIATIONS_H
#define TENANCY_SLURM_DAEMON_ASSOCIATIONS_H

#include "model/facts.h"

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

#endif
