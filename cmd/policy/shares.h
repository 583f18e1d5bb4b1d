/* How each share of the lent nodes is used. All is in scratch memory. */
#ifndef TENANCY_POLICY_SHARES_H
#define TENANCY_POLICY_SHARES_H

#include "client/jobs.h"
#include "model/lending.h"
#include "policy/lookup.h"
#include "util/render.h"

struct share_use {
    uint64_t guaranteed;
    uint64_t used;     /* by jobs that run within it */
    uint64_t borrowed; /* by its tenants' jobs that can be preempted */
    uint64_t lent;     /* its part of what others borrow, by how much of it is idle */
};

struct shares {
    const struct tenancy_policy *policy;
    const struct tenancy_lending *lending;
    const struct tenancy_facts *facts;
    struct share_use **of_tenant;             /* by its index, and last the common one */
    uint64_t outside[TENANCY_MAX_GUARANTEED]; /* held on those nodes by jobs in no share */
};

/* `jobs` may be of any clusters. NULL if no guarantee holds on that of the facts. */
struct shares *shares_sum(const struct tenancy_policy *policy, const struct tenancy_facts *facts,
                          const job_list *jobs);

/* For each of the lending's resources. */
struct share_use *share_of(const struct shares *shares, const struct tenancy_tenant *holder);

/* Whose share it runs in or waits for; if it only borrows, its tenant's. */
const struct tenancy_tenant *share_holder_of(const struct shares *shares,
                                             const struct job_record *job);

/* As how much of the resource at that index it counts. */
uint64_t share_need(const struct shares *shares, const struct job_record *job, size_t index);

/* The first resource of which the job's share has too little free; past the last if there is none.
 */
size_t share_lacks(const struct shares *shares, const struct job_record *job);

/* Adds rows of the shape Share. */
void share_describe(json_t *rows, const struct shares *shares, const struct tenancy_tenant *holder);

/* For a table of those. The second readies them for it, and returns them. */
extern const struct column share_columns[];
json_t *share_rows(json_t *rows);

/* Notes what keeps the guarantees from being met all at once. It asks Slurm for its nodes. */
void shares_note_shortfall(const struct shares *shares, struct asking how);

#endif
