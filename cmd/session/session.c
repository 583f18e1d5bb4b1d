#include "session/session.h"

#include "books/events.h"
#include "client/ask.h"

bool session_open(struct session *session, const char *command, const char *reason)
{
    if (command && !(session->origin = event_origin(command, reason)))
        return false;
    if (!client_start())
        return false;
    session->cluster = site_conf.cluster; /* which Slurm has put in lower case */
    session->store = store_open(state_location(), command ? STORE_WRITE : STORE_READ);
    return session->store != NULL;
}

enum exit_status session_load_policy(struct session *session, const char *path, bool files_only)
{
    session->in_force = in_force_read(path, files_only);
    session->policy = session->in_force.policy;
    return in_force_tell(&session->in_force);
}

void session_forget_tree(struct session *session)
{
    scope_drop(session->tree ? session->tree->memory : NULL);
    session->tree = NULL;
}

bool session_read(struct session *session)
{
    if (!session->dbd.connection && !dbd_open(&session->dbd))
        return false;
    session_forget_tree(session);
    session->tree = tree_read(&session->dbd);
    return session->tree && (!session->origin || intents_settle(session)) &&
           session_read_books(session);
}

bool session_read_books(struct session *session)
{
    json_auto_t *rows = store_query(session->store, "SELECT key, record FROM applied", NULL);
    json_auto_t *stored = json_object();

    EACH_ITEM (row, rows) {
        put(stored, text_at(row, "key"), json_incref(json_object_get(row, "record")));
    }
    bool good = rows && earlier_recover(session, stored);
    scope_drop(session->applied.memory);
    session->applied = records_read(stored);
    return good;
}

bool account_is_applied(const struct session *session, const char *cluster, const char *account)
{
    const struct association *actual = tree_account(session->tree, cluster, account);

    return actual && record_find(&session->applied, actual->key).kind;
}

enum exit_status session_close(struct session *session, enum exit_status status)
{
    KEEP_FAILURE;

    dbd_close(&session->dbd);
    if (session->store && session->origin) {
        if (!events_log(session->store))
            status = failed();
        store_unlock(session->store);
        /* Without a policy there is no telling which hook they are for, so events wait. */
        if (session->policy && !events_deliver(session->store, session->policy->on_change)) {
            failed();
            status = status == EXIT_YES ? EXIT_NO : status;
        }
    }
    store_close(session->store);
    session_forget_tree(session);
    scope_drop(session->applied.memory);
    json_decref(session->origin);
    *session = (struct session){0};
    return status;
}
