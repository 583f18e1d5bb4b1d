/* The jobs that a caller may see: their own, and all of a tenant that they administer. */
#ifndef STENANT_REPORTS_JOBS_H
#define STENANT_REPORTS_JOBS_H

#include "reports/report.h"

/* NULL: any. */
struct job_filter {
    const struct tenancy_tenant *tenant;
    const char *job; /* 12, or 12_3 */
    const char *project, *user, *cluster, *partition, *node, *state;
    bool past; /* also those that have ended */
    size_t limit;
};

/* The newest first. NULL with failure(). */
json_t *report_jobs(struct report *report, const struct job_filter *filter);

/* The one that the parameters `job` and `cluster` name. NULL with failure(). */
const struct job_record *report_job(struct report *report);

/* For a table of jobs. The second readies them for it, and returns them. */
extern const struct column job_columns[];
json_t *job_rows(json_t *jobs);

#endif
