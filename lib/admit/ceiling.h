/* Everything that bounds one job's size: per_job, and the quotas that it could never fit. */
#ifndef TENANCY_ADMIT_CEILING_H
#define TENANCY_ADMIT_CEILING_H

#include "admit/regime.h"

enum ceiling_kind {
    CEILING_PER_JOB,
    CEILING_PER_USER,
    CEILING_QUOTA,
};

struct ceiling {
    const struct tenancy_amount *amount;
    enum ceiling_kind kind;
    enum tenancy_level level;              /* but for a quota */
    const struct tenancy_layers *layers;   /* likewise */
    const struct tenancy_account *account; /* of a quota */
    const struct venue *venue;             /* NULL: in all of them */
    uint64_t taken;                        /* by the job's earlier components */
    const struct tenancy_amount *written;  /* NULL, unless a QOS makes `amount` of it */
    struct qos_effect effect;              /* of that QOS */
    struct ceiling *next;
};

/* NULL if there are none. */
struct ceiling *ceilings_gather(struct admission *admission);

/* The policy's key for it. */
const char *ceiling_rule(const struct ceiling *ceiling);

/* "role developer in tenant water allows 3 per job"; `named`: "3 GPUs per job". */
const char *ceiling_say(const struct ceiling *ceiling, bool named, struct tenancy_arena *arena);

#endif
