/* What slurmdbd has besides the tree. False comes with failure(). */
#ifndef STENANT_CLIENT_RECORDS_H
#define STENANT_CLIENT_RECORDS_H

#include "client/ask.h"
#include "client/tree.h"

/* Its texts may be NULL or empty. */
struct recorded_job {
    const char *cluster, *user, *account, *partition, *qos, *name, *state, *nodes;
    const char *asked, *held; /* as lists of TRES, by name */
    const char *comment, *admin_comment, *submit_line, *workdir, *constraint, *reservation, *wckey;
    uint32_t id, uid, gid;
    const char *label;                          /* 12, or 12+1 for a part of a heterogeneous job */
    const char *task;                           /* 12_3, for a task of an array; else NULL */
    uint32_t status;                            /* as from wait() */
    time_t submitted, eligible, started, ended; /* or 0 */
    uint32_t suspended_seconds;
    uint64_t limit_minutes; /* or TENANCY_UNSET */
};

/* slurmdbd answers all at once, with some kilobytes a job, so ask for a day at most. */
struct job_search {
    json_t *clusters, *accounts; /* the keys of objects; the second may be NULL, for all */
    time_t start, end;           /* the jobs that could run or ran in between */
    bool every_run;              /* of a job that was requeued or resized, and not only the last */
    /* For each, by id, until it gives false. Its scratch memory is freed afterwards. */
    bool (*visit)(const struct recorded_job *job, void *context);
    void *context;
    bool cancelled;  /* in place of those: the jobs that were cancelled in between, held ones too */
    uint32_t job_id; /* unless 0, only this job and its parts or tasks; it needs no times */
};
bool recorded_jobs_visit(struct dbd *dbd, const struct job_search *search);

struct coordinator {
    const char *user, *account;
};
typedef LIST_OF(struct coordinator) coordinator_list;
bool coordinators_read(struct dbd *dbd, coordinator_list *list);

/* From Slurm 23.02, a running controller never hears of a change that slurmdbd takes before that
 * controller is connected again. So after a start of slurmdbd, this waits for them. */
void controllers_await(struct dbd *dbd, const struct tree *tree);

#endif
