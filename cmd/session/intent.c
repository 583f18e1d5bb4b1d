#include "session/session.h"

#include "books/events.h"

bool intents_declare(struct session *session, const struct intent *intents, size_t count)
{
    json_t *steps = json_array();

    EACH_OF (intent, intents, count) {
        append(steps,
               pack("{so sb sO sO sO}", "key", render_text(intent->key), "exists", intent->exists,
                    "set", intent->set, "record", intent->record, "events", intent->events));
    }
    return store_run(session->store, "INSERT INTO intent VALUES (NULL, ?, ?)",
                     pack("[Oo]", session->origin, steps));
}

bool intent_is_shown(const struct intent *intent, const struct tree *tree)
{
    const struct association *actual = tenancy_map_find(&tree->by_key, intent->key);

    if (!actual || !intent->exists)
        return !actual && !intent->exists;
    EACH_PAIR (name, value, intent->set) {
        if (!same_text(association_setting(actual, name), json_string_value(value)))
            return false;
    }
    return true;
}

static bool book(struct store *store, const json_t *origin, const struct intent *intent)
{
    EACH_ITEM (event, intent->events) {
        if (!event_record(store, origin, event, true))
            return false;
    }
    if (json_is_object(intent->record))
        return store_run(store, "REPLACE INTO applied VALUES (?, ?)",
                         pack("[sO]", intent->key, intent->record));
    return store_run(store, "DELETE FROM applied WHERE key = ?", pack("[s]", intent->key));
}

bool intents_settle(struct session *session)
{
    struct store *store = session->store;
    json_auto_t *rows = store_query(store, "SELECT origin, steps FROM intent ORDER BY id", NULL);

    if (!json_array_size(rows))
        return rows != NULL;
    bool good = store_begin(store);
    EACH_ITEM (row, rows) {
        EACH_ITEM (step, json_object_get(row, "steps")) {
            struct intent intent = {text_at(step, "key"), flag_at(step, "exists"),
                                    json_object_get(step, "set"), json_object_get(step, "record"),
                                    json_object_get(step, "events")};
            if (good && intent_is_shown(&intent, session->tree))
                good = book(store, json_object_get(row, "origin"), &intent);
        }
    }
    return store_end(store, good && store_run(store, "DELETE FROM intent", NULL));
}
