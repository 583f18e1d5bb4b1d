#include "session/session.h"

#include "client/client.h"
#include "client/state.h"
#include "session/intent.h"
#include "slurm/exported.h"
#include "sync/plan/earlier.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool session_open(struct session *session, const char *command, const char *reason)
{
    struct tenancy_cause why;

    session->notes = must(json_object());
    if (command && !(session->origin = event_origin(command, reason)))
        return false;
    if (!tenancy_client_start(&why))
        return fail("%s", why.text);
    session->cluster = slurm_conf.cluster_name; /* which Slurm has put in lower case */
    session->store = store_open(state_location(), command ? STORE_WRITE : STORE_READ);
    return session->store != NULL;
}

enum exit_status session_load_policy(struct session *session, const struct call *call)
{
    in_force_clear(&session->in_force);
    in_force_read_for(&session->in_force, call);
    session->policy = session->in_force.policy;
    return in_force_tell(&session->in_force);
}

bool session_read(struct session *session)
{
    if (!session->dbd.connection && !dbd_open(&session->dbd))
        return false;
    tree_free(session->tree);
    session->tree = tree_read(&session->dbd);
    return session->tree && (!session->origin || intents_settle(session)) &&
           session_read_books(session);
}

bool session_read_books(struct session *session)
{
    json_auto_t *rows = store_query(session->store, "SELECT key, record FROM applied", NULL);

    json_decref(session->applied);
    session->applied = must(json_object());
    EACH_ITEM (row, rows) {
        put(session->applied, text_at(row, "key"), json_incref(json_object_get(row, "record")));
    }
    return rows && earlier_recover(session);
}

void session_note(struct session *session, const char *format, ...)
{
    va_list arguments;
    char *text = NULL;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    for (char *letter = must(length < 0 ? NULL : text); *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    put(session->notes, text, say("%s", text));
    free(text);
}

void session_set_notes(struct session *session, json_t *notes)
{
    json_object_clear(session->notes);
    json_object_update(session->notes, notes);
}

json_t *session_notes(const struct session *session)
{
    json_t *notes = must(json_array());

    EACH_PAIR (text, note, session->notes) {
        append(notes, json_incref(note));
    }
    return notes;
}

void session_print_notes(const struct session *session)
{
    fflush(stdout);
    EACH_PAIR (text, note, session->notes) {
        fprintf(stderr, "stenant: note: %s\n", text);
    }
}

enum exit_status session_close(struct session *session, enum exit_status status)
{
    dbd_close(&session->dbd);
    if (session->store && session->origin) {
        if (!events_log(session->store))
            status = trouble("%s", failure());
        store_unlock(session->store);
        /* Without a policy there is no telling which hook they are for, so events wait. */
        if (session->policy && !events_deliver(session->store, session->policy->on_change)) {
            trouble("%s", failure());
            status = status == EXIT_YES ? EXIT_NO : status;
        }
    }
    store_close(session->store);
    tree_free(session->tree);
    tenancy_policy_free(session->loaded);
    in_force_clear(&session->in_force);
    json_decref(session->origin);
    json_decref(session->applied);
    json_decref(session->notes);
    *session = (struct session){0};
    return status;
}
