/* What Slurm's accounting keeps for an association or a QOS, by sacctmgr's names. A policy may give
 * any of it under a key `slurm`, and `stenant apply` reads and writes Slurm's records by it. */
#ifndef TENANCY_MODEL_SLURM_SETTINGS_H
#define TENANCY_MODEL_SLURM_SETTINGS_H

#include "model/policy.h"

enum tenancy_setting_form {
    AS_NUMBER,
    AS_NUMBER_OR_ZERO, /* Slurm has 0 for none */
    AS_SHARES,         /* a number, or "parent" */
    AS_WALL_MINUTES,
    AS_SECONDS,
    AS_SECONDS_OR_ZERO,
    AS_TRES, /* its name goes on with that of a resource: GrpTRES:gres/gpu */
    AS_FACTOR,
    AS_FACTOR_OR_ONE, /* Slurm has 1 for none */
    AS_QOS_FLAGS,
    AS_PREEMPT_MODE,
};

/* ROW(name, form, its member in Slurm's record) */
/* clang-format off */
#define SHARED_SETTINGS(ROW) \
    ROW("MinPrioThresh", AS_NUMBER, min_prio_thresh) \
    ROW("GrpJobs", AS_NUMBER, grp_jobs) \
    ROW("GrpJobsAccrue", AS_NUMBER, grp_jobs_accrue) \
    ROW("GrpSubmitJobs", AS_NUMBER, grp_submit_jobs) \
    ROW("GrpWall", AS_WALL_MINUTES, grp_wall) \
    ROW("MaxWall", AS_WALL_MINUTES, max_wall_pj) \
    ROW("GrpTRES:", AS_TRES, grp_tres) \
    ROW("GrpTRESMins:", AS_TRES, grp_tres_mins) \
    ROW("GrpTRESRunMins:", AS_TRES, grp_tres_run_mins) \
    ROW("MaxTRES:", AS_TRES, max_tres_pj) \
    ROW("MaxTRESPerNode:", AS_TRES, max_tres_pn) \
    ROW("MaxTRESMins:", AS_TRES, max_tres_mins_pj)

#define ASSOCIATION_SETTINGS(ROW) \
    ROW("Fairshare", AS_SHARES, shares_raw) \
    ROW("Priority", AS_NUMBER, priority) \
    SHARED_SETTINGS(ROW) \
    ROW("MaxJobs", AS_NUMBER, max_jobs) \
    ROW("MaxJobsAccrue", AS_NUMBER, max_jobs_accrue) \
    ROW("MaxSubmitJobs", AS_NUMBER, max_submit_jobs) \
    ROW("MaxTRESRunMins:", AS_TRES, max_tres_run_mins)

#define QOS_SETTINGS(ROW) \
    ROW("Priority", AS_NUMBER_OR_ZERO, priority) \
    SHARED_SETTINGS(ROW) \
    ROW("MaxJobsPA", AS_NUMBER, max_jobs_pa) \
    ROW("MaxJobsPU", AS_NUMBER, max_jobs_pu) \
    ROW("MaxJobsAccruePA", AS_NUMBER, max_jobs_accrue_pa) \
    ROW("MaxJobsAccruePU", AS_NUMBER, max_jobs_accrue_pu) \
    ROW("MaxSubmitJobsPA", AS_NUMBER, max_submit_jobs_pa) \
    ROW("MaxSubmitJobsPU", AS_NUMBER, max_submit_jobs_pu) \
    ROW("MaxTRESPA:", AS_TRES, max_tres_pa) \
    ROW("MaxTRESPU:", AS_TRES, max_tres_pu) \
    ROW("MaxTRESRunMinsPA:", AS_TRES, max_tres_run_mins_pa) \
    ROW("MaxTRESRunMinsPU:", AS_TRES, max_tres_run_mins_pu) \
    ROW("MinTRES:", AS_TRES, min_tres_pj) \
    ROW("GraceTime", AS_SECONDS_OR_ZERO, grace_time) \
    ROW("PreemptExemptTime", AS_SECONDS, preempt_exempt_time) \
    ROW("PreemptMode", AS_PREEMPT_MODE, preempt_mode) \
    ROW("Flags", AS_QOS_FLAGS, flags) \
    ROW("UsageFactor", AS_FACTOR_OR_ONE, usage_factor) \
    ROW("UsageThreshold", AS_FACTOR, usage_thres) \
    ROW("LimitFactor", AS_FACTOR, limit_factor)
/* clang-format on */

struct tenancy_slurm_setting {
    const char *name; /* with its resource, in lower case */
    /* A number of minutes, seconds or MiB; a factor by %g; flags in the order of their bits. NULL:
     * it is to be cleared. */
    const char *value;
    const struct tenancy_slurm_setting *next;
};

enum {
    TENANCY_FLAG_BITS = 16,
};

/* The names of the bits of AS_QOS_FLAGS or AS_PREEMPT_MODE; NULL for one without. */
const char *const *tenancy_flag_names(enum tenancy_setting_form form);

/* Returns their bits, or UINT32_MAX if the list has another name. */
uint32_t tenancy_flags_read(enum tenancy_setting_form form, const char *list);

/* NULL for none. */
const char *tenancy_flags_say(enum tenancy_setting_form form, uint32_t bits,
                              struct tenancy_arena *arena);

/* A member's `slurm` is kept apart, since few of very many have one. This is its key in the
 * policy's `member_settings`. */
struct tenancy_member_key {
    char text[40];
};
struct tenancy_member_key tenancy_member_key(const struct tenancy_member *member);

#endif
