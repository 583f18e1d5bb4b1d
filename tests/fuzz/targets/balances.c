/* The file of balances. It is refused with a reason, or each account has just what the file says.
 */
#include "../fuzz.h"

#include <jansson.h>

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    struct tenancy_cause why = {""};
    struct tenancy_balances *balances = tenancy_balances_parse(text, size, &why);
    const char *account = NULL;
    json_t *entry = NULL;

    (void)arena;
    MUST(balances || is_one_line(why.text));
    if (!balances)
        return;
    json_auto_t *root = json_loadb(text, size, 0, NULL);
    json_object_foreach(json_object_get(root, "accounts"), account, entry)
    {
        const struct tenancy_balance *balance = tenancy_balance_of(balances, account);

        MUST(balance && balance->left >= 0);
        MUST(balance->left == json_integer_value(json_object_get(entry, "left")));
        MUST_EQUAL(tenancy_balance_states[balance->state],
                   json_string_value(json_object_get(entry, "state")));
    }
    struct tenancy_facts facts = *site()->facts;
    facts.balances = balances;
    judge_some(site()->policy, &facts, size, NULL);
    tenancy_balances_free(balances);
}
