/* The spare is a file of the books' own form, whose tables of usage are empty. A daily copy with
 * the spare laid over it lacks only jobs, which slurmdbd still has. */
#include "books/inside.h"

static bool mirror_table(struct store *store, const json_t *table, const char *from, const char *to)
{
    const char *name = text_at(table, "name"), *key = text_at(table, "key");

    /* These only grow, and are too long to compare. */
    if (list_has("event,invoice_line,day_late", span_of(name)))
        return store_script(store,
                            "INSERT INTO %s.%s SELECT * FROM %s.%s"
                            " WHERE id > (SELECT coalesce(max(id), 0) FROM %s.%s)",
                            to, name, from, name, to, name);
    const char *rows = same_text(name, "memo") ? textf("name NOT IN (%s)", store_usage_memos) : "1";
    return store_script(
        store,
        "DELETE FROM %s.\"%w\" WHERE %s AND (%s) NOT IN (SELECT %s FROM %s.\"%w\");"
        "REPLACE INTO %s.\"%w\" SELECT * FROM %s.\"%w\" WHERE %s EXCEPT SELECT * FROM %s.\"%w\"",
        to, name, rows, key, key, from, name, to, name, from, name, rows, to, name);
}

/* Between `store` ("main") and the file at `path` ("other"), over the tables that we make. */
static bool mirror(struct store *store, const char *path, const char *from, const char *to)
{
    STORE *model = store_of_file(":memory:", SQLITE_OPEN_READWRITE);
    const char *sql = textf("SELECT item.name, group_concat(field.name) AS key"
                            " FROM sqlite_master AS item, pragma_table_info(item.name) AS field"
                            " WHERE item.type = 'table' AND field.pk AND item.name NOT IN (%s)"
                            " GROUP BY item.name",
                            store_usage_tables);
    json_auto_t *tables = model && form_migrate(model) ? store_query(model, sql, NULL) : NULL;

    if (!tables || !store_script(store, "ATTACH %Q AS other", path))
        return false;
    bool good = store_script(store, "BEGIN");
    EACH_ITEM (table, tables) {
        good = good && mirror_table(store, table, from, to);
    }
    good = store_end(store, good);
    sqlite3_exec(store->db, "DETACH other", NULL, NULL, NULL);
    return good;
}

static struct store *open_unchecked(const struct store *books)
{
    return store_of_file(folder_path(&books->copies, SPARE_NAME), SQLITE_OPEN_READWRITE);
}

struct store *spare_open(const struct store *books)
{
    struct store *spare = open_unchecked(books);

    if (spare && form_check(spare))
        return spare;
    store_close(spare);
    return NULL;
}

bool spare_rebuild(struct store *books)
{
    if (!folder_open(&books->copies))
        return fail("cannot write in %s: %s", books->copies.path, strerror(errno));
    STORE *draft = draft_make(&books->copies, NULL);
    return draft_end(&books->copies, draft, SPARE_NAME,
                     draft && mirror(books, draft->path, "main", "other"));
}

bool spare_update(struct store *books)
{
    STORE *spare = open_unchecked(books);

    if (spare && form_migrate(spare) && form_same_books(spare, books) &&
        mirror(books, spare->path, "main", "other"))
        return true;
    books->damaged = false; /* it may have been the spare */
    if (spare_rebuild(books))
        return true;
    /* One that is out of date would pass for whole, but is all there is if the books are lost. */
    if (!books->damaged)
        renameat(books->copies.descriptor, SPARE_NAME, books->copies.descriptor,
                 "spare-outdated.db");
    return false;
}

bool spare_lay_over(const struct store *spare, struct store *copy)
{
    return mirror(copy, spare->path, "other", "main");
}
