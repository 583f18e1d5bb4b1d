/* The keys of a `limits` block. Reading, inheritance, tightening, `stenant me`, the schema and the
 * console's forms all follow this table, so a new key is a row here and its check in lib/admit/. */
#ifndef TENANCY_MODEL_LIMIT_KEYS_H
#define TENANCY_MODEL_LIMIT_KEYS_H

#include <stdbool.h>

/* ROW(id, key, form, how a job is judged by it, title, description) */
/* clang-format off */
#define LIMIT_KEYS(ROW) \
    ROW(PER_JOB, "per_job", FORM_JOB_AMOUNTS, JUDGED_BY_TERMS, "For one job", \
        "The most that one job may hold.") \
    ROW(PER_USER, "per_user", FORM_USER_AMOUNTS, JUDGED_BY_TERMS, "For one user, at one time", \
        "The most that one user may hold at a time, in all of the tenant's accounts.") \
    ROW(MAX_TIME, "max_time", FORM_MINUTES, JUDGED_BY_TERMS, "Longest time", \
        "The longest time limit, such as 12h or 2d.") \
    ROW(DEFAULT_TIME, "default_time", FORM_MINUTES, JUDGED_BY_TERMS, "Default time", \
        "The time limit of a job that gives none.") \
    ROW(MAX_PRIORITY, "max_priority", FORM_PRIORITY, JUDGED_BY_TERMS, "Highest priority", \
        "The highest --tenant-priority, 1 to 9.") \
    ROW(DEFAULT_PRIORITY, "default_priority", FORM_PRIORITY, JUDGED_BY_TERMS, "Default priority", \
        "The priority of a job that gives none.") \
    ROW(KINDS, "kinds", FORM_KINDS, JUDGED_BY_TERMS, "Kinds of job", \
        "The kinds of job that are allowed.") \
    ROW(QOS, "qos", FORM_QOS, JUDGED_BY_TERMS, "QOS", "The QOS that jobs may use.") \
    ROW(DEFAULT_QOS, "default_qos", FORM_ONE_QOS, JUDGED_LATER, "Default QOS", \
        "The QOS of a job that gives none.") \
    ROW(SPECS, "specs", FORM_SPECS, JUDGED_BY_TERMS, "Specs", "The specs that jobs may use.") \
    ROW(REQUIRE_SPEC, "require_spec", FORM_SWITCH, JUDGED_BY_TERMS, "Must name a spec", \
        "Every job must name a spec.") \
    ROW(BORROW, "borrow", FORM_CHOICE, JUDGED_LATER, "Borrows unless told", \
        "Whether a job with no --borrow may run past the guarantee, and be preempted.") \
    ROW(RECYCLE, "recycle", FORM_RECYCLING, JUDGED_LATER, "Recycling", \
        "Any one entry ends a running job, once all its conditions hold.") \
    ROW(RECYCLE_NOTICE, "recycle_notice", FORM_SECONDS, JUDGED_LATER, "Notice before recycling", \
        "How long before a job is recycled its user is told.")
/* clang-format on */

#define LIMIT_ID(id, ...) LIMIT_##id,
enum tenancy_limit {
    LIMIT_KEYS(LIMIT_ID) TENANCY_LIMITS
};

/* What a value looks like, which member of struct tenancy_setting holds it, and which is tighter.
 */
enum tenancy_limit_form {
    FORM_JOB_AMOUNTS,  /* amounts; less of each */
    FORM_USER_AMOUNTS, /* likewise, with counts of jobs */
    FORM_MINUTES,      /* number; less */
    FORM_SECONDS,      /* likewise */
    FORM_PRIORITY,     /* likewise, from 1 to 9 */
    FORM_SWITCH,       /* number, 0 or 1; on */
    FORM_CHOICE,       /* likewise; neither */
    FORM_KINDS,        /* number, as bits of enum tenancy_kind; a subset */
    FORM_QOS,          /* names, in lower case; a subset */
    FORM_ONE_QOS,      /* names, of which there is one; any that the platform lists */
    FORM_SPECS,        /* names; a subset */
    FORM_RECYCLING,    /* recycling; further entries */
};

enum tenancy_judging {
    JUDGED_IN_FULL,  /* by its own check alone, which every job under it then goes through */
    JUDGED_BY_TERMS, /* lib/admit/terms.c knows it too */
    JUDGED_LATER,    /* by Slurm, once it is routed, or while it runs */
};

struct tenancy_limit_key {
    const char *name;
    enum tenancy_limit_form form;
    enum tenancy_judging judged;
    const char *title;
    const char *description;
};

extern const struct tenancy_limit_key tenancy_limit_keys[TENANCY_LIMITS];

/* TENANCY_LIMITS if there is none. */
enum tenancy_limit tenancy_limit_named(const char *name);

static inline bool limit_has_amounts(enum tenancy_limit id)
{
    return tenancy_limit_keys[id].form <= FORM_USER_AMOUNTS;
}

static inline bool limit_has_names(enum tenancy_limit id)
{
    return tenancy_limit_keys[id].form >= FORM_QOS && tenancy_limit_keys[id].form <= FORM_SPECS;
}

#endif
