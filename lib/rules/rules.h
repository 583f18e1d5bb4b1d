/* Site rules: they look at a request, and change it, refuse it or warn of it. */
#ifndef TENANCY_RULES_RULES_H
#define TENANCY_RULES_RULES_H

#include "admit/verdict.h"

/* What rules need of admission. Neither callback may leave a message in the verdict. */
struct tenancy_rule_run {
    const struct tenancy_policy *policy;
    const struct tenancy_facts *facts; /* may be NULL */
    struct tenancy_verdict *verdict;   /* rules read and change its `job` */

    /* For an update, the job as it was; else NULL. Then only `refuse` rules run, and one that the
     * job already broke refuses only a change to a field that it looks at. */
    const struct tenancy_request *before;

    /* Sets the verdict's account, member and role from job.account, or to NULL. Called only when a
     * rule looks at them, and again after one has set the account. NULL: they are settled. */
    void (*find_account)(const struct tenancy_rule_run *run);
    /* Would the job, as it stands, be admitted to this partition and fit there? */
    bool (*may_run_in)(const struct tenancy_rule_run *run, const char *partition);
    void *context;
};

/* `rules` is the policy's or a tenant's, and may be NULL. Only the policy's can set the account. */
void tenancy_rules_apply(const struct tenancy_rules *rules, const struct tenancy_rule_run *run);

#endif
