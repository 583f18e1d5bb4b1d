/* Books of version 1 kept no earlier values. But each change had an event with what it replaced,
 * and a setting that had none was taken over as it stood. */
#include "client/settings.h"
#include "session/session.h"

/* `history` is {"made", "first": {SETTING: {"value", "adopted"}}}, for one association. */
static void follow_event(json_t *history, const json_t *event)
{
    const char *verb = strrchr(text_at(event, "event"), '.');
    const json_t *details = json_object_get(event, "details");
    bool drift = flag_at(details, "drift");

    if (same_text(verb, ".remove"))
        json_object_clear(history);
    if (same_text(verb, ".add") && !drift)
        put(history, "made", json_true());
    EACH_PAIR (name, change, json_object_get(details, "settings")) {
        /* What undoes a change made by hand puts back what we had taken over. */
        const char *value = text_at(change, drift ? "to" : "from");
        if (!json_object_get(object_in(history, "first"), name))
            put(object_in(history, "first"), name,
                pack("{so sb}", "value", render_text(value), "adopted",
                     drift || !text_at(change, "to")));
    }
}

static json_t *read_histories(struct store *store)
{
    json_auto_t *events =
        store_query(store,
                    "SELECT event, cluster, account, user, details FROM event"
                    " WHERE cluster IS NOT NULL AND account IS NOT NULL AND event NOT LIKE"
                    " 'allocation.%' ORDER BY id",
                    NULL);

    if (!events)
        return NULL;
    json_t *histories = json_object();
    EACH_ITEM (event, events) {
        const char *key = association_key(text_at(event, "cluster"), text_at(event, "account"),
                                          text_at(event, "user"),
                                          text_at(json_object_get(event, "details"), "partition"));
        follow_event(object_in(histories, key), event);
    }
    return histories;
}

static void add_earlier(json_t *record, const char *name, const char *value, bool adopted)
{
    /* A balance's limit moved with no event, so what it replaced is not known. */
    if (!value || setting_is_budget(name) || same_text(value, setting_default(name)))
        return;
    put(object_in(record, "earlier"), name, render_text(value));
    if (adopted)
        put(object_in(record, "adopted"), name, json_true());
}

static void complete(json_t *record, const json_t *history)
{
    json_t *first = json_object_get(history, "first");
    json_t *settings = json_object_get(record, "settings");

    object_in(record, "earlier");
    if (flag_at(history, "made")) {
        put(record, "made", json_true());
        return;
    }
    EACH_PAIR (name, value, settings) {
        if (!json_object_get(first, name))
            add_earlier(record, name, json_string_value(value), true);
    }
    /* One that has been cleared since stays so, until the site backs out. */
    EACH_PAIR (name, change, first) {
        add_earlier(record, name, text_at(change, "value"),
                    flag_at(change, "adopted") || !text_at(settings, name));
    }
}

bool earlier_recover(struct session *session, json_t *stored)
{
    json_auto_t *lacking = json_object();

    EACH_PAIR (key, record, stored) {
        if (!json_object_get(record, "earlier"))
            put(lacking, key, json_incref(record));
    }
    if (!json_object_size(lacking))
        return true;
    json_auto_t *histories = read_histories(session->store);
    if (!histories)
        return false;
    EACH_PAIR (key, record, lacking) {
        complete(record, json_object_get(histories, key));
    }
    if (!session->origin)
        return true;
    bool good = store_begin(session->store);
    EACH_PAIR (key, record, lacking) {
        good = good && store_run(session->store, "UPDATE applied SET record = ? WHERE key = ?",
                                 pack("[Os]", record, key));
    }
    return store_end(session->store, good);
}
