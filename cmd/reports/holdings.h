/* What tenants, projects and users hold now: jobs, resources and balances. */
#ifndef STENANT_REPORTS_HOLDINGS_H
#define STENANT_REPORTS_HOLDINGS_H

#include "reports/report.h"

/*  {ACCOUNT: {"running", "pending", "in_use"}}, for each project and each
 * tenant as a whole. If the query names a tenant it is that one alone, and its entry also has
 * "users": {USER: the same three}. */
json_t *loads_sum(struct report *report, const job_list *jobs);

/* As the last tick left them: {"as_of", "accounts": {ACCOUNT: balance}}; NULL if there are none. */
json_t *balances_read(void);

/* A member sees the projects that are open to them. */
bool shows_project(const struct query *query, const struct tenancy_account *project);

#endif
