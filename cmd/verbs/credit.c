#include "accounting/credit.h"
#include "accounting/budget.h"
#include "accounting/plan.h"

static enum exit_status credit(const struct call *call, struct session *session, int64_t seconds)
{
    json_auto_t *changes = must(json_array());

    if (!credit_record(session, call->operands[0], seconds, changes)) {
        trouble("%s", failure());
        return EXIT_NO;
    }
    bool balanced = budgets_update(session, changes);
    enum exit_status status = changes_print(call, session, changes, false);
    if (!balanced)
        return trouble("%s; the credit is recorded, and the next tick brings it into force",
                       failure());
    return status;
}

static enum exit_status run(const struct call *call)
{
    struct session session = {0};
    int64_t seconds = 0;

    if (call->operand_count != 2)
        return wrong_usage(call, "give a project and a number of service units");
    if (!credit_parse(call->operands[1], &seconds))
        return wrong_usage(call, "%s", failure());
    enum exit_status status = session_start(&session, call, "credit", call_option(call, "reason"));
    return session_close(&session, status == EXIT_YES ? credit(call, &session, seconds) : status);
}

static const struct verb credit_verb = {
    .name = "credit",
    .summary = "Add service units to a project's balance.",
    .operands = "PROJECT SU",
    .prints_data = true,
    .options = {{"reason", "TEXT", "why, for the audit trail (required)"}},
    .run = run,
};
VERB(credit_verb);
