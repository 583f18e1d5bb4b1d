/* All that a verdict for one user depends on, gathered as the plugin has it where that can be done.
 */
#ifndef STENANT_JUDGE_SETTING_H
#define STENANT_JUDGE_SETTING_H

#include "api/api.h"
#include "judge/standing.h"
#include "model/balances.h"

/* clang-format off */
#define USER_OPTION {"user", "USER", "for this user, and not for you"}
#define USER_PARAMETER {"user", PARAMETER_TEXT, "for this user, and not for the caller", .argument = "USER"}
#define FACTS_OPTION {"facts", "FILE", "the cluster is as in this copy of the plugin's facts.json"}
/* clang-format on */

struct setting {
    struct query *query;
    const struct tenancy_policy *policy;
    struct tenancy_user user;
    bool user_is_unknown;        /* only a name, which this host does not know */
    struct tenancy_facts *facts; /* NULL: not to be had */
    struct standing standing;
    struct tenancy_balances *balances; /* NULL: likewise */
};

/* Runs `work` for the user whom the query names. */
json_t *setting_run(struct query *query, json_t *(*work)(struct setting *setting));

/* Add what can be had of the facts and the user's standing, and then of the balances. */
void setting_add_cluster(struct setting *setting);
void setting_add_balances(struct setting *setting);

/* For the verbs. `*description` stays NULL without --facts. */
enum exit_status read_facts_option(const struct call *call, json_t **description);

#endif
