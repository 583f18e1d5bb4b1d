/* The QOS that a job runs under: its own, and its partition's. Where a QOS and an association set
 * the same limit, Slurm uses that of the QOS alone, even if it is the looser. */
#ifndef TENANCY_ADMIT_REGIME_H
#define TENANCY_ADMIT_REGIME_H

#include "admit/admission.h"

/* One of the job's QOS in one of its partitions. */
struct regime {
    const struct venue *venue;    /* NULL: in all of them */
    struct tenancy_layers layers; /* the user's, below the policy's entries for these QOS */
    /* As Slurm has them. One that is not known has no name. */
    struct tenancy_slurm_qos of_job, of_partition;
    bool outside_quota;
};

/* What a QOS makes of a limit that holds across jobs. */
struct qos_effect {
    const struct tenancy_slurm_qos *by; /* NULL: it holds as written */
    const char *setting;                /* by sacctmgr's name */
    uint64_t value;                     /* TENANCY_UNLIMITED: Slurm does not look at it */
};

/* Follows a limit in a refusal, with the name of the QOS and its setting. */
#define QOS_CLASH                                                                                  \
    "and QOS %s would let jobs pass that by its %s. Use another QOS or partition, or ask an "      \
    "administrator"

/* Fills in all but `venue`, and lays the QOS over the `layers` that it has. The names are in lower
 * case; they and `accounting` may be NULL. */
void tenancy_regime_init(struct regime *regime, const struct tenancy_policy *policy,
                         const struct tenancy_accounting *accounting, const char *qos,
                         const char *partition_qos);

/* After the venues are settled. There is at least one regime, unless the job is refused. */
void regimes_settle(struct admission *admission);

/* Where the partitions that a job names differ in their QOS, Slurm runs it in one whose limits it
 * meets. So the others are taken off the job, unless that leaves none or Slurm would refuse it. */
void regimes_choose_partitions(struct admission *admission);

/* On an amount of a `quota`, or of `per_user`. */
struct qos_effect tenancy_regime_effect(const struct regime *regime,
                                        const struct tenancy_amount *amount, bool per_user);

/* On a project's balance: only `by` and `setting`, where its jobs could spend more than that. */
struct qos_effect tenancy_regime_effect_on_budget(const struct regime *regime,
                                                  enum tenancy_unit unit);

/* Slurm starts a job only if the balance covers its cost times this. */
double regime_cost_factor(const struct regime *regime);

#endif
