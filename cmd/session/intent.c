#include "session/intent.h"

#include "books/events.h"
#include "sync/plan/plan.h"

json_t *intent_steps(const struct plan *plan)
{
    json_t *steps = json_array();

    for (const struct step *step = plan->steps; step; step = step->next) {
        json_t *record = step->action == ACTION_REMOVE ? NULL : step->record;
        bool exists = step->action == ACTION_ADD || (step->actual && step->action != ACTION_REMOVE);

        if (step->action != ACTION_KEEP ||
            (record ? !json_equal(record, step->before) : step->before != NULL))
            append(steps, pack("{so sb sO sO? sO}", "key", render_text(step->key), "exists", exists,
                               "set", step->set, "record", record, "events", step->events));
    }
    return steps;
}

bool intent_declare(struct session *session, json_t *steps)
{
    return store_run(session->store, "INSERT INTO intent VALUES (NULL, ?, ?)",
                     pack("[OO]", session->origin, steps));
}

static bool shown(const struct tree *tree, const json_t *step)
{
    const struct association *actual = tenancy_map_find(&tree->by_key, text_at(step, "key"));
    json_t *set = json_object_get(step, "set");

    if (!actual || !flag_at(step, "exists"))
        return !actual && !flag_at(step, "exists");
    EACH_PAIR (name, value, set) {
        if (!same_text(association_setting(actual, name), json_string_value(value)))
            return false;
    }
    return true;
}

const char *intent_first_missing(const struct tree *tree, const json_t *steps)
{
    EACH_ITEM (step, steps) {
        if (!shown(tree, step))
            return text_at(step, "key");
    }
    return NULL;
}

static bool book(struct store *store, const json_t *origin, const json_t *step)
{
    json_t *record = json_object_get(step, "record");
    const char *key = text_at(step, "key");

    EACH_ITEM (event, json_object_get(step, "events")) {
        if (!event_record(store, origin, event, true))
            return false;
    }
    if (json_is_object(record))
        return store_run(store, "REPLACE INTO applied VALUES (?, ?)", pack("[sO]", key, record));
    return store_run(store, "DELETE FROM applied WHERE key = ?", pack("[s]", key));
}

bool intents_settle(struct session *session)
{
    struct store *store = session->store;
    json_auto_t *intents = store_query(store, "SELECT origin, steps FROM intent ORDER BY id", NULL);

    if (!json_array_size(intents))
        return intents != NULL;
    bool good = store_begin(store);
    EACH_ITEM (intent, intents) {
        EACH_ITEM (step, json_object_get(intent, "steps")) {
            if (good && shown(session->tree, step))
                good = book(store, json_object_get(intent, "origin"), step);
        }
    }
    return store_end(store, good && store_run(store, "DELETE FROM intent", NULL));
}
