/* Whether a file is sound books, and of this release's form. */
#include "books/inside.h"

json_int_t form_version(struct store *store)
{
    json_auto_t *rows = store_query(store, "PRAGMA user_version", NULL);
    json_int_t version = number_at(json_array_get(rows, 0), "user_version");
    json_int_t known = 0;

    while (store_migrations[known])
        known++;
    if (rows && (version < 0 || version > known))
        fail("the books in %s are of version %lld, from a later release; this one reads up to %lld",
             store->path, version, known);
    return rows && version >= 0 && version <= known ? version : -1;
}

bool form_migrate(struct store *store)
{
    json_int_t version = form_version(store);

    while (version >= 0 && store_migrations[version]) {
        /* Another process may have been quicker. */
        bool good = store_begin(store) && (version = form_version(store)) >= 0;
        if (good && store_migrations[version]) {
            good = store_script(store, "%s PRAGMA user_version = %lld", store_migrations[version],
                                version + 1);
            version++;
        }
        if (!store_end(store, good))
            return false;
    }
    return version >= 0;
}

static bool has_tables(struct store *store, json_int_t version)
{
    static const char columns[] =
        "SELECT item.name || '.' || field.name AS name FROM sqlite_master AS item,"
        " pragma_table_info(item.name) AS field WHERE item.type = 'table'";
    STORE *model = store_of_file(":memory:", SQLITE_OPEN_READWRITE);
    bool good = model != NULL;

    for (json_int_t step = 0; good && step < version; step++)
        good = store_script(model, "%s", store_migrations[step]);
    json_auto_t *wanted = good ? store_query(model, columns, NULL) : NULL;
    json_auto_t *found = wanted ? store_query(store, columns, NULL) : NULL;
    json_auto_t *names = json_object();
    if (!found)
        return false;
    EACH_ITEM (row, found) {
        put(names, text_at(row, "name"), json_true());
    }
    EACH_ITEM (row, wanted) {
        good = good && json_object_get(names, text_at(row, "name"));
    }
    store->damaged |= !good || !version;
    return (good && version) || fail("%s does not have the tables of the books", store->path);
}

bool form_check(struct store *store)
{
    json_int_t version = form_version(store);
    json_auto_t *rows = version >= 0 ? store_query(store, "PRAGMA integrity_check(1)", NULL) : NULL;

    if (!rows)
        return false;
    if (!same_text(text_at(json_array_get(rows, 0), "integrity_check"), "ok")) {
        store->damaged = true;
        return fail("the books in %s are damaged", store->path);
    }
    return has_tables(store, version) && form_migrate(store);
}

bool form_same_books(struct store *one, struct store *other)
{
    json_auto_t *first = store_recall(one, "books");
    json_auto_t *second = store_recall(other, "books");

    return json_object_size(first) && json_equal(first, second);
}
