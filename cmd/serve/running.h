/* Slurm's running jobs, as recycling sees them and acts on them. */
#ifndef STENANT_SERVE_RUNNING_H
#define STENANT_SERVE_RUNNING_H

#include "recycle/judge.h"
#include "samples/samples.h"

#include <slurm/slurm.h>

/* One job, or all parts of a heterogeneous one, which end together. The first part speaks for it.
 */
struct run {
    const slurm_job_info_t **parts;
    size_t part_count;
};

/* The running ones among `jobs`, in `arena`. */
size_t runs_list(const job_info_msg_t *jobs, struct tenancy_arena *arena, struct run **runs);

/* "12", or "12_3" for a task of an array: the bare number of its last task would mean all. */
struct tenancy_words run_name(const struct run *run);

/* Slurm's list does not say how a job's CPUs are spread over its nodes. Without `exactly`, each
 * node is taken to have them all, which can only make the job look more idle than it is; with it,
 * slurmctld is asked. */
void run_describe(const struct run *run, const struct samples *samples, uint32_t now, bool exactly,
                  struct tenancy_arena *arena, struct tenancy_running *job);

/* To the terminal of an interactive job, or the output of a batch job. */
void run_tell(const struct run *run, const char *message);

/* Writes the reason into the job's AdminComment, and cancels it. False, with errno, if it is no
 * longer that same run or Slurm refuses. */
bool run_end(const struct run *run, const char *reason, const char *message);

#endif
