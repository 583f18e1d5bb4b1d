#include "store/store.h"

#include "render.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BUSY_MILLISECONDS = 60 * 1000,
    CACHED_STATEMENTS = 32,
};

struct store {
    sqlite3 *db;
    char *path;
    int directory;
    int lock;
    struct stat state; /* of StateSaveLocation, whose owner gets our files */
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } cache[CACHED_STATEMENTS];
    size_t prepared;
};

static bool sql_failed(struct store *store)
{
    return fail("cannot use the books in %s: %s", store->path, sqlite3_errmsg(store->db));
}

static bool file_failed(const struct store *store, const char *verb)
{
    return fail("cannot %s the books in %s: %s%s", verb, store->path, strerror(errno),
                errno == EACCES ? "; run this as root or as SlurmUser" : "");
}

static bool script(struct store *store, const char *sql)
{
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK || sql_failed(store);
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
    return status == SQLITE_DONE || sql_failed(store);
}

static bool execute(struct store *store, const char *sql, json_t *values, json_t *rows)
{
    sqlite3_stmt *statement = prepare(store, sql);
    bool good = statement != NULL;

    for (size_t i = 0; good && i < json_array_size(values); i++)
        good = bind_value(statement, (int)i + 1, json_array_get(values, i)) == SQLITE_OK;
    good = good ? step_through(store, statement, rows) : sql_failed(store);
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
    json_auto_t *rows = must(json_array());
    return execute(store, sql, values, rows) ? json_incref(rows) : NULL;
}

struct sqlite3 *store_handle(struct store *store)
{
    return store->db;
}

bool store_begin(struct store *store)
{
    return script(store, "BEGIN IMMEDIATE");
}

bool store_end(struct store *store, bool good)
{
    if (good && script(store, "COMMIT"))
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
    return value ? json_incref(value) : must(json_object());
}

bool store_remember(struct store *store, const char *name, json_t *object)
{
    return store_run(store, "REPLACE INTO memo VALUES (?, ?)", pack("[sO]", name, object));
}

/* The number of migrations that the books have had, or -1. */
static json_int_t version_of(struct store *store)
{
    json_auto_t *rows = store_query(store, "PRAGMA user_version", NULL);
    json_int_t version = number_at(json_array_get(rows, 0), "user_version");
    json_int_t known = 0;

    while (store_migrations[known])
        known++;
    if (rows && (version < 0 || version > known))
        fail("the books in %s are of version %lld, from a later release; this one reads up to %lld",
             store->path, version, known);
    return rows && version <= known ? version : -1;
}

static bool migrate(struct store *store)
{
    json_int_t version = version_of(store);

    while (version >= 0 && store_migrations[version]) {
        char stamp[64];
        /* Another process may have been quicker. */
        bool good = store_begin(store) && (version = version_of(store)) >= 0;
        if (good && store_migrations[version]) {
            snprintf(stamp, sizeof(stamp), "PRAGMA user_version = %lld", version + 1);
            good = script(store, store_migrations[version++]) && script(store, stamp);
        }
        if (!store_end(store, good))
            return false;
    }
    return version >= 0;
}

static bool hand_over(const struct store *store, int file)
{
    return geteuid() != 0 || fchown(file, store->state.st_uid, store->state.st_gid) == 0;
}

/* The directory is SlurmUser's, and we may be root: no link in it is followed. */
static int open_own(const struct store *store, const char *name)
{
    int flags = O_RDWR | O_NOFOLLOW | O_CLOEXEC;
    int file = openat(store->directory, name, flags | O_CREAT | O_EXCL, 0600);

    if (file < 0)
        return errno == EEXIST ? openat(store->directory, name, flags) : -1;
    if (hand_over(store, file))
        return file;
    close(file);
    return -1;
}

static bool prepare_to_write(struct store *store, const char *directory, bool waits)
{
    bool made = mkdir(directory, 0700) == 0;

    if (!made && errno != EEXIST)
        return file_failed(store, "write");
    store->directory = open(directory, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (store->directory < 0 || (made && !hand_over(store, store->directory)))
        return file_failed(store, "write");
    store->lock = open_own(store, "books.lock");
    if (store->lock < 0)
        return file_failed(store, "write");
    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno == EWOULDBLOCK && !waits)
            return fail("another stenant is changing the books");
        if (errno == EWOULDBLOCK)
            fputs("stenant: waiting for another stenant to finish\n", stderr);
        if (flock(store->lock, LOCK_EX) != 0)
            return file_failed(store, "lock");
    }
    int file = open_own(store, "books.db");
    return (file >= 0 && close(file) == 0) || file_failed(store, "write");
}

static bool open_books(struct store *store, const char *state_location, enum store_mode mode)
{
    char real[PATH_MAX];

    if (!realpath(state_location, real) || stat(real, &store->state) != 0)
        return fail("cannot reach StateSaveLocation, %s: %s; run this on the controller, as root "
                    "or as SlurmUser",
                    state_location, strerror(errno));
    json_auto_t *directory = say("%s/tenancy", real);
    if (asprintf(&store->path, "%s/tenancy/books.db", real) < 0)
        must(NULL);

    const char *path = store->path;
    if (mode != STORE_READ &&
        !prepare_to_write(store, json_string_value(directory), mode == STORE_WRITE))
        return false;
    if (mode == STORE_READ && eaccess(path, R_OK) != 0) {
        if (errno != ENOENT)
            return file_failed(store, "read");
        path = ":memory:";
    }
    /* Even a reader may have to roll back what a killed writer left. The journal is the plain one,
     * since StateSaveLocation is often on NFS. */
    if (sqlite3_open_v2(path, &store->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOFOLLOW, NULL))
        return sql_failed(store);
    sqlite3_busy_timeout(store->db, BUSY_MILLISECONDS);
    return migrate(store);
}

struct store *store_open(const char *state_location, enum store_mode mode)
{
    struct store *store = must(calloc(1, sizeof(*store)));

    store->directory = store->lock = -1;
    if (open_books(store, state_location, mode))
        return store;
    store_close(store);
    return NULL;
}

void store_unlock(struct store *store)
{
    if (store->lock >= 0)
        close(store->lock);
    store->lock = -1;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    for (size_t i = 0; i < CACHED_STATEMENTS; i++)
        sqlite3_finalize(store->cache[i].statement);
    sqlite3_close(store->db);
    store_unlock(store);
    if (store->directory >= 0)
        close(store->directory);
    free(store->path);
    free(store);
}

int store_try_lock(struct store *store, const char *name)
{
    int file = open_own(store, name);

    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0)
        return file;
    close(file);
    return -1;
}

bool store_replace_file(struct store *store, const char *name, const json_t *content)
{
    static const char draft[] = "books.draft";
    char *text = must(json_dumps(content, JSON_COMPACT));

    unlinkat(store->directory, draft, 0);
    int file = open_own(store, draft);
    bool good = file >= 0 && dprintf(file, "%s\n", text) > 0 && fsync(file) == 0 &&
                renameat(store->directory, draft, store->directory, name) == 0;
    if (!good)
        fail("cannot write %s beside %s: %s", name, store->path, strerror(errno));
    if (file >= 0)
        close(file);
    free(text);
    return good;
}
