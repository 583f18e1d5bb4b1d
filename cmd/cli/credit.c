#include "api/form.h"
#include "cli/duties.h"
#include "sync/budget/budget.h"

/* Without a slurmdbd there is nothing to wait for, and reading says so. */
static bool read_terms(struct session *session)
{
    return site_conf.has_slurmdbd ? session_read_books(session) : session_read(session);
}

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
    if (!read_terms(session))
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

static json_t *book(const struct query *query, struct session *session, struct credit given)
{
    json_t *events = NEW_ARRAY, *troubles = NEW_ARRAY;
    struct accepted accepted = {
        .origin = session->origin, .events = events, .reach.balances = true};

    if (session_load_policy(session, query->policy_path, false) != EXIT_YES)
        return fail_as(API_CONFLICT, "the policy has a fault; see 'stenant check'");
    if (!read_terms(session))
        return NULL;
    if (!credit_record(session, query_text(query, "project"), given, &accepted))
        return fail_as(API_REFUSED, "%s", failure());
    struct round round = {FOR_CREDIT, accepted.id, NEW_ARRAY, .troubles = troubles};
    reconcile(session, &round);
    put(json_array_get(events, 0), "status", json_string(round.own_waits ? "waiting" : "done"));
    return pack("{ss? sO so sn sO?}", "waiting",
                round.own_waits ? "the next tick gives it to Slurm" : NULL, "changes", events,
                "notes", notes_take(), "digest", "trouble", json_array_get(troubles, 0));
}

static json_t *give_credit(struct query *query)
{
    struct credit given = {.user = query_text(query, "user")};
    struct session session = {0};

    if (!credit_parse(query_text(query, "amount"), &given))
        return fail_as(API_BAD_REQUEST, "%s", failure());
    json_t *data = query_begin_change(query, &session, "credit", query_text(query, "reason"))
                       ? book(query, &session, given)
                       : NULL;
    session_close(&session, EXIT_YES);
    return data;
}

ROUTE(credit_route) = {
    .method = "POST",
    .path = "/projects/{project}/credits",
    .summary = "Adds service units or GPU hours to a project's balance.",
    .callers = FOR_PLATFORM_ADMINS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"project", PARAMETER_TEXT, "the project's name", true},
                   {"amount", PARAMETER_TEXT, "in the budget's unit; it may be negative", true},
                   {"user", PARAMETER_TEXT, "to this member's share, and not to the project"},
                   {"reason", PARAMETER_TEXT, "why, for the audit trail"}},
    .answer = {"Plan"},
    .work = give_credit,
};
