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

/* restore.c: puts a backup in the place of the books. False comes with failure(). */

/* Start with a zeroed one, and call the functions in their order; restore_clear() in any case. */
struct restoring {
    struct store *books; /* opened with STORE_REPLACE */
    struct backup_of of;
    struct store *draft; /* the books to be, for the caller to add its event to */
    json_t *label;       /* {"time", "cluster", "overlay"}; NULL if the file has only books */
    bool knows_since;    /* the audit trail and what Slurm was given since are carried over */
    json_t *credits; /* given since the backup, and not in it: [{"account", "time", "seconds"}] */
    json_t *kept;    /* the paths of what was replaced */
};

/* Checks the file and makes the draft; nothing else changes. With NULL, the books begin anew. */
bool restore_prepare(struct restoring *restoring, const char *path);

/* Keeps the present books and overlay under other names, and then puts the draft in their place.
 * The overlay itself is the caller's to replace. */
bool restore_commit(struct restoring *restoring);

void restore_clear(struct restoring *restoring);

/* Books that were put back may lack debits and lowered grants. They are in doubt until a person has
 * looked at them and applied the policy. False comes with failure(). */

#define DOUBT_CONSEQUENCE "no balance rises until 'stenant apply'"
#define DOUBT_MEMO "doubt"

static inline bool doubt_raise(struct store *store)
{
    json_auto_t *memo = pack("{sI}", "since", (json_int_t)time(NULL));

    return store_remember(store, DOUBT_MEMO, memo);
}

static inline bool doubt_end(struct store *store)
{
    return store_run(store, "DELETE FROM memo WHERE name = '" DOUBT_MEMO "'", NULL);
}

#endif
