/* One admission in progress, and its steps. Each step has a file of its name. */
#ifndef TENANCY_ADMIT_ADMISSION_H
#define TENANCY_ADMIT_ADMISSION_H

#include "model/allocation.h"
#include "model/balances.h"
#include "model/limits.h"
#include "model/verdict.h"
#include "model/volume.h"
#include "plan/plan.h"

enum {
    TENANCY_MAX_VENUES = 256,
};

/* A partition in which the job could run. */
struct venue {
    const char *name;                          /* NULL: there are no facts to tell the default */
    const struct tenancy_partition *partition; /* NULL: not among the facts */
    struct tenancy_layers layers;
};

struct admission {
    const struct tenancy_policy *policy;
    const struct tenancy_facts *facts;
    const struct tenancy_amounts *earlier;
    struct tenancy_verdict *verdict;
    struct tenancy_request *job; /* the verdict's */
    bool updating;               /* the job exists: it can be refused, but not changed */

    const struct tenancy_request *before_rules; /* NULL: no rule has run */
    const char *account_as_given;
    const struct tenancy_tenant *tenant;
    struct tenancy_layers layers;
    struct venue *venues;
    size_t venue_count;
    struct venue only_venue;
    const struct tenancy_terms
        *terms;             /* if the job has passed them; its venue then has no layers */
    struct regime *regimes; /* see regime.h */
    size_t regime_count;
    /* What partitions that were taken off the job would have made of its having no time limit; 0 if
     * none was. */
    uint64_t dropped_minutes;
    const char *unpaid; /* why its budget leaves it only to borrow; NULL: it does not */
};

void admission_init(struct admission *admission, const struct tenancy_policy *policy,
                    const struct tenancy_facts *facts, const struct tenancy_request *request,
                    struct tenancy_verdict *verdict);
void admission_finish(struct admission *admission);
void admission_check_limits(struct admission *admission);

/* The user's own limits for 0, then those of each venue; NULL after the last. */
static inline const struct tenancy_layers *admission_layers(const struct admission *admission,
                                                            size_t index)
{
    if (index == 0)
        return &admission->layers;
    return index <= admission->venue_count ? &admission->venues[index - 1].layers : NULL;
}

/* "a, b or c", cut short if there are many; "none" if there are none. */
const char *admission_say_names(struct admission *admission, const char *const *names,
                                size_t count);

/* The partition whose association Slurm takes for the job, or NULL. */
const char *admission_first_partition(struct admission *admission);

/* Settles account, tenant, role and `layers`. False: refused, with nothing more to judge it by. */
bool identity_settle(struct admission *admission);
void identity_check_association(struct admission *admission);

/* Does the work of admission_check_limits() for a new job that passes its compiled terms. False,
 * with the job unchanged, for any other. */
bool terms_admit(struct admission *admission);

/* NULL if there is none, or if either argument is. */
const struct tenancy_partition *tenancy_partition_find(const struct tenancy_facts *facts,
                                                       const char *name);
/* Settles `venues`, and with them `regimes`. */
void access_find_venues(struct admission *admission, bool check);
void access_check_kind(struct admission *admission);
void access_check_qos(struct admission *admission);
/* The job's QOS, else the one that Slurm will give it; NULL if that is not known. */
const char *access_qos(struct admission *admission);

/* The first runs before identity_settle(), and the second after it. */
void rules_of_site(struct admission *admission);
void rules_of_tenant(struct admission *admission);
/* Does an update change a field that rules alone look at? `policy` may be NULL. */
bool rules_see_change(const struct tenancy_policy *policy, const struct tenancy_request *change);
void rules_check_update(struct admission *admission, const struct tenancy_request *before,
                        const struct tenancy_request *change);

void spec_fill_in(struct admission *admission);
void spec_check(struct admission *admission);
void runtime_check(struct admission *admission);
/* The job's time limit, else the one that Slurm will give it. */
uint64_t runtime_minutes(struct admission *admission);
/* The MaxWall that would hold it in one of its venues. */
uint64_t runtime_max_wall(struct admission *admission, size_t venue);
void priority_settle(struct admission *admission);
void size_check(struct admission *admission);
void size_refuse_unreadable(struct admission *admission, const char *gres);
/* After the job has its size and its time. */
void allocation_check(struct admission *admission);
/* Its part for a metered project. */
void budget_check(struct admission *admission);

/* Adds to the job's `exclude` the nodes that lack its tags, are another's, or do not share GPUs;
 * and refuses a job that needs one of them. It comes before size_check(), which then narrows the
 * job only to nodes that it can get. For an exempt user only tags count. */
void nodes_check(struct admission *admission);

/* Likewise for the nodes that could not mount its volumes, once those are settled. */
void nodes_check_bare(struct admission *admission);

/* Only turns the tags in the job's constraint into exclusions, and refuses nothing. */
void nodes_resolve_tags(struct admission *admission);

/* A rehearsal judges the same job on a verdict that nobody will read, to learn what would become of
 * it. */

/* As far as its account. */
void rehearse(const struct admission *real, struct admission *rehearsal,
              struct tenancy_verdict *verdict);
/* By all limits, as if it named that one partition and the policy were enforced. */
void rehearse_in(const struct admission *real, const char *partition, struct admission *rehearsal,
                 struct tenancy_verdict *verdict);
void end_rehearsal(const struct admission *real, struct tenancy_verdict *verdict);

/* charge.c: what Slurm bills for a job. */

/* What Slurm bills for holding `least` for `minutes`, in seconds of its billing unit. A GPU type
 * counts only where it has an amount of its own, beside the untyped one. `weights` is a partition's
 * TRESBillingWeights, or NULL. */
uint64_t tenancy_billing_seconds(const char *weights, enum tenancy_billing kind,
                                 const struct tenancy_amounts *least, uint64_t minutes);

/* output.c: a batch job's output, which must outlast the job. */

/* Refuses, in warn mode too, a batch job whose output or errors would be deleted with one of the
 * plan's volumes. It reads the job's `kind`, `user`, `workdir`, `output` and `error`. */
void tenancy_volumes_check_output(const struct tenancy_plan *plan,
                                  const struct tenancy_request *job,
                                  struct tenancy_verdict *verdict);

/* volumes.c: from a job's --volume options to its mount plan. */

/* Sets verdict->plan from verdict->job.volumes and the tenant's `always` volumes, or refuses the
 * job, in warn mode too. It reads the verdict's `account`, `role` and `exempt`, which must be
 * settled. `facts` may be NULL. Only for new jobs: one that was admitted keeps its plan. */
void tenancy_volumes_resolve(const struct tenancy_facts *facts, struct tenancy_verdict *verdict);

#endif
