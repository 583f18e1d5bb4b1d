/* The names of an association's settings: see tree.h. */
#ifndef STENANT_CLIENT_SETTINGS_H
#define STENANT_CLIENT_SETTINGS_H

#include "client/tree.h"
#include "model/allocation.h"

#define SETTING_BUDGET "GrpTRESMins:billing"
#define SETTING_DEFAULT_QOS "DefaultQOS"
#define SETTING_PREEMPT "Preempt" /* of a QOS: names, in order and with commas between */
#define SETTING_COUNT "Count"     /* of a licence */
#define SETTING_QOS_PREFIX "QOS:"

/* Does it hold jobs back, as shares and titles do not? */
bool setting_is_limit(const char *name);
/* The two that follow a balance: of all that is used, and of what running jobs may still use. */
struct budget_settings {
    const char *whole, *running;
};
extern const struct budget_settings budget_settings[TENANCY_UNITS];
bool setting_is_budget_in(const char *name, enum tenancy_unit unit);
/* In any unit. */
bool setting_is_budget(const char *name);
/* Is it MaxWall, or a resource's MaxTRES? */
bool setting_is_per_job(const char *name);

/* Does Slurm overlook an association's count of jobs (GrpJobs, MaxSubmitJobs and so on) for those
 * under this QOS? */
bool qos_replaces_count(const struct association *qos, const char *name);

/* The resource in a name such as GrpTRES:cpu; NULL if there is none. */
const char *setting_tres(const char *name);

/* As a policy's key `slurm` has it, for a QOS or else an association. NULL if it cannot. */
json_t *setting_as_written(const char *name, const char *value, bool of_qos);

/* The names in a list, each once and in order. NULL if it has none. */
const char *sorted_list(const char *list);

/* For a limit per job, since Slurm has no value that lifts an inherited one. */
uint64_t setting_largest(const char *name);

/* What a setting is once it is cleared. NULL: absent. */
const char *setting_default(const char *name);

#endif
