#include "books/backup.h"
#include "cli/duties.h"
#include "meter/meter.h"

static enum exit_status tick(const struct call *call, struct session *session, json_t **storage)
{
    const char *since = call_option(call, "since");

    if (!session_open(session, "tick", "due by the policy as it was applied"))
        return failed();
    /* Balances follow the books, so even with no policy at hand no renewal stops. */
    enum exit_status loaded = session_load_policy(session, call->policy_path, call->policy_given);
    enum exit_status status = duties_do(call, session, FOR_TICK, NULL);
    if (session->store &&
        !backup_daily(session->store, (struct backup_of){session->cluster, call->policy_path}))
        status = failed();
    if (session->policy && session->store && session->tree &&
        !(metering_update(session, since) && (*storage = storage_due(session, since != NULL))))
        return failed();
    if (status == EXIT_YES && loaded == EXIT_YES && in_force_fault(&session->in_force))
        return EXIT_NO; /* all is done, and the timer's unit shows that a file needs mending */
    return status == EXIT_YES ? loaded : status;
}

static enum exit_status run(const struct call *call)
{
    struct session session = {0};
    json_auto_t *storage = NULL;
    enum exit_status status = session_close(&session, tick(call, &session, &storage));

    return storage_measure(storage) || status != EXIT_YES ? status : EXIT_NO;
}

VERB(tick_verb) = {
    .name = "tick",
    .summary = "Do what is due: changes that wait, usage, renewals, expiry, and groups.",
    .prints_data = true,
    .options = {{"since", "DAY", "meter again from this day, and measure storage again"}},
    .run = run,
};
