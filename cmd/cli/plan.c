#include "sync/plan/plan.h"
#include "api/form.h"
#include "model/overlay.h"
#include "session/accepted.h"
#include "sync/nodes/nodes.h"

static bool add_plan(const struct call *call, struct session *session, json_t *changes)
{
    struct plan_scope scope = {.prune = call_option(call, "prune") != NULL};
    struct plan *plan = session_read(session) ? plan_make(session, scope) : NULL;
    return plan && nodes_begin(session, plan->changes, NULL) &&
           json_array_extend(changes, plan->changes) == 0;
}

static void note_overlay(const struct tenancy_overlay *overlay)
{
    for (size_t i = 0; overlay && i < overlay->count; i++) {
        const struct tenancy_change *change = &overlay->changes[i];
        if (change->hides.line)
            add_note("the change of %s hides what is written at %s:%" PRIu32, change->path,
                     change->hides.file, change->hides.line);
        if (change->idle)
            add_note("the change of %s is not in force: %s", change->path, change->idle);
    }
}

/* What waits is in the books, and so is shown while slurmdbd is away too. */
static enum exit_status show_plan(const struct call *call, struct session *session)
{
    if (!session_open(session, NULL, NULL))
        return failed();
    enum exit_status status = session_load_policy(session, call->policy_path, call->policy_given);
    if (status != EXIT_YES)
        return status;
    json_auto_t *changes = accepted_waiting(session->store, &session->in_force.sources);
    if (!changes || !add_plan(call, session, changes)) {
        if (json_array_size(changes))
            changes_print(call, changes, true);
        return failed();
    }
    note_overlay(session->policy->overlay);
    changes_print(call, changes, false);
    bool differs = json_array_size(changes) || in_force_fault(&session->in_force);
    return call_option(call, "check") && differs ? EXIT_NO : status;
}

VERB(plan_verb) = {
    .name = "plan",
    .summary = "Show how Slurm's accounting differs from the policy.",
    .prints_data = true,
    .options = {{"check", NULL, "exit with 1 if there are changes"},
                {"prune", NULL, "show what 'apply --prune' would do"}},
    .in_session = show_plan,
};
