#include "books/backup.h"
#include "books/events.h"
#include "cli/duties.h"
#include "sync/qos/qos.h"

static enum exit_status report_gaps(struct session *session, enum exit_status status)
{
    json_auto_t *gaps = enforcement_gaps(session);

    if (session->policy->nodes && !session->policy->warn_only && gate_is_missing())
        append(gaps, say("a dynamic node would take waiting jobs whatever its tags and owner: %s",
                         GATE_FIX));
    if (!qos_report(session))
        append(gaps, say("%s", failure()));
    notes_print();
    EACH_ITEM (gap, gaps) {
        trouble("%s", json_string_value(gap));
    }
    return status == EXIT_YES && json_array_size(gaps) ? EXIT_NO : status;
}

static enum exit_status apply(const struct call *call, struct session *session)
{
    const struct in_force *files = &session->in_force;
    bool prune = call_option(call, "prune") != NULL;

    if (!session_open(session, "apply", call_option(call, "reason")))
        return failed();
    session->in_force = in_force_read(call->policy_path, true);
    if (!(session->policy = files->policy))
        return in_force_tell(files);
    /* Without a slurmdbd there is nothing to wait for, and reading says so. */
    if (!site_conf.has_slurmdbd && !session_read(session))
        return failed();

    json_auto_t *events =
        pack("[o]", event_new("policy.apply", (struct event_subject){.cluster = session->cluster},
                              say("apply policy %s%s, for: %s", files->policy->digest,
                                  prune ? " and prune" : "", call_option(call, "reason")),
                              pack("{ss sb}", "digest", files->policy->digest, "prune", prune)));
    struct accepted accepted = {.origin = session->origin,
                                .events = events,
                                .reach = {.whole = true, .prune = prune},
                                .sources = &files->sources};
    if (!accepted_add(session->store, &accepted) || !doubt_end(session->store))
        return failed();
    enum exit_status status = duties_do(call, session, FOR_APPLY, &accepted);
    return status == EXIT_TROUBLE ? status : report_gaps(session, status);
}

VERB(apply_verb) = {
    .name = "apply",
    .summary = "Make Slurm's accounting match the policy.",
    .prints_data = true,
    .options = {{"reason", "TEXT", "why, for the audit trail (required)"},
                {"prune", NULL, "also remove what has left the policy"}},
    .in_session = apply,
};
