/* What the reports share: their sources, and what the caller may see of them. */
#ifndef STENANT_REPORTS_REPORT_H
#define STENANT_REPORTS_REPORT_H

#include "api/api.h"
#include "books/store.h"
#include "reports/live.h"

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

/* For a route that writes something other than JSON. */
bool report_write(struct query *query, FILE *out, bool (*write)(struct report *report, FILE *out));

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

/* live_read(), as fresh as the caller needs it. */
json_t *report_read(const struct report *report, enum live_part part, const char *cluster,
                    struct tenancy_cause *why);

/* The part from each of report_clusters(), with "cluster" added to each item. Another cluster's
 * silence is a note; NULL with failure(). */
json_t *report_live(struct report *report, enum live_part part);

/* Whose account it is; NULL: nobody's. */
const struct tenancy_tenant *report_tenant_of(struct report *report, const char *account);
/* A coop's NAME-hi is part of project NAME. */
const char *report_project_of(const struct report *report, const char *account);

bool report_shows_job(struct report *report, const char *account, json_int_t uid);

#endif
