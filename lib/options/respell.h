/* One component's options, spelled out so that Slurm's own command reads just what we have read. */
#ifndef TENANCY_OPTIONS_RESPELL_H
#define TENANCY_OPTIONS_RESPELL_H

#include "options/submission.h"

/* They name no program to run and no file to read, so they may be used with another's rights. */
struct tenancy_spelling {
    const char **options;   /* each --NAME or --NAME=VALUE; ends with NULL */
    const char **variables; /* each SBATCH_NAME=VALUE; ends with NULL */
    bool held;
    bool dependent;
    /* An option that bears on Slurm's answer, and that cannot be handed on; NULL: none. */
    const char *withheld;
};

/* False: out of memory. */
bool tenancy_submission_respell(struct tenancy_submission *submission, size_t component,
                                struct tenancy_spelling *spelling);

#endif
