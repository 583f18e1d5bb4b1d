/* The difference between a policy and Slurm's accounting. Three things are compared for each
 * association and QOS: what the policy wants, what Slurm has, and the books' record. */
#ifndef STENANT_SYNC_PLAN_PLAN_H
#define STENANT_SYNC_PLAN_PLAN_H

#include "client/jobs.h"
#include "client/write.h"
#include "session/session.h"

/* What becomes of one association. */
struct step {
    const char *key, *cluster, *account, *user, *partition;
    const struct association *actual;     /* NULL: Slurm has none */
    struct record before, record;         /* in the books, and what that is to be */
    const struct tenancy_member *member;  /* the entry that a member comes by */
    const struct tenancy_role *role;      /* of a member or guest whom limits hold; else NULL */
    const struct budget_settings *budget; /* those of its settings that follow a balance; or NULL */
    bool backs_out;                       /* the policy only warns */
    bool shared;                          /* other controllers apply it too */
    bool leaving;                         /* it has left the policy */
    bool is_default;                      /* it is to be its user's default */
    bool stays_default;                   /* it goes as their default, since they have no other */

    enum action action;
    json_t *set;         /* the settings to write */
    const char *refusal; /* why it cannot be removed */
    json_t *jobs;        /* the ids of those that the step would strand; may be NULL */
    json_t *events;
    struct step *next;
};

struct people;
struct plan;

struct plan_scope {
    bool prune; /* remove what has left the policy */
    /* If not NULL, only the associations of these users (the keys of an object), in accounts that
     * have been applied; and if `tenant` is not NULL, only there. */
    json_t *users;
    const char *tenant;
    const json_t *coming; /* accounts that count as applied for that; may be NULL */
    /* Only users whose groups have changed since they were applied, or who have come to exist. */
    bool groups_only;
    /* If not NULL, called once all steps are compared, to take back those that are not wanted. */
    void (*narrow)(struct plan *plan, void *context);
    void *context;
};

struct plan {
    struct session *session;
    struct plan_scope scope;
    struct step *steps, **last;
    struct tenancy_map by_key;
    struct people *people;
    /* For the reader: events, each with a "status" of "due", "needs --prune" or "refused". */
    json_t *changes;
};

#define EACH_STEP(step, plan)                                                                      \
    for (struct step * (step) = (plan)->steps; step; (step) = (step)->next)

/* After session_read(). It is in scratch memory. NULL comes with failure(). */
struct plan *plan_make(struct session *session, struct plan_scope scope);

/* Makes the due changes, audits them, marks them "done", and reads the session anew. They are one
 * transaction unless they add very many users; then a failure leaves the earlier batches done. */
bool plan_apply(struct plan *plan);

size_t changes_count(const json_t *changes, const char *status);

/* The parts of planning, for the files that share it. */
struct plan *plan_new(struct session *session, struct plan_scope scope);
/* The step for an association, made if there is none. It has no record at first. */
struct step *plan_step(struct plan *plan, const char *cluster, const char *account,
                       const char *user, const char *partition);
void step_begin_record(struct step *step, enum record_kind kind, const char *tenant);
/* Adds to step->set if Slurm has another value. NULL clears. */
void step_set(struct step *step, const char *name, const char *wanted);
bool step_follows_balance(const struct step *step, const char *name);
bool plan_covers(const struct plan *plan, const char *tenant, const char *user);
bool plan_wants(struct plan *plan);      /* wants.c: a step for all that the policy names */
void plan_qos(struct plan *plan);        /* qos.c: and for each QOS that it keeps */
bool plan_shares(struct plan *plan);     /* shares.c: for each share of the lent nodes */
void plan_licenses(struct plan *plan);   /* licenses.c: for each licence */
void plan_grants(struct plan *plan);     /* grants.c: who has which QOS */
void plan_job_limits(struct plan *plan); /* job_limits.c: Slurm's, where the policy's are looser */
void plan_leavers(struct plan *plan);    /* leavers.c: and for what it no longer does */
void plan_strandings(struct plan *plan); /* strand.c: pending jobs over a new limit */
void plan_describe(struct plan *plan);   /* describe.c: events, changes and notes */

/* slurmdbd would refuse the whole transaction, and not say which resource it lacks. */
bool plan_check_tres(const struct plan *plan);

/* earlier.c: what Slurm had before us, so that it can be given back.
 *
 * A setting that leaves the policy gets its earlier value back. But an adopted one is the site's
 * limit written down, so deleting it clears it, and only backing out gives it back. */

/* For a step whose record has its settings: notes what they overwrite, and adds to step->set what
 * becomes of those that have left. */
void step_keep_earlier(struct step *step);

/* Makes one more setting ours, outside plan_make(): it goes into the step's record, which must
 * exist, with what it overwrites, and into step->set if Slurm has another value. */
void step_hold(struct step *step, const char *name, const char *value);

/* What the association itself would have without us, or NULL. */
const char *step_site_value(const struct step *step, const char *name);

/* counts.c: Slurm takes a QOS's counts of jobs in place of an association's. */

/* Keeps members' counts in force under every QOS. After plan_wants(). */
void plan_counts(struct plan *plan);

/* Was this association's count of jobs applied under other QOS than Slurm has now? */
bool counts_lag(const struct session *session, const char *key);

/* strand.c: jobs that a plan would leave without an account, or over a limit for ever. */

/* Calls `visit` for each unfinished job  with the step, if there is one, of its QOS, of its
 * association and of each account above. Only clusters with a step that is `of_interest` are asked.
 * Returns an object of those that did not answer. */
json_t *plan_visit_jobs(struct plan *plan, bool (*of_interest)(const struct step *step),
                        void (*visit)(struct step *step, const struct job_record *job));

void step_add_job(struct step *step, const struct job_record *job);

/* people.c: the users whom a policy names, by themselves or through a group. The books keep each
 * group's members as last applied, and these stand in where the name service fails. */

struct person {
    struct tenancy_user user;
    const char *slurm_name;
    bool exists; /* says the name service, now */
};

struct people {
    struct person *items;
    size_t count;
    json_t *covered; /* the scope's users, by their names in Slurm */
    json_t *unknown; /* groups of which no member is known, now or from before */
    json_t *memo;    /* for the books, once applied; NULL: nothing new */
};

/* For a scope of groups_only, it fills in scope->users. NULL comes with failure(). */
struct people *people_resolve(struct session *session, struct plan_scope *scope);
bool people_remember(const struct people *people, struct store *store);

#endif
