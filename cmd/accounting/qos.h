/* What the planner does about QOS, whose limits Slurm takes in place of an association's. */
#ifndef STENANT_ACCOUNTING_QOS_H
#define STENANT_ACCOUNTING_QOS_H

#include "accounting/plan.h"

/* Adds a step for each QOS that the policy gives limits, and keeps members' counts of jobs in force
 * under every QOS. After plan_wants(). */
void plan_qos(struct plan *plan);

/* Was this association's count of jobs applied under other QOS than Slurm has now? */
bool counts_lag(const struct session *session, const char *key);

#endif
