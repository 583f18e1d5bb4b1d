/* Backups. One is the books' own file with one more table, `backup`, for the overlay. False comes
 * with failure(). */
#ifndef STENANT_BOOKS_BACKUP_H
#define STENANT_BOOKS_BACKUP_H

#include "books/store.h"

/* What a backup is of, besides the books. */
struct backup_of {
    const char *cluster;
    const char *policy_path;
};

/* For a writer. The file is checked before it takes its name, and replaces only a backup. */
bool backup_write(struct store *books, struct backup_of of, const char *path);

/* For a tick: today's backup in StateSaveLocation/tenancy-copies, unless it is there. Only after
 * it has been checked does the oldest go. */
bool backup_daily(struct store *books, struct backup_of of);

#endif
