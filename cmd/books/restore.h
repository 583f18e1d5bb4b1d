/* Puts a backup in the place of the books. False comes with failure(). */
#ifndef STENANT_BOOKS_RESTORE_H
#define STENANT_BOOKS_RESTORE_H

#include "books/backup.h"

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

#endif
