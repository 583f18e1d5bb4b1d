/* Site rules: they look at a request, and change it, refuse it or warn of it. */
#ifndef TENANCY_ADMIT_RULES_RULES_H
#define TENANCY_ADMIT_RULES_RULES_H

#include "model/verdict.h"

/* The last rule that wrote each field. */
struct tenancy_authors {
    const struct rule *of_field[64];
};

/* What rules need of admission. Neither callback may leave a message in the verdict. */
struct tenancy_rule_run {
    const struct tenancy_policy *policy;
    const struct tenancy_facts *facts; /* may be NULL */
    struct tenancy_verdict *verdict;   /* rules read and change its `job` */

    /* For an update, the job as it was; else NULL. Then only `refuse` rules run, and one that the
     * job already broke refuses only a change to a field that it looks at. */
    const struct tenancy_request *before;
    /* For a submission: where the first rule that changes the job leaves a copy of it as it was. */
    const struct tenancy_request **asked;
    /* To learn what rules would make of a job that exists. Then none refuses or routes it. */
    struct tenancy_authors *authors;

    /* Sets the verdict's account, member and role from job.account, or to NULL. Called only when a
     * rule looks at them, and again after one has set the account. NULL: they are settled. */
    void (*find_account)(const struct tenancy_rule_run *run);
    /* Would the job, as it stands, be admitted to this partition and fit there? */
    bool (*may_run_in)(const struct tenancy_rule_run *run, const char *partition);
    void *context;
};

/* `rules` is the policy's or a tenant's, and may be NULL. Only the policy's can set the account. */
void tenancy_rules_apply(const struct tenancy_rules *rules, const struct tenancy_rule_run *run);

/* After the last rule of a submission: the refusals that look at partitions hold for the job as it
 * has become. */
void tenancy_rules_confirm(const struct tenancy_rules *rules, const struct tenancy_rule_run *run);

/* Refuses an update that undoes or evades a `set` or an `add`. `was_due` and `is_due` are what the
 * rules make of the job before and after it, and `authors` is from those two runs. */
void tenancy_rules_keep(const struct tenancy_rule_run *run, const struct tenancy_request *was_due,
                        const struct tenancy_request *is_due,
                        const struct tenancy_authors *authors);

#endif
