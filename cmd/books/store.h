/* The books: one SQLite file beside the controller's state. False and NULL come with failure(). */
#ifndef STENANT_BOOKS_STORE_H
#define STENANT_BOOKS_STORE_H

#include "client/conf.h"

struct store;

enum store_mode {
    STORE_READ,      /* takes no lock and creates nothing: books that don't exist yet are empty */
    STORE_WRITE,     /* waits for the lock, which it holds until store_unlock() or store_close() */
    STORE_WRITE_NOW, /* fails instead of waiting */
    STORE_REPLACE,   /* as STORE_WRITE, but it opens even if no statement can succeed: see backup.h
                      */
};

/* Opens `state_location`/tenancy/books.db. Older books are brought up to date. Books that were
 * there and are lost or damaged are an error, unless a writer can restore them from the copies. */
struct store *store_open(const char *state_location, enum store_mode mode);
void store_close(struct store *store);
void store_unlock(struct store *store);
/* Takes the lock again, and opens the books anew. After a failure, each call but store_close()
 * fails. */
bool store_relock(struct store *store);

/* Another lock by that file name, without waiting: a descriptor to close, or -1. */
int store_try_lock(struct store *store, const char *name);

/* Replaces a file beside the books in one step, for SlurmUser to read. */
bool store_replace_file(struct store *store, const char *name, const json_t *content);
/* For a writer, what such a file holds; NULL, with no failure(), if that cannot be told. */
json_t *store_read_file(struct store *store, const char *name);

/* One statement. `sql` must be a constant. `values` is an array for its parameters, or NULL, and is
 * released. Objects and arrays are stored as text, and come back parsed from a column declared
 * JSON_TEXT. A query gives an array of objects, which the caller releases. */
bool store_run(struct store *store, const char *sql, json_t *values);
json_t *store_query(struct store *store, const char *sql, json_t *values);

/* The first column of the first row, 0 if there is none, or -1. */
json_int_t store_number(struct store *store, const char *sql, json_t *values);
/* For a query with too many rows to hold. */
struct sqlite3 *store_handle(struct store *store);

/* store_end() commits if `good`, and else rolls back. It returns whether it committed. */
bool store_begin(struct store *store);
bool store_end(struct store *store, bool good);

/* An object kept under a name; an empty one if there is none. The caller releases it. */
json_t *store_recall(struct store *store, const char *name);
bool store_remember(struct store *store, const char *name, json_t *object);

/* What takes the books from version N to N + 1, for each N; then NULL. */
extern const char *const store_migrations[];

#endif
