/* What the reports share: their sources, and what the caller may see of them. */
#ifndef STENANT_REPORTS_REPORT_H
#define STENANT_REPORTS_REPORT_H

#include "api/api.h"
#include "books/store.h"
#include "client/jobs.h"
#include "client/nodes.h"

struct report {
    struct query *query;
    const struct tenancy_policy *policy;
    const char *cluster; /* this one */

    struct store *store; /* see report_books() */
    bool books_tried;
    json_t *owners;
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

#endif
