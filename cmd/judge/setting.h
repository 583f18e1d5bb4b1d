/* All that a verdict for one user depends on, gathered as the plugin has it where that can be done.
 */
#ifndef STENANT_JUDGE_SETTING_H
#define STENANT_JUDGE_SETTING_H

#include "api/api.h"
#include "client/accounts.h"
#include "client/will_run.h"
#include "policy/balances.h"
#include "policy/shares.h"

/* standing.c: one user's standing in Slurm's accounting, for admission to ask. A zeroed one knows
 * nothing. */

struct standing {
    struct tenancy_accounting accounting;
    live_association_list associations;
    live_qos_list qos;
    unsigned enforce;
};

/* False comes with failure(). With no slurmdbd it succeeds, and knows nothing. */
bool standing_read(struct standing *standing, const struct tenancy_user *user);

/* How much of a resource the jobs in an account hold now: the user's own, or everybody's.
 * TENANCY_UNSET if Slurm does not count it, or keeps it private. */
uint64_t standing_used(const struct standing *standing, const char *account, bool own,
                       const struct tenancy_resource *resource);

/* Likewise under one association. */
uint64_t live_used(const struct live_association *association,
                   const struct tenancy_resource *resource);

/* setting.c */

/* clang-format off */
#define USER_OPTION {"user", "USER", "for this user, and not for you"}
#define USER_PARAMETER {"user", PARAMETER_TEXT, "for this user, and not for the caller", .argument = "USER"}
#define AT_OPTION {"at", "WHEN", "by the policy as it is on that day, or at that time"}
#define FACTS_OPTION {"facts", "FILE", "the cluster is as in this copy of the plugin's facts.json"}
/* clang-format on */

struct setting {
    struct query *query;
    const struct tenancy_policy *policy;
    struct tenancy_user user;
    bool user_is_unknown;        /* only a name, which this host does not know */
    struct tenancy_facts *facts; /* NULL: not to be had */
    struct standing standing;
    const struct shares *shares; /* see setting_share() */
    bool shares_tried;
    bool wants_all; /* that the caller may see, and not only what bears on them */
    const struct tenancy_balances *balances; /* NULL: likewise */
    job_list jobs;                           /* see setting_jobs() */
};

/* Runs `work` for the user whom the query names. */
json_t *setting_run(struct query *query, json_t *(*work)(struct setting *setting));

/* Add what can be had of the facts and the user's standing, and then of the balances. */
void setting_add_cluster(struct setting *setting);
void setting_add_balances(struct setting *setting);

/* All that the controller has. NULL comes with failure(). */
const job_list *setting_jobs(struct setting *setting);

/* The share that a tenant, or with NULL an outsider, draws on, in the shape Share. */
json_t *setting_share(struct setting *setting, const struct tenancy_tenant *tenant);

/* For the verbs. `*description` stays NULL without --facts. */
enum exit_status read_facts_option(const struct call *call, json_t **description);

/* allowance.c: what one user may use and how much of it is left, as `stenant me` shows it. */

json_t *describe_allowance(struct setting *setting);

/* The user's role in a tenant, as a member or as a guest whom Slurm lets in; NULL: none, or
 * not the caller's to see. */
const struct tenancy_role *role_in(const struct setting *setting,
                                   const struct tenancy_tenant *tenant);

/* "batch", "interactive" or both, for bits of enum tenancy_kind. */
json_t *list_kinds(uint64_t kinds);

/* outlook.c: what is running out. */

/* Adds its balance to the row of an account, and what its user should know of that to `warnings`.
 */
void describe_budget(struct setting *setting, const struct tenancy_account *account, json_t *row,
                     json_t *warnings);

/* What is to end and bears on the user, soonest first, in the shape Ending. */
json_t *describe_endings(const struct setting *setting);

/* slurm_verdict.c: whether Slurm would take a job: its will-run test, read as a submission would
 * come out. */

struct slurm_verdict {
    bool takes;
    /* Why not, or why it would wait with no start in sight. What the policy's verdict says too is
     * left out. */
    const char *reasons[WILL_RUN_MOST_LINES];
    size_t reason_count;
    time_t start; /* 0: no estimate */
    const char *nodes;
    const char *partition;
};

/* For a submission that has been judged. False, with a note, if Slurm's word is not to be had. */
bool slurm_verdict_ask(struct slurm_verdict *verdict, struct setting *setting,
                       struct tenancy_submission *submission);

#endif
