/* Slurm's running jobs, as recycling sees them and acts on them. */
#ifndef STENANT_SERVE_RUNNING_H
#define STENANT_SERVE_RUNNING_H

#include "client/jobs.h"
#include "recycle/judge.h"
#include "samples/samples.h"

/* One job, or all parts of a heterogeneous one, which end together. The first part speaks for it.
 */
struct run {
    const struct job_record **parts;
    size_t part_count;
};

/* The running ones among `jobs`. */
size_t runs_list(const job_list *jobs, struct run **runs);

/* Slurm's list does not say how a job's CPUs are spread over its nodes. Without `exactly`, each
 * node is taken to have them all, which can only make the job look more idle than it is; with it,
 * slurmctld is asked. */
void run_describe(const struct run *run, const struct samples *samples, uint32_t now, bool exactly,
                  struct tenancy_running *job);

/* Writes the reason into the job's AdminComment, and cancels it. False, with failure(), if it is no
 * longer that same run or Slurm refuses. */
bool run_end(const struct run *run, const char *reason, const char *message);

#endif
