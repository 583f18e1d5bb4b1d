/* Empty books in a directory of their own, which goes when the test ends. */
#ifndef TENANCY_UNIT_BOOKS_H
#define TENANCY_UNIT_BOOKS_H

#include "books/store.h"
#include "unit.h"

#include <ftw.h>

static char books_directory[] = "/tmp/tenancy-books-XXXXXX";
static struct store *books;

static int remove_entry(const char *path, MAYBE_UNUSED const struct stat *status,
                        MAYBE_UNUSED int type, MAYBE_UNUSED struct FTW *walk)
{
    return remove(path);
}

static void books_end(void)
{
    store_close(books);
    nftw(books_directory, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static struct store *books_begin(void)
{
    ck_assert_ptr_nonnull(mkdtemp(books_directory));
    ck_assert_int_eq(atexit(books_end), 0);
    books = store_open(books_directory, STORE_WRITE);
    ck_assert_msg(books, "%s", failure());
    return books;
}

#endif
