/* What Slurm's scheduler does not do by itself for guarantees and for per_user. It keeps no state
 * but a mark in a job's stamp, so the service and a tick can both do it, and either can be killed.
 */
#ifndef TENANCY_SYNC_STEWARD_STEWARD_H
#define TENANCY_SYNC_STEWARD_STEWARD_H

#include "policy/shares.h"
#include "session/session.h"

/* steward.c: both append events to `changes`. False comes with failure(). */

/* Sees to victims, and reclaims quota. For a policy that lends on this cluster. */
bool steward_turn(const struct tenancy_policy *policy, json_t *changes);

/* That, after giving jobs the partitions and licences that they should have by now. */
bool steward_round(struct session *session, json_t *changes);

struct steward {
    const struct tenancy_policy *policy;
    struct tenancy_facts *facts;
    job_list jobs;
    struct users users;
    json_t *changes;
    const char *trouble; /* one job that Slurm will not change does not stop the others */
};

/* Notes failure() unless `done`, which it returns. */
bool steward_did(struct steward *steward, const struct job_record *job, bool done);

/* routes.c: for the jobs that wait. */
void renew_routes(struct steward *steward);

/* licenses.c: a job is admitted with licences for the most that it could get. */
void renew_licenses(struct steward *steward, const struct records *applied);

/* reclaim.c: Slurm preempts for a job only once its quotas have room. So the borrowers that fill
 * a quota of a job within its guarantee are chosen here. */
void reclaim_quotas(struct steward *steward, struct shares *shares);

/* victims.c */

/* Is it a borrower that has had its notice, from Slurm or from us? */
bool is_victim(const struct job_record *job);

/* Is it one of ours, and still holds its resources? */
bool is_reclaimed(const struct job_record *job);

void victim_choose(struct steward *steward, struct job_record *job,
                   const struct job_record *for_job);

/* Tells, ends and requeues them. */
void victims_follow(struct steward *steward);

/* From 23.02, Slurm counts a preemption towards MaxBatchRequeue, as if a node had failed. */
void victims_release(struct steward *steward, struct dbd *dbd);

#endif
