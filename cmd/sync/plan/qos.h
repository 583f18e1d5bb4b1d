/* What the planner does about QOS, whose limits Slurm takes in place of an association's. */
#ifndef STENANT_SYNC_PLAN_QOS_H
#define STENANT_SYNC_PLAN_QOS_H

#include "sync/plan/plan.h"

/* Adds a step for each QOS that the policy gives limits, and keeps members' counts of jobs in force
 * under every QOS. After plan_wants(). */
void plan_qos(struct plan *plan);

/* Was this association's count of jobs applied under other QOS than Slurm has now? */
bool counts_lag(const struct session *session, const char *key);

#endif
