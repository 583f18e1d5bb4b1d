#include "overlay/change.h"

#include "session/accepted.h"

/* By the memo of sync/nodes/ledger.h. */
bool nodes_are_moving(struct store *store, const char *nodes)
{
    host_list hosts = hosts_in(nodes);
    json_auto_t *ledger = store && hosts.count ? store_recall(store, "nodes") : NULL;

    EACH (node, &hosts)
        if (text_at(json_object_get(ledger, *node), "next"))
            return true;
    return false;
}

static json_t *why_waiting(const json_t *row, const json_t *waiting, struct store *store)
{
    const json_t *path = json_object_get(row, "path");
    const char *nodes = json_string_value(json_array_get(path, 1));

    EACH_ITEM (change, waiting) {
        if (json_equal(json_object_get(json_object_get(change, "details"), "path"), path))
            return say("%s", text_at(change, "cause") ? text_at(change, "cause")
                                                      : "Slurm has yet to show it");
    }
    if (same_text(json_string_value(json_array_get(path, 0)), "nodes") &&
        nodes_are_moving(store, nodes))
        return json_string("a node is being handed over");
    return json_null();
}

json_t *waiting_mark(const struct query *query, const struct overlay_file *file, json_t *rows)
{
    struct session session = {0};
    json_auto_t *waiting = session_open(&session, NULL, NULL)
                               ? accepted_waiting(session.store, &file->before.sources)
                               : NULL;
    /* Where there is no Slurm, nothing waits for it. */
    json_auto_t *unknown =
        waiting || !session.cluster ? NULL : json_string("not known, as the books cannot be read");
    json_t *visible = json_array();

    EACH_ITEM (change, waiting) {
        /* A cause may speak of any tenant. */
        if (!query->is_platform_admin)
            put(change, "cause", json_null());
        if (overlay_shows(query, text_at(change, "tenant")))
            append(visible, json_incref(change));
    }
    EACH_ITEM (row, rows) {
        put(row, "waiting",
            unknown ? json_incref(unknown) : why_waiting(row, waiting, session.store));
    }
    session_close(&session, EXIT_YES);
    return visible;
}
