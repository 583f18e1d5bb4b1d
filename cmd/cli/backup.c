#include "books/backup.h"
#include "api/verb.h"
#include "books/events.h"
#include "session/session.h"

static bool back_up(const struct call *call, struct session *session)
{
    const char *path = call->operands[0];
    json_auto_t *event =
        event_new("books.backup", (struct event_subject){.cluster = session->cluster},
                  say("back up the books and the overlay to %s", path),
                  pack("{so}", "file", render_text(path)));

    if (!event_announce(session->store, session->origin, event))
        return false;
    if (backup_write(session->store, (struct backup_of){session->cluster, call->policy_path}, path))
        return event_conclude(session->store, event);
    KEEP_FAILURE;
    event_conclude(session->store, NULL);
    return false;
}

static enum exit_status run(const struct call *call, struct session *session)
{
    const char *reason = call_option(call, "reason");

    if (call->operand_count != 1 || !*call->operands[0])
        return wrong_usage(call, "give the file to write");
    return session_open(session, "backup", reason ? reason : "none given") && back_up(call, session)
               ? EXIT_YES
               : failed();
}

VERB(backup_verb) = {
    .name = "backup",
    .summary = "Write the books and the overlay to one file.",
    .operands = "FILE",
    .options = {{"reason", "TEXT", "why, for the audit trail"}},
    .in_session = run,
};
