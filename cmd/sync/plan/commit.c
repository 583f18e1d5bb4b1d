/* A plan's way into Slurm and the books. */
#include "client/write.h"
#include "session/intent.h"
#include "sync/plan/people.h"
#include "sync/plan/plan.h"

bool plan_apply(struct plan *plan)
{
    struct session *session = plan->session;
    json_auto_t *steps = intent_steps(plan);
    bool touches_slurm = false;

    for (const struct step *step = plan->steps; step; step = step->next)
        touches_slurm |= step->action != ACTION_KEEP;
    if (json_array_size(steps)) {
        if (!intent_declare(session, steps))
            return false;
        if (touches_slurm && !write_steps(plan))
            return false;
        /* Slurm's library reconnects without a word, and then commits half a transaction. So only
         * what Slurm shows afterwards counts as done. */
        if (!session_read(session))
            return false;
        const char *missing = intent_first_missing(session->tree, steps);
        if (missing)
            return fail("Slurm did not take the change to %s", missing);
    }
    EACH_ITEM (change, plan->changes) {
        if (same_text(text_at(change, "status"), "due"))
            put(change, "status", json_string("done"));
    }
    return !plan->people || people_remember(plan->people, session->store);
}
