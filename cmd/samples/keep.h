/* What `watch` has measured, summed for each job and for each day in the books. The tables:
 *
 *   job_use   for each run of a job: what it `held`, how much of that was measured, how much of
 *             that was `idle`, and the `peak` on any of its nodes
 *   day_idle  the second and third for each day, tenant and user
 *
 * Amounts are hundredths of a second of a CPU, a MiB or a GPU. Peaks are thousandths of a CPU, MiB
 * and GPUs. `cost` is that of what was idle, in millionths. */
#ifndef STENANT_SAMPLES_KEEP_H
#define STENANT_SAMPLES_KEEP_H

#include "books/store.h"
#include "client/jobs.h"
#include "recycle/judge.h"

/* The categories of the three measures, which are also the columns' names. */
extern const char *const measure_names[TENANCY_MEASURES];

/* readings.c: the nodes' reports since they were last kept. */

struct job_reading {
    uint32_t job;
    uint32_t use[TENANCY_MEASURES]; /* for GPUs, the percent of all together */
    uint32_t gpus;                  /* that it had processes on */
};

struct reading {
    int64_t from, until;               /* milliseconds since the epoch */
    uint32_t absent[TENANCY_MEASURES]; /* the use of a job with no process: 0, or not measured */
    LIST_OF(struct job_reading) jobs;
    const struct reading *next;
};

struct readings {
    struct scope *memory;
    struct tenancy_map nodes; /* a name, to its latest reading */
    int64_t since;
};

/* For a sound report. `*readings` is made if it is NULL. */
void readings_add(struct readings **readings, const char *node, const json_t *report, int64_t now);
/* NULL does nothing. */
void readings_free(struct readings *readings);
int64_t readings_clock(void);

/* keep.c */

struct job_use {
    const struct job_record *job;
    double held[TENANCY_MEASURES], measured[TENANCY_MEASURES], idle[TENANCY_MEASURES];
    uint32_t peak[TENANCY_MEASURES];
};
typedef LIST_OF(struct job_use) use_list;

/* Of those among the jobs that ran while they were taken. */
use_list readings_sum(const struct readings *readings, const job_list *jobs);

/* Adds that to the books, once. It must be in the policy's zone. False comes with failure(). */
bool uses_keep(struct store *store, const struct tenancy_policy *policy,
               const struct readings *readings, const use_list *uses);

#endif
