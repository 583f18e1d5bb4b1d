#include "accounting/duties.h"

static enum exit_status tick(const struct call *call, struct session *session)
{
    if (!session_open(session, "tick", "due by the policy as it was applied"))
        return trouble("%s", failure());
    /* Balances follow the books, so a faulty policy stops no renewal. */
    enum exit_status loaded = session_load_policy(session, call);
    if (!session_read(session))
        return trouble("%s", failure());
    enum exit_status status = duties_do(call, session, (struct plan_scope){.groups_only = true});
    return status == EXIT_YES ? loaded : status;
}

static enum exit_status run(const struct call *call)
{
    struct session session = {0};
    return session_close(&session, tick(call, &session));
}

static const struct verb tick_verb = {
    .name = "tick",
    .summary = "Do what is due: usage, renewals, expiry, and groups that changed.",
    .prints_data = true,
    .run = run,
};
VERB(tick_verb);
