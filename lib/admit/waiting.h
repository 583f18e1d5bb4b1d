/* Which nodes are closed to a job that is waiting, now that nodes have come, gone or changed. */
#ifndef TENANCY_ADMIT_WAITING_H
#define TENANCY_ADMIT_WAITING_H

#include "model/nodes.h"
#include "model/verdict.h"

/* Lists of nodes are host lists, and may be NULL. */
struct tenancy_waiting {
    const struct tenancy_request *job; /* as Slurm has it */
    const char *tags;                  /* these two are the verdict's of last time */
    const char *kept_off;
    const char *unapplied; /* nodes whose owner is only written so far */
    bool has_volumes;
    bool user_is_known; /* with their groups, and so their limits */
    bool stays_home;    /* keep it to its owner's nodes, if it fits there */
};

struct tenancy_placement {
    bool changed;
    const char *own;                       /* what else the job excludes */
    const struct tenancy_node_rule *owner; /* a node of the owner whose nodes it could use */
    bool spans;                            /* it needs shared nodes too */
};

/* For a verdict fresh from tenancy_verdict_init(), of which it sets `kept_off` alone. */
struct tenancy_placement tenancy_place_waiting(const struct tenancy_policy *policy,
                                               const struct tenancy_facts *facts,
                                               const struct tenancy_waiting *waiting,
                                               struct tenancy_verdict *verdict);

#endif
