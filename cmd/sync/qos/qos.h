/* Slurm's QOS that would take jobs past a quota, a per_user limit or a budget. The plugin refuses
 * such jobs; this tells the administrator, and holds those that are waiting already. */
#ifndef STENANT_SYNC_QOS_QOS_H
#define STENANT_SYNC_QOS_QOS_H

#include "session/session.h"

/* A setting at fault, on this cluster. */
struct qos_finding {
    const char *text;
    const char *fix;  /* a command */
    bool unavoidable; /* it is a partition's QOS or a default one */
};
typedef LIST_OF(struct qos_finding) finding_list;
/* False comes with failure(). */
bool qos_survey(const struct tenancy_policy *policy, finding_list *findings);

/* For apply: notes what the survey finds. False, with failure(), if jobs cannot avoid it. */
bool qos_report(struct session *session);

/* Holds and releases waiting jobs, and appends that to `changes`. False comes with failure(). */
bool qos_hold_waiting(struct session *session, json_t *changes);

#endif
