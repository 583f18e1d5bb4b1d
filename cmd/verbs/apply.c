#include "accounting/duties.h"

static enum exit_status run(const struct call *call)
{
    struct plan_scope scope = {.prune = call_option(call, "prune") != NULL};
    struct session session = {0};
    enum exit_status status = session_start(&session, call, "apply", call_option(call, "reason"));

    return session_close(&session, status == EXIT_YES ? duties_do(call, &session, scope) : status);
}

static const struct verb apply_verb = {
    .name = "apply",
    .summary = "Make Slurm's accounting match the policy.",
    .prints_data = true,
    .options = {{"reason", "TEXT", "why, for the audit trail (required)"},
                {"prune", NULL, "also remove what has left the policy"}},
    .run = run,
};
VERB(apply_verb);
