/* A row's state is "declared", "waiting" or, for the last apply, "applied". Its sources are the
 * policy's, and after them a second set with the earlier overlay. */
#include "session/accepted.h"

#include "books/events.h"
#include "books/rows.h"

bool reach_is_empty(const struct reach *reach)
{
    return !reach->whole && !reach->balances && !json_object_size(reach->accounts) &&
           !json_object_size(reach->members) && !json_object_size(reach->limits) &&
           !json_object_size(reach->nodes);
}

static json_t *reach_pack(const struct reach *reach)
{
    return pack("{sI sb sb sb sb sO* sO* sO* sO*}", "since", (json_int_t)reach->since, "whole",
                reach->whole, "prune", reach->prune, "balances", reach->balances, "by_tenant",
                reach->by_tenant, "accounts", reach->accounts, "members", reach->members, "limits",
                reach->limits, "nodes", reach->nodes);
}

static struct reach reach_unpack(const json_t *scope)
{
    return (struct reach){
        .whole = flag_at(scope, "whole"),
        .prune = flag_at(scope, "prune"),
        .balances = flag_at(scope, "balances"),
        .by_tenant = flag_at(scope, "by_tenant"),
        .since = (time_t)number_at(scope, "since"),
        .accounts = json_object_get(scope, "accounts"),
        .members = json_object_get(scope, "members"),
        .limits = json_object_get(scope, "limits"),
        .nodes = json_object_get(scope, "nodes"),
    };
}

/* A policy's files may be in any encoding, and so are no JSON. */
static bool write_sources(struct store *store, const struct accepted *accepted)
{
    ROWS *update = rows_prepare(store, "UPDATE accepted SET sources = ? WHERE id = ?");
    struct tenancy_sources earlier = {.items = (struct tenancy_source *)accepted->earlier_overlay,
                                      .count = accepted->earlier_overlay != NULL};
    struct writing bytes;

    if (!update)
        return false;
    FILE *out = writing_begin(&bytes);
    bool whole =
        tenancy_sources_store(accepted->sources, out) && tenancy_sources_store(&earlier, out);
    const char *blob = must(whole ? writing_end(&bytes) : NULL);
    sqlite3_bind_blob64(update, 1, blob, bytes.size, SQLITE_STATIC);
    sqlite3_bind_int64(update, 2, accepted->id);
    sqlite3_step(update);
    return rows_done(update);
}

static bool read_sources(struct store *store, struct accepted *accepted)
{
    struct tenancy_sources *sources = NEW_SOURCES, *earlier = NEW_SOURCES;
    ROWS *row =
        rows_prepare(store, "SELECT sources FROM accepted WHERE id = ? AND sources NOTNULL");

    if (!row)
        return false;
    sqlite3_bind_int64(row, 1, accepted->id);
    if (sqlite3_step(row) != SQLITE_ROW)
        return rows_done(row);
    void *bytes = (void *)sqlite3_column_blob(row, 0);
    FILE *in = bytes ? fmemopen(bytes, (size_t)sqlite3_column_bytes(row, 0), "r") : NULL;
    bool whole = in && tenancy_sources_recall(sources, in) && tenancy_sources_recall(earlier, in);
    if (in)
        fclose(in);
    accepted->sources = sources;
    accepted->earlier_overlay = earlier->items;
    return whole || fail("the policy that the books keep is damaged; apply it again");
}

static bool insert(struct store *store, struct accepted *accepted, const char *state)
{
    if (!store_run(store, "INSERT INTO accepted (state, origin, scope, events) VALUES (?, ?, ?, ?)",
                   pack("[sOoo]", state, accepted->origin, reach_pack(&accepted->reach),
                        accepted->events ? json_incref(accepted->events) : json_array())))
        return false;
    accepted->id = sqlite3_last_insert_rowid(store_handle(store));
    return !accepted->sources || write_sources(store, accepted);
}

/* With sources it takes two statements. One without may be part of the caller's transaction. */
bool accepted_add(struct store *store, struct accepted *accepted)
{
    if (!accepted->sources)
        return insert(store, accepted, "waiting");
    return store_begin(store) && store_end(store, insert(store, accepted, "waiting"));
}

bool accepted_declare(struct store *store, struct accepted *accepted)
{
    return store_begin(store) && store_end(store, insert(store, accepted, "declared"));
}

bool accepted_withdraw(struct store *store, json_int_t id)
{
    return store_run(store, "DELETE FROM accepted WHERE id = ?", pack("[I]", id));
}

bool accepted_confirm(struct store *store, const struct accepted *accepted)
{
    bool good = store_begin(store);

    EACH_ITEM (event, accepted->events) {
        good = good && event_record(store, accepted->origin, event, true);
    }
    if (reach_is_empty(&accepted->reach))
        return store_end(store, good && accepted_withdraw(store, accepted->id));
    return store_end(store,
                     good && store_run(store, "UPDATE accepted SET state = 'waiting' WHERE id = ?",
                                       pack("[I]", accepted->id)));
}

bool accepted_recall(struct store *store, json_int_t id, struct accepted *accepted)
{
    json_t *rows = scratch_json(store_query(
        store, "SELECT id, origin, scope, events FROM accepted WHERE id = ?", pack("[I]", id)));
    const json_t *row = json_array_get(rows, 0);

    *accepted = (struct accepted){
        .id = number_at(row, "id"),
        .origin = json_object_get(row, "origin"),
        .events = json_object_get(row, "events"),
        .reach = reach_unpack(json_object_get(row, "scope")),
    };
    return rows && read_sources(store, accepted);
}

static json_t *all_rows(struct store *store)
{
    return store_query(store, "SELECT id, state, scope, events, trouble FROM accepted ORDER BY id",
                       NULL);
}

static bool is_in(const json_t *row, const char *state)
{
    return same_text(text_at(row, "state"), state);
}

static bool has(const json_t *row, const char *part)
{
    return flag_at(json_object_get(row, "scope"), part);
}

static json_int_t latest_apply(const json_t *rows)
{
    json_int_t id = 0;

    EACH_ITEM (row, rows) {
        id = has(row, "whole") ? number_at(row, "id") : id;
    }
    return id;
}

static bool waits(const json_t *row, json_int_t apply)
{
    return is_in(row, "waiting") && (!has(row, "whole") || number_at(row, "id") == apply);
}

static bool is_written(const struct accepted *declared, const struct tenancy_sources *sources)
{
    return !tenancy_overlay_same(declared->earlier_overlay, tenancy_overlay_among(sources));
}

bool accepted_settle(struct store *store, const struct tenancy_sources *sources)
{
    json_auto_t *rows = all_rows(store);
    bool good = rows != NULL;

    EACH_ITEM (row, rows) {
        struct accepted declared = {0};
        if (!good || !sources->count || !is_in(row, "declared"))
            continue;
        good = accepted_recall(store, number_at(row, "id"), &declared) &&
               (is_written(&declared, sources) ? accepted_confirm(store, &declared)
                                               : accepted_withdraw(store, declared.id));
    }
    return good;
}

json_t *accepted_list(struct store *store)
{
    json_auto_t *rows = all_rows(store);
    json_t *list = rows ? json_array() : NULL;
    json_int_t apply = latest_apply(rows);

    EACH_ITEM (row, rows) {
        if (waits(row, apply) && !has(row, "balances"))
            append(list, json_incref(row));
    }
    return list;
}

bool accepted_recall_apply(struct store *store, struct accepted *accepted)
{
    json_auto_t *rows = all_rows(store);

    return rows && accepted_recall(store, latest_apply(rows), accepted);
}

bool accepted_finish(struct store *store, const struct accepted *accepted)
{
    struct accepted rest = {
        .origin = accepted->origin, .events = accepted->events, .reach.balances = true};

    if (!accepted->reach.whole)
        return accepted_withdraw(store, accepted->id);
    bool good =
        store_begin(store) &&
        store_run(store,
                  "DELETE FROM accepted WHERE id < ? AND sources NOTNULL AND state <> 'declared'",
                  pack("[I]", accepted->id)) &&
        store_run(store,
                  "UPDATE accepted SET state = 'applied', trouble = NULL, scope = ? WHERE id = ?",
                  pack("[oI]", reach_pack(&(struct reach){.whole = true}), accepted->id)) &&
        accepted_add(store, &rest);
    return store_end(store, good);
}

bool accepted_finish_balances(struct store *store)
{
    return store_run(store, "DELETE FROM accepted WHERE state = 'waiting' AND sources ISNULL",
                     NULL);
}

bool accepted_delay(struct store *store, json_int_t id, const char *cause)
{
    return store_run(store,
                     "UPDATE accepted SET trouble = ?2"
                     " WHERE ?1 IN (0, id) AND state = 'waiting' AND trouble IS NOT ?2",
                     pack("[Io]", id, say("%s", cause)));
}

bool accepted_again(struct session *session)
{
    return store_run(session->store,
                     "UPDATE accepted SET state = 'waiting', origin = ? WHERE state = 'applied'",
                     pack("[O]", session->origin));
}

json_t *accepted_waiting(struct store *store, const struct tenancy_sources *sources)
{
    json_auto_t *rows = all_rows(store);
    json_auto_t *changes = json_array();
    json_int_t apply = latest_apply(rows);
    bool good = rows != NULL;

    EACH_ITEM (row, rows) {
        struct accepted declared = {0};
        bool shown = waits(row, apply);
        if (is_in(row, "declared")) {
            good = good && accepted_recall(store, number_at(row, "id"), &declared);
            shown =
                (!sources || is_written(&declared, sources)) && !reach_is_empty(&declared.reach);
        }
        EACH_ITEM (event, shown ? json_object_get(row, "events") : NULL) {
            event_show(changes, json_incref(event), "waiting");
            put(event, "cause", json_incref(json_object_get(row, "trouble")));
        }
    }
    return good ? json_incref(changes) : NULL;
}
