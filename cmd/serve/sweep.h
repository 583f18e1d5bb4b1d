/* One round of recycling, in a worker. */
#ifndef STENANT_SERVE_SWEEP_H
#define STENANT_SERVE_SWEEP_H

#include "serve/service.h"

/* Judges every running job, and tells, ends and audits. `notices` (may be NULL) is what the last
 * round left: {"JOB@START": {REASON: [GIVEN, ENDS, REPORTED]}}. It answers its task with
 * {"notices": ...} for the next, or with {"trouble": TEXT} if it could judge nothing. */
void sweep(const struct service *service, const json_t *notices);

#endif
