/* Slurm's will-run test for one job, by its own sbatch or srun: they work out much of a request,
 * and the site's cli_filter and SPANK plugins run in them. */
#ifndef STENANT_CLIENT_WILL_RUN_H
#define STENANT_CLIENT_WILL_RUN_H

#include "options/submission.h"
#include "util/util.h"

enum {
    WILL_RUN_MOST_LINES = 32,
};

enum will_run_outcome {
    WILL_RUN_NO_ANSWER,
    WILL_RUN_STARTS,
    WILL_RUN_NOT_NOW,  /* an error that a submission outlives, by waiting */
    WILL_RUN_NO_NODES, /* the job is valid, and the nodes that are in service cannot hold it */
    WILL_RUN_DENIED,   /* with no more said, as for a host that is not among AllocNodes */
    WILL_RUN_REFUSED,
};

struct will_run {
    enum will_run_outcome outcome;
    /* What the command said, without its name. Unless the job starts, there is at least one. */
    const char *lines[WILL_RUN_MOST_LINES];
    size_t line_count;
    time_t start; /* 0: not given, like NULL for the next two */
    const char *nodes;
    const char *partition;
};

/* The command runs as the request's user, who must be ours unless we are root, and with none of
 * the user's environment but the spelling's. */
void will_run_test(struct will_run *test, const struct tenancy_request *request,
                   const struct tenancy_spelling *spelling);

#endif
