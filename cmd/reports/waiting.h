/* Why a job waits, in the policy's words where a setting of the policy holds it. */
#ifndef STENANT_REPORTS_WAITING_H
#define STENANT_REPORTS_WAITING_H

#include "reports/report.h"

/* Fill in the first two, and zero the rest. */
struct waiting {
    struct report *report;
    json_t *jobs; /* all of LIVE_JOBS */
    json_t *in_use;
    json_t *users;
};

/* A sentence without its stop. */
json_t *waiting_why(struct waiting *waiting, const json_t *job);
void waiting_clear(struct waiting *waiting);

#endif
