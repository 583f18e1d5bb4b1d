#include "api/verb.h"
#include "books/backup.h"
#include "books/events.h"
#include "client/ask.h"
#include "model/allocation.h"
#include "model/balances.h"
#include "overlay/file.h"
#include "session/accepted.h"

struct work {
    const struct call *call;
    const char *path; /* NULL: new books */
    struct session session;
    struct restoring restoring;
    struct overlay_file overlay;
    bool replaces_overlay;
};

static bool open_books(struct work *work)
{
    const char *reason = call_option(work->call, "reason");
    struct session *session = &work->session;

    if (!(session->origin = event_origin("restore", reason ? reason : "none given")))
        return false;
    if (!client_start())
        return false;
    session->cluster = site_conf.cluster;
    session->store = store_open(state_location(), STORE_REPLACE);
    work->restoring.books = session->store;
    work->restoring.of = (struct backup_of){session->cluster, work->call->policy_path};
    return session->store != NULL;
}

static bool try_overlay(struct work *work)
{
    struct overlay_file *file = &work->overlay;
    const char *text = text_at(work->restoring.label, "overlay");
    json_t *changes =
        overlay_changes(text ? &(struct tenancy_source){work->path, text, strlen(text)} : NULL);

    /* With a digest, all files were read: only the present overlay is damaged. */
    if (!changes ||
        (!overlay_file_open(file, work->call->policy_path, true) && !*file->digest.text))
        return false;
    if (json_equal(file->changes, changes))
        return true;
    file->changes = changes;
    work->replaces_overlay = overlay_file_try(file);
    return work->replaces_overlay && overlay_file_prepare(file);
}

static bool prepare_overlay(struct work *work)
{
    return !work->restoring.label || call_option(work->call, "keep-overlay") || try_overlay(work) ||
           fail("the overlay of %s cannot be restored: %s; --keep-overlay restores the books alone",
                work->path, failure());
}

static json_t *event_of(const struct work *work)
{
    json_t *credits = json_array();

    EACH_ITEM (credit, work->restoring.credits) {
        append(credits, pack("{sO sO ss* sf}", "account", json_object_get(credit, "account"),
                             "time", json_object_get(credit, "time"), "user",
                             *text_at(credit, "user") ? text_at(credit, "user") : NULL,
                             text_at(credit, "unit"),
                             (double)number_at(credit, "seconds") / TENANCY_SU_SECONDS));
    }
    return event_new("books.restore", (struct event_subject){.cluster = work->session.cluster},
                     work->path ? say("restore the books%s from %s",
                                      work->replaces_overlay ? " and the overlay" : "", work->path)
                                : say("begin new books"),
                     pack("{so sb so}", "file", render_text(work->path), "overlay",
                          work->replaces_overlay, "credits_taken_back", credits));
}

static void tell(struct work *work, const json_t *event)
{
    const struct restoring *restoring = &work->restoring;
    render_line("%s", text_at(event, "summary"));
    EACH_ITEM (path, restoring->kept) {
        add_note("what was replaced is kept as %s", json_string_value(path));
    }
    EACH_ITEM (credit, restoring->credits) {
        render_line("take back the credit of %s to %s",
                    tenancy_say_hours(number_at(credit, "seconds"),
                                      tenancy_unit_named(text_at(credit, "unit")))
                        .text,
                    joined(text_at(credit, "user"), " in ", text_at(credit, "account")));
    }
    if (work->path && !restoring->knows_since)
        add_note("credits and debits since the backup may be missing; syslog has each, "
                 "as allocation.credit");
    add_note(work->path ? DOUBT_CONSEQUENCE "; first give again the debits that are to stand"
                        : "'stenant apply' takes the accounts over again");
    notes_print();
}

static bool restore(struct work *work)
{
    if (!open_books(work) || !restore_prepare(&work->restoring, work->path) ||
        !prepare_overlay(work))
        return false;
    json_auto_t *event = event_of(work);
    if (!event_record(work->restoring.draft, work->session.origin, event, true) ||
        !restore_commit(&work->restoring))
        return false;
    if (work->replaces_overlay &&
        !(accepted_again(&work->session) && overlay_file_commit(&work->overlay)))
        return fail("%s; the books are restored, so run this again for the overlay", failure());
    tell(work, event);
    return true;
}

static enum exit_status run(const struct call *call)
{
    struct work work = {.call = call, .path = call->operands[0], .overlay = OVERLAY_FILE_CLOSED};

    if (call->operand_count != (call_option(call, "new") ? 0 : 1))
        return wrong_usage(call, "give the file of a backup, or --new");
    enum exit_status status = restore(&work) ? EXIT_YES : failed();
    overlay_file_close(&work.overlay);
    restore_clear(&work.restoring);
    if (status != EXIT_YES) {
        /* The books may be of no use, and there is no event to send. */
        store_close(work.session.store);
        work.session.store = NULL;
    }
    return session_close(&work.session, status);
}

VERB(restore_verb) = {
    .name = "restore",
    .summary = "Put back the books and the overlay from a backup.",
    .operands = "[FILE]",
    .options = {{"reason", "TEXT", "why, for the audit trail"},
                {"keep-overlay", NULL, "restore the books alone"},
                {"new", NULL, "begin new books, where they are lost and there is no backup"}},
    .run = run,
};
