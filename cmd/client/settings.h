/* An association's settings, between the text of tree.h and Slurm's records. */
#ifndef STENANT_CLIENT_SETTINGS_H
#define STENANT_CLIENT_SETTINGS_H

#include "client/tree.h"

#include <slurm/slurmdb.h>

#define SETTING_BUDGET "GrpTRESMins:billing"
#define SETTING_RUNNING_BUDGET "GrpTRESRunMins:billing"
#define SETTING_QOS_PREFIX "QOS:"

json_t *settings_from_slurm(const struct tree *tree, const slurmdb_assoc_rec_t *record);
json_t *settings_from_qos(const struct tree *tree, const slurmdb_qos_rec_t *record);

/* Fills in a record fresh from slurmdb_init_assoc_rec(); null clears a limit. Parent and
 * Description are not handled. Its text is in `arena`, but its qos_list is the caller's to destroy.
 */
void settings_to_slurm(const struct tree *tree, json_t *settings, struct tenancy_arena *arena,
                       slurmdb_assoc_rec_t *record);
/* Likewise, after slurmdb_init_qos_rec(). */
void settings_to_qos(const struct tree *tree, json_t *settings, struct tenancy_arena *arena,
                     slurmdb_qos_rec_t *record);

/* Does it hold jobs back, as shares and titles do not? */
bool setting_is_limit(const char *name);
/* Is it one that follows a balance? */
bool setting_is_budget(const char *name);
/* Is it MaxWall, or a resource's MaxTRES? */
bool setting_is_per_job(const char *name);

/* Does Slurm overlook an association's count of jobs (GrpJobs, MaxSubmitJobs and so on) for those
 * under this QOS? */
bool qos_replaces_count(const struct association *qos, const char *name);

/* The resource in a name such as GrpTRES:cpu; NULL if there is none. */
const char *setting_tres(const char *name);

/* For a limit per job, since Slurm has no value that lifts an inherited one. */
uint64_t setting_largest(const char *name);

/* What a setting is once it is cleared. NULL: absent. */
const char *setting_default(const char *name);

/* Parses Slurm's "1=4,2=16000" or "cpu=4,mem=16G" into an object of numbers; memory in MiB. */
json_t *tres_parse(const char *text);

#endif
