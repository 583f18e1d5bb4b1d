/* Whether Slurm would take a job: its will-run test, read as a submission would come out. */
#ifndef STENANT_JUDGE_SLURM_VERDICT_H
#define STENANT_JUDGE_SLURM_VERDICT_H

#include "client/will_run.h"
#include "judge/setting.h"

struct slurm_verdict {
    bool takes;
    /* Why not, or why it would wait with no start in sight. What the policy's verdict says too is
     * left out. */
    const char *reasons[WILL_RUN_MOST_LINES];
    size_t reason_count;
    time_t start; /* 0: no estimate */
    const char *nodes;
    const char *partition;
};

/* For a submission that has been judged. False, with a note, if Slurm's word is not to be had. */
bool slurm_verdict_ask(struct slurm_verdict *verdict, struct setting *setting,
                       struct tenancy_submission *submission);

#endif
