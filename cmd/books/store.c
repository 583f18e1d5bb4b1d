/* Statements and transactions. */
#include "books/store.h"

#include "books/inside.h"

enum {
    BUSY_MILLISECONDS = 60 * 1000,
};

struct store *store_new(void)
{
    struct store *store = must(calloc(1, sizeof(*store)));

    store->home.descriptor = store->copies.descriptor = store->lock = -1;
    return store;
}

bool store_failed(struct store *store)
{
    int code = sqlite3_errcode(store->db);

    if (store->trouble)
        return fail("%s", store->trouble);
    store->damaged |= code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    return fail("cannot use the books in %s: %s", store->path, sqlite3_errmsg(store->db));
}

void store_disconnect(struct store *store)
{
    for (size_t i = 0; i < CACHED_STATEMENTS; i++)
        sqlite3_finalize(store->cache[i].statement);
    memset(store->cache, 0, sizeof(store->cache));
    sqlite3_close(store->db);
    store->db = NULL;
}

/* Root opens it in a directory that is SlurmUser's. */
static bool open_file(struct store *store, const char *path, int flags)
{
    struct stat file;

    /* SQLite looks for itself from 3.31. What is no file it cannot open. */
    if (lstat(path, &file) == 0 && S_ISLNK(file.st_mode))
        path = "/";
#ifdef SQLITE_OPEN_NOFOLLOW
    flags |= SQLITE_OPEN_NOFOLLOW;
#endif
    return sqlite3_open_v2(path, &store->db, flags, NULL) == SQLITE_OK;
}

bool store_connect(struct store *store, const char *other, int flags)
{
    store_disconnect(store);
    free(store->trouble);
    store->trouble = NULL;
    store->damaged = false;
    if (!open_file(store, other ? other : store->path, flags))
        return store_failed(store);
    sqlite3_busy_timeout(store->db, BUSY_MILLISECONDS);
    return true;
}

struct store *store_of_file(const char *path, int flags)
{
    struct store *store = store_new();

    store->path = must(strdup(path));
    if (store_connect(store, NULL, flags))
        return store;
    store_close(store);
    return NULL;
}

bool store_break(struct store *store)
{
    char *cause = must(strdup(failure()));

    /* store_handle() must still give something. */
    store_connect(store, ":memory:", SQLITE_OPEN_READONLY);
    store->trouble = cause;
    return store_failed(store);
}

bool store_script(struct store *store, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *sql = must(sqlite3_vmprintf(format, arguments));
    va_end(arguments);
    bool good = !store->trouble && sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK;
    sqlite3_free(sql);
    return good || store_failed(store);
}

static sqlite3_stmt *prepare(struct store *store, const char *sql)
{
    for (size_t i = 0; i < CACHED_STATEMENTS; i++)
        if (store->cache[i].sql == sql)
            return store->cache[i].statement;

    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) != SQLITE_OK)
        return NULL;
    size_t slot = store->prepared++ % CACHED_STATEMENTS;
    sqlite3_finalize(store->cache[slot].statement);
    store->cache[slot].sql = sql;
    store->cache[slot].statement = statement;
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, const json_t *value)
{
    if (json_is_null(value))
        return sqlite3_bind_null(statement, index);
    if (json_is_integer(value))
        return sqlite3_bind_int64(statement, index, json_integer_value(value));
    if (json_is_string(value))
        return sqlite3_bind_text(statement, index, json_string_value(value), -1, SQLITE_STATIC);
    return sqlite3_bind_text(statement, index,
                             must(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY)), -1, free);
}

static json_t *column_value(sqlite3_stmt *statement, int index)
{
    if (sqlite3_column_type(statement, index) == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(statement, index));
    if (sqlite3_column_type(statement, index) == SQLITE_FLOAT)
        return json_real(sqlite3_column_double(statement, index));
    const char *text = (const char *)sqlite3_column_text(statement, index);
    if (text && same_text(sqlite3_column_decltype(statement, index), "JSON_TEXT"))
        return json_loads(text, JSON_DECODE_ANY, NULL);
    return render_text(text);
}

static bool step_through(struct store *store, sqlite3_stmt *statement, json_t *rows)
{
    int status = 0;

    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        json_t *row = rows ? append(rows, json_object()) : NULL;
        for (int i = 0; row && i < sqlite3_column_count(statement); i++) {
            json_t *value = column_value(statement, i);
            if (!value)
                return fail("the books in %s hold a damaged value", store->path);
            put(row, sqlite3_column_name(statement, i), value);
        }
    }
    return status == SQLITE_DONE || store_failed(store);
}

static bool execute(struct store *store, const char *sql, json_t *values, json_t *rows)
{
    sqlite3_stmt *statement = store->trouble ? NULL : prepare(store, sql);
    bool good = statement != NULL;

    for (size_t i = 0; good && i < json_array_size(values); i++)
        good = bind_value(statement, (int)i + 1, json_array_get(values, i)) == SQLITE_OK;
    good = good ? step_through(store, statement, rows) : store_failed(store);
    if (statement) {
        sqlite3_reset(statement);
        sqlite3_clear_bindings(statement);
    }
    json_decref(values);
    return good;
}

bool store_run(struct store *store, const char *sql, json_t *values)
{
    return execute(store, sql, values, NULL);
}

json_t *store_query(struct store *store, const char *sql, json_t *values)
{
    json_auto_t *rows = json_array();
    return execute(store, sql, values, rows) ? json_incref(rows) : NULL;
}

json_int_t store_number(struct store *store, const char *sql, json_t *values)
{
    json_auto_t *rows = store_query(store, sql, values);
    void *first = json_object_iter(json_array_get(rows, 0));

    return rows ? json_integer_value(json_object_iter_value(first)) : -1;
}

struct sqlite3 *store_handle(struct store *store)
{
    return store->db;
}

bool store_begin(struct store *store)
{
    return store_script(store, "BEGIN IMMEDIATE");
}

bool store_end(struct store *store, bool good)
{
    if (good && store_script(store, "COMMIT"))
        return true;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

json_t *store_recall(struct store *store, const char *name)
{
    json_auto_t *rows =
        store_query(store, "SELECT value FROM memo WHERE name = ?", pack("[s]", name));
    json_t *value = json_object_get(json_array_get(rows, 0), "value");

    if (!rows)
        return NULL;
    return value ? json_incref(value) : json_object();
}

bool store_remember(struct store *store, const char *name, json_t *object)
{
    return store_run(store, "REPLACE INTO memo VALUES (?, ?)", pack("[sO]", name, object));
}
