#include "accounting/plan.h"
#include "nodes/handover.h"
#include "overlay/notes.h"

static enum exit_status show_plan(const struct call *call, struct session *session)
{
    struct plan *plan =
        plan_make(session, (struct plan_scope){.prune = call_option(call, "prune") != NULL});

    if (!plan || !nodes_plan(session, plan->changes)) {
        plan_free(plan);
        return trouble("%s", failure());
    }
    overlay_note(session);
    enum exit_status status = changes_print(call, session, plan->changes, false);
    if (status == EXIT_YES && call_option(call, "check") && json_array_size(plan->changes))
        status = EXIT_NO;
    plan_free(plan);
    return status;
}

static enum exit_status run(const struct call *call)
{
    struct session session = {0};
    enum exit_status status = session_start(&session, call, NULL, NULL);

    return session_close(&session, status == EXIT_YES ? show_plan(call, &session) : status);
}

static const struct verb plan_verb = {
    .name = "plan",
    .summary = "Show how Slurm's accounting differs from the policy.",
    .prints_data = true,
    .options = {{"check", NULL, "exit with 1 if there are changes"},
                {"prune", NULL, "show what 'apply --prune' would do"}},
    .run = run,
};
VERB(plan_verb);
