/* The partitions and licences that a job gets in Slurm, so that Slurm keeps it within its share and
 * its user's limits. The policy, and the rest of admission, know only the site's own names. */
#ifndef TENANCY_ADMIT_ROUTE_H
#define TENANCY_ADMIT_ROUTE_H

#include "admit/admission.h"
#include "admit/trial.h"

/* route.c */

/* Puts the site's names in place of those of our partitions, and takes our licences out. */
void route_take_back(const struct tenancy_facts *facts, struct tenancy_request *job,
                     struct tenancy_arena *arena);

/* Refuses one that names a licence of ours in --tres-per-task. */
void route_check_task_licenses(const struct tenancy_request *job, struct tenancy_verdict *verdict);

/* Sets the verdict's `route`, once the job has its venues and its size. */
void route_job(struct admission *admission);

/* For an update: `routed` is the job as Slurm has it. With `moves` it gets other partitions. */
void route_update(struct admission *admission, const struct tenancy_request *routed, bool moves,
                  bool by_administrator);

/* The job, laid out in each of its venues. It points into itself. */
struct gauge {
    struct admission *admission;
    struct tenancy_asks asks;
    struct marks marks;
    struct trial trial;
};

/* False if it cannot be, and the job is then refused. */
bool gauge_init(struct gauge *gauge, struct admission *admission);

/* The most nodes that it could get in one of them. */
uint64_t gauge_nodes(const struct gauge *gauge, const struct fit *fit);

/* Keeps a new job that leaves its nodes to Slurm to the fewest that will do. */
void gauge_pin_nodes(struct gauge *gauge);

/* budget.c: under `when_spent: borrow`. */

/* Would the job cost something of a budget under which only borrowers start now? */
bool budget_is_spent(struct gauge *gauge);
/* For a job that is `unpaid`, once it has its route. */
void budget_check_route(struct admission *admission);

/* Both return the licences that the job needs, or NULL. */

/* lending.c: sets the rest of the verdict's `route` too. */
const char *lending_route(struct admission *admission);

/* per_user.c */
const char *per_user_licenses(struct admission *admission);

#endif
