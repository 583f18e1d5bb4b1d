/* The site in site/: its policy, cluster, balances and jobs. */
#ifndef TENANCY_TESTS_SITE_H
#define TENANCY_TESTS_SITE_H

#include "load/load.h"
#include "model/balances.h"
#include "options/submission.h"

struct site {
    const char *path; /* of the policy's main file */
    struct tenancy_sources sources;
    struct tenancy_policy *policy;
    struct tenancy_facts *facts;
    const char *facts_text;
    const char *balances_text;
    const char *jobs[128]; /* lines for job_judge() */
    size_t job_count;
    struct tenancy_arena arena;
};

/* Loads it on the first call, from $srcdir or the working directory. */
const struct site *site(void);

/* What was said or decided, to compare. Writing to it allocates nothing. */
struct record {
    size_t length;
    char text[65536];
};

void record_clear(struct record *record);
void record_add(struct record *record, const char *format, ...) PRINTF_LIKE(2, 3);
void record_notes(struct record *record, const struct tenancy_notes *notes);
void record_plan(struct record *record, const struct tenancy_plan *plan);

struct job {
    struct tenancy_user user;
    struct tenancy_submission submission;
    struct tenancy_submission change;
    struct tenancy_verdict update;
    const char *trouble; /* why there is no verdict */
    bool admitted;       /* and so is its update, if it has one */
    bool lacked_memory;
};

/* `line` is a user, sbatch's options, and perhaps => and the options of an update. Walter alone is
 * in a group, water. `script` and `facts` may be NULL. */
void job_judge(struct job *job, const struct tenancy_policy *policy,
               const struct tenancy_facts *facts, const char *line, const char *script, bool trace);
/* All that a user or Slurm would get of it. */
void record_job(struct record *record, const struct job *job);
void job_clear(struct job *job);

#endif
