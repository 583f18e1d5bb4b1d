/* Rows of the books one at a time, where store_query() would hold too many at once. */
#ifndef STENANT_BOOKS_ROWS_H
#define STENANT_BOOKS_ROWS_H

#include "books/store.h"

#include <sqlite3.h>

static inline void rows_release(sqlite3_stmt **rows)
{
    sqlite3_finalize(*rows);
}

/* Declares a statement that is finalised at the end of its scope. */
#define ROWS __attribute__((cleanup(rows_release))) sqlite3_stmt

/* NULL comes with failure(). */
static inline sqlite3_stmt *rows_prepare(struct store *store, const char *sql)
{
    sqlite3_stmt *rows = NULL;

    if (sqlite3_prepare_v2(store_handle(store), sql, -1, &rows, NULL) != SQLITE_OK)
        fail("cannot read the books: %s", sqlite3_errmsg(store_handle(store)));
    return rows;
}

/* After the last step: did all go well? The statement may then be used again. */
static inline bool rows_done(sqlite3_stmt *rows)
{
    return sqlite3_reset(rows) == SQLITE_OK ||
           fail("cannot read the books: %s", sqlite3_errmsg(sqlite3_db_handle(rows)));
}

/* "" for NULL. */
static inline const char *row_text(sqlite3_stmt *rows, int column)
{
    const char *text = (const char *)sqlite3_column_text(rows, column);
    return text ? text : "";
}

/* Likewise, in scratch memory. */
static inline const char *row_copy(sqlite3_stmt *rows, int column)
{
    return must(tenancy_arena_strdup(scratch, row_text(rows, column)));
}

#endif
