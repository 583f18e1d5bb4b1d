/* Why a job waits, in the policy's words where a setting of the policy holds it. */
#ifndef STENANT_REPORTS_WAITING_H
#define STENANT_REPORTS_WAITING_H

#include "policy/lookup.h"
#include "reports/report.h"

/* Fill in `report`, `jobs` and the policy of `users`, and zero the rest. */
struct waiting {
    struct report *report;
    job_list jobs; /* all that the controllers have */
    struct users users;
    json_t *in_use;
};

/* A sentence without its stop. */
const char *waiting_why(struct waiting *waiting, const struct job_record *job);
void waiting_clear(struct waiting *waiting);

#endif
