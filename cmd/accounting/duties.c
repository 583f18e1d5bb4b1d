#include "accounting/duties.h"

#include "accounting/budget.h"
#include "nodes/handover.h"

static bool apply_within(struct session *session, struct plan_scope scope, json_t *changes)
{
    struct plan *plan = plan_make(session, scope);
    bool good = plan && plan_apply(plan);

    if (good)
        json_array_extend(changes, plan->changes);
    plan_free(plan);
    return good;
}

enum exit_status duties_do(const struct call *call, struct session *session,
                           struct plan_scope scope)
{
    json_auto_t *changes = must(json_array());
    enum exit_status status = EXIT_YES;

    if (session->policy && !apply_within(session, scope, changes)) {
        status = trouble("%s", failure());
        /* Trouble with members is no reason for a tick to let balances go stale. */
        if (!scope.groups_only || !session_read(session))
            return status;
    }
    bool balanced = budgets_update(session, changes);
    json_auto_t *unbalanced = balanced ? NULL : say("%s", failure());
    if (!nodes_apply(session, changes, !scope.groups_only))
        status = trouble("%s; the next apply or tick carries on with the nodes", failure());
    if (changes_print(call, session, changes,
                      scope.groups_only || !balanced || status != EXIT_YES) != EXIT_YES)
        return EXIT_TROUBLE;
    if (!balanced)
        return trouble("%s; balances are as they were until the next tick",
                       json_string_value(unbalanced));
    return status == EXIT_YES && changes_count(changes, "refused") ? EXIT_NO : status;
}
