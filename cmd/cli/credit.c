#include "cli/duties.h"
#include "sync/budget/budget.h"

static enum exit_status credit(const struct call *call, struct session *session)
{
    struct credit given = {.user = call_option(call, "user")};

    if (call->operand_count != 2)
        return wrong_usage(call, "give a project and a number of service units or GPU hours");
    if (!credit_parse(call->operands[1], &given))
        return wrong_usage(call, "%s", failure());
    if (!session_open(session, "credit", call_option(call, "reason")))
        return failed();
    enum exit_status status = session_load_policy(session, call->policy_path, call->policy_given);
    if (status != EXIT_YES)
        return status;
    /* Without a slurmdbd there is nothing to wait for, and reading says so. */
    if (!(site_conf.has_slurmdbd ? session_read_books(session) : session_read(session)))
        return failed();

    json_auto_t *events = json_array();
    struct accepted accepted = {
        .origin = session->origin, .events = events, .reach.balances = true};
    if (!credit_record(session, call->operands[0], given, &accepted)) {
        failed();
        return EXIT_NO;
    }
    return duties_do(call, session, FOR_CREDIT, &accepted);
}

VERB(credit_verb) = {
    .name = "credit",
    .summary = "Add service units or GPU hours to a project's balance.",
    .operands = "PROJECT AMOUNT",
    .prints_data = true,
    .options = {{"reason", "TEXT", "why, for the audit trail (required)"},
                {"user", "USER", "to this member's share, and not to the project"}},
    .in_session = credit,
};
