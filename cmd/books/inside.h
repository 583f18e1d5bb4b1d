/* What the files of this folder share. False and NULL come with failure(). */
#ifndef STENANT_BOOKS_INSIDE_H
#define STENANT_BOOKS_INSIDE_H

#include "books/backup.h"

#include <sqlite3.h>
#include <sys/stat.h>

#define BOOKS_NAME "books.db"
#define DRAFT_NAME "books.draft"
#define LOCK_NAME "books.lock"

enum {
    CACHED_STATEMENTS = 32,
};

/* A directory of SlurmUser's. We may be root, so no link in it is followed. */
struct folder {
    char *path;
    int descriptor; /* -1 until folder_open() */
    uid_t owner;    /* of StateSaveLocation, who gets our files */
    gid_t group;
};

/* The books, or any other file of their form, which has no folders and no lock. */
struct store {
    sqlite3 *db;
    char *path;
    char *trouble; /* if set, every statement fails with it */
    bool damaged;  /* as SQLite or a check has found */
    struct folder home, copies;
    int lock;
    bool writer; /* it has had the lock */
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } cache[CACHED_STATEMENTS];
    size_t prepared;
};

static inline void store_release(struct store **store)
{
    store_close(*store);
}

/* Declares a store that is closed at the end of its scope. */
#define STORE __attribute__((cleanup(store_release))) struct store

/* store.c */
struct store *store_new(void);
/* Opens the existing file at store->path, or `other`, in place of what was open. */
bool store_connect(struct store *store, const char *other, int flags);
void store_disconnect(struct store *store);
/* Both in one. */
struct store *store_of_file(const char *path, int flags);
/* From here on, each statement fails as the last call did. Returns false. */
bool store_break(struct store *store);
bool store_failed(struct store *store);
/* Any number of statements, formatted as by sqlite3_mprintf(). */
bool store_script(struct store *store, const char *format, ...);

/* form.c */
/* The number of migrations that it has had, or -1. */
json_int_t form_version(struct store *store);
bool form_migrate(struct store *store);
/* Reads all of it, and brings it up to date. Sets `damaged` if that is why it fails. */
bool form_check(struct store *store);
/* Whether one is a copy of the other, of any age. */
bool form_same_books(struct store *one, struct store *other);

/* folder.c. These leave errno, and no failure(). */
bool folder_open(struct folder *folder);
/* Made if it is missing; -1 on failure. */
int folder_file(const struct folder *folder, const char *name);
const char *folder_path(const struct folder *folder, const char *name);
bool folder_has(const struct folder *folder, const char *name);
void folder_close(struct folder *folder);

/* draft.c: a file takes its name only when it is whole. */
/* The folder's DRAFT_NAME, holding what `from` holds, checked; with NULL, empty tables. */
struct store *draft_make(const struct folder *folder, struct store *from);
bool draft_fill(struct store *draft, struct store *from);
/* If `good`, gives it that name. Either way the draft is gone, and wants only store_close(). */
bool draft_end(const struct folder *folder, struct store *draft, const char *name, bool good);
/* Gives a file and its journal a name that nothing else has, such as books.WORD-TIME.db, in the
 * same folder. Returns the new path; "" if there was no such file. */
const char *draft_set_aside(const struct folder *folder, const char *name, const char *word);
/* A free name of that kind. */
const char *draft_free_name(const struct folder *folder, const char *word);

/* spare.c: a copy, renewed by each writer, of all that slurmdbd could not tell again. */
#define SPARE_NAME "spare.db"
/* NULL if there is no sound one. */
struct store *spare_open(const struct store *books);
bool spare_update(struct store *books);
bool spare_rebuild(struct store *books);
/* Makes an older copy of the same books hold what the spare holds. */
bool spare_lay_over(const struct store *spare, struct store *copy);

/* backup.c */
bool backup_keep(struct store *books, struct backup_of of, const struct folder *folder,
                 const char *name);
/* The names of the daily copies, newest first. */
json_t *copies_list(const struct store *books);

/* loss.c */
enum books_state {
    BOOKS_SOUND,
    BOOKS_LOST,     /* failure() says how */
    BOOKS_UNUSABLE, /* for another cause, in failure() */
};
/* Connects to the books, which are made if there never were any. */
enum books_state loss_examine(struct store *books);
/* After BOOKS_LOST, under the lock. */
bool loss_make_good(struct store *books);
/* Notes that the file is as we left it, or that it is damaged. */
void loss_mark(const struct store *books);

/* schema.c: as lists for SQL, the tables of usage, and the memos that say how far those go. */
extern const char store_usage_tables[], store_usage_memos[];

#endif
