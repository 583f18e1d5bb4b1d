/* What the reports share: their sources, and what the caller may see of them. */
#ifndef STENANT_REPORTS_REPORT_H
#define STENANT_REPORTS_REPORT_H

#include "api/api.h"
#include "books/store.h"
#include "client/nodes.h"
#include "policy/lookup.h"
#include "policy/shares.h"
#include "util/tres.h"

struct report {
    struct query *query;
    const struct tenancy_policy *policy;
    const char *cluster; /* this one */

    struct store *store; /* see report_books() */
    bool books_tried;
    json_t *owners;
    const struct shares *shares; /* see report_shares() */
    bool shares_tried;
    bool wants_latest; /* of what Slurm says, no shared answer older than a second will do */
};

/* Runs `work`, and adds "as_of" (unless it has that) and "notes" to its answer. */
json_t *report_run(struct query *query, json_t *(*work)(struct report *report));

/* Defines a route's work as NAME, and the function to write as NAME_of(). */
#define REPORT(name)                                                                               \
    static json_t *name##_of(struct report *report);                                               \
    static json_t *name(struct query *query)                                                       \
    {                                                                                              \
        return report_run(query, name##_of);                                                       \
    }                                                                                              \
    static json_t *name##_of(struct report *report)

/* The books as they are. NULL comes with failure(). */
struct store *report_books(struct report *report);
/* Likewise, after bringing them up to now if the last tick was over a minute ago. */
struct store *report_fresh_books(struct report *report);

/* The names of the clusters that the caller may see, this one first; with the parameter `cluster`,
 * of that one. */
json_t *report_clusters(struct report *report);

/* How to ask a cluster, for an answer that is as fresh as the caller needs it. */
struct asking report_asking(const struct report *report, const char *cluster);
/* Those of all report_clusters(). Another cluster's silence is a note. False comes with failure().
 */
bool report_live_jobs(struct report *report, job_list *jobs);
bool report_live_nodes(struct report *report, node_list *nodes);

/* Whose account it is; NULL: nobody's. */
const struct tenancy_tenant *report_tenant_of(struct report *report, const char *account);
/* A coop's NAME-hi is part of project NAME. */
const char *report_project_of(const struct report *report, const char *account);

bool report_shows_job(struct report *report, const char *account, json_int_t uid);

/* A filter on a name, which may be NULL. With NULL for `wanted`, any passes. */
static inline bool passes(const char *wanted, const char *name)
{
    return !wanted || (name && strcasecmp(wanted, name) == 0);
}

/* holdings.c: what tenants, projects and users hold now: jobs, resources and balances. */

/*  {ACCOUNT: {"running", "pending", "in_use"}}, for each project, and for each tenant with all
 * below it. If the query names a tenant only those count, and its entry also has
 * "users": {USER: the same three}. */
json_t *loads_sum(struct report *report, const job_list *jobs);

/* As the last tick left them: {"as_of", "accounts": {ACCOUNT: balance}}; NULL if there are none. */
json_t *balances_read(void);

/* A member sees the projects that are open to them. */
bool shows_project(const struct query *query, const struct tenancy_account *project);

/* budgets.c: one of those balances, which may be NULL, in the shape Balance. With a `tenant` it has
 * the members' shares that the caller may see. */
json_t *describe_balance(const struct query *query, const struct tenancy_tenant *tenant,
                         const json_t *balance);

/* jobs.c: the jobs that a caller may see: their own, and all of a tenant that they administer. */

/* NULL: any. */
struct job_filter {
    const struct tenancy_tenant *tenant;
    const char *job; /* 12, or 12_3 */
    const char *project, *user, *cluster, *partition, *node, *state;
    bool past; /* also those that have ended */
    size_t limit;
};

/* The newest first. NULL with failure(). */
json_t *report_jobs(struct report *report, const struct job_filter *filter);

/* The one that the parameters `job` and `cluster` name. NULL with failure(). */
const struct job_record *report_job(struct report *report);

/* For a table of jobs. The second readies them for it, and returns them. */
extern const struct column job_columns[];
json_t *job_rows(const struct call *call, json_t *jobs);

/* fit.c: for a job as report_jobs() gives it, its "use" and a size that "would_have_done". */

void job_add_fit(struct report *report, json_t *job);
void job_print_fit(const struct call *call, json_t *job);

/* nodes.c: the nodes that a caller may see: shared ones, and those of their own or of their
 * tenants. */

bool node_is_shown(const struct report *report, const struct node_record *node);

/* Those that report_live_nodes() gives, with each node's owner, tags and measured use. */
json_t *nodes_gather(struct report *report);

/* waiting.c: why a job waits, in the policy's words where a setting of the policy holds it. */

/* Fill in `report`, `jobs` and the policy of `users`, and zero the rest. */
struct waiting {
    struct report *report;
    job_list jobs; /* all that the controllers have */
    struct users users;
    json_t *in_use, *kept;
};

/* A sentence without its stop. */
const char *waiting_why(struct waiting *waiting, const struct job_record *job);

/* guaranteed.c: guarantees, and the jobs that wait for them. */

/* From all the jobs that the controller has. NULL if no guarantee holds here. */
const struct shares *report_shares(struct report *report, const job_list *jobs);

/* Those that the caller may see, in the shape Share. */
json_t *report_share_rows(struct report *report, const job_list *jobs);

/* As waiting_why(); NULL if its share has nothing to do with it. */
const char *waiting_for_share(struct waiting *waiting, const struct job_record *job,
                              const char *reason);

#endif
