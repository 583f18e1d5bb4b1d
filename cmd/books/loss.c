/* Notices books that are gone, emptied, damaged or put back, and makes them whole again. */
#include "books/events.h"
#include "books/inside.h"
#include "model/balances.h"

#include <fcntl.h>

/* The first release left only balances to tell by. */
static bool there_were_books(const struct store *books)
{
    json_auto_t *copies = copies_list(books);

    return folder_has(&books->home, TENANCY_BALANCES_FILE) ||
           folder_has(&books->copies, SPARE_NAME) || json_array_size(copies);
}

/* To read all of the books takes too long for each command. So a writer gives the lock's file the
 * time of the books, and the next checks them only if something else has written them since. */
void loss_mark(const struct store *books)
{
    const char *lock = folder_path(&books->home, LOCK_NAME);
    struct stat status = {0};

    if (books->damaged || (books->writer && !books->trouble && lstat(books->path, &status) == 0))
        utimensat(AT_FDCWD, lock, (struct timespec[]){status.st_mtim, status.st_mtim},
                  AT_SYMLINK_NOFOLLOW);
}

static bool is_as_left(const struct store *books, const struct stat *status)
{
    struct stat lock;

    return fstat(books->lock, &lock) == 0 && lock.st_mtim.tv_sec == status->st_mtim.tv_sec &&
           lock.st_mtim.tv_nsec == status->st_mtim.tv_nsec;
}

static enum books_state state_of(const struct store *books, bool good)
{
    return good ? BOOKS_SOUND : books->damaged ? BOOKS_LOST : BOOKS_UNUSABLE;
}

/* Other books in the place of ours are somebody's choice, but what they lack is not known. */
static bool take_over(struct store *books)
{
    const char *aside =
        folder_open(&books->copies) ? draft_set_aside(&books->copies, SPARE_NAME, "spare") : NULL;

    trouble("other books have been put in %s; " DOUBT_CONSEQUENCE "", books->path);
    return doubt_raise(books) && aside;
}

static bool agrees_with_spare(struct store *books)
{
    static const char *const measures[] = {
        "SELECT max(id) FROM event",
        "SELECT count(*) FROM credit",
        "SELECT EXISTS (SELECT 1 FROM applied)",
    };
    STORE *spare = spare_open(books);
    json_int_t ahead = 0;

    /* What takes a credit or an account out of the books also adds an event. */
    for (size_t i = 0; spare && !ahead && i < COUNT_OF(measures); i++) {
        json_int_t ours = store_number(books, measures[i], NULL);
        if (ours < 0)
            return false;
        ahead = ours - store_number(spare, measures[i], NULL);
    }
    if (spare && !form_same_books(books, spare) && store_number(books, measures[0], NULL) > 0)
        return take_over(books);
    books->damaged = ahead < 0;
    return ahead >= 0 || fail("the books in %s lack entries that they had", books->path);
}

static bool begin_books(struct store *books)
{
    int file = books->writer ? folder_file(&books->home, BOOKS_NAME) : -1;

    if (books->writer && (file < 0 || close(file) != 0))
        return fail("cannot write the books in %s: %s", books->path, strerror(errno));
    return store_connect(books, books->writer ? NULL : ":memory:", SQLITE_OPEN_READWRITE) &&
           form_migrate(books);
}

/* NFS would be asked about root itself, who may be opening files as another: see state_location().
 */
static bool is_denied(const struct store *books)
{
    return eaccess(books->path, R_OK | books->writer * W_OK) != 0 &&
           (errno != EACCES || geteuid() != 0);
}

enum books_state loss_examine(struct store *books)
{
    struct stat status;
    bool found = lstat(books->path, &status) == 0;
    json_int_t version = 0;

    if (found ? S_ISLNK(status.st_mode) || is_denied(books) : errno != ENOENT) {
        fail("cannot %s the books in %s: %s%s", books->writer ? "write" : "read", books->path,
             found && S_ISLNK(status.st_mode) ? "it is a link" : strerror(errno),
             errno == EACCES ? "; run this as root or as SlurmUser" : "");
        return BOOKS_UNUSABLE;
    }
    /* Even a reader may have to roll back what a killed writer left. The journal is the plain one,
     * since StateSaveLocation is often on NFS. */
    if (found &&
        (!store_connect(books, NULL, SQLITE_OPEN_READWRITE) || (version = form_version(books)) < 0))
        return state_of(books, false);
    if (!version && !there_were_books(books))
        return state_of(books, begin_books(books));
    if (!version) {
        fail("the books in %s are %s", books->path, found ? "empty" : "gone");
        return BOOKS_LOST;
    }
    if (!books->writer || is_as_left(books, &status))
        return state_of(books, form_migrate(books));
    return state_of(books, form_check(books) && agrees_with_spare(books));
}

static bool record(struct store *draft, const char *loss, const char *copy)
{
    json_auto_t *origin = event_origin("restore", "the books were lost");
    json_auto_t *event = event_new(
        "books.recover", (struct event_subject){0}, say("restore the books from %s", copy),
        pack("{so so}", "file", say("%s", copy), "loss", say("%s", loss)));

    return event_record(draft, origin, event, true);
}

static bool restore_from(struct store *books, struct store *spare, const char *name,
                         const char *loss)
{
    const char *path = folder_path(&books->copies, name);
    STORE *copy = store_of_file(path, SQLITE_OPEN_READONLY);
    STORE *draft = copy ? draft_make(&books->home, copy) : NULL;
    bool good =
        draft &&
        (form_same_books(draft, spare) || fail("%s is a copy of other books", copy->path)) &&
        store_script(draft, "DROP TABLE IF EXISTS backup") && spare_lay_over(spare, draft) &&
        record(draft, loss, copy->path);
    const char *aside = good ? draft_set_aside(&books->home, BOOKS_NAME, "damaged") : NULL;

    if (!draft_end(&books->home, draft, BOOKS_NAME, aside != NULL) || !aside)
        return false;
    trouble("%s; they are restored from %s, with every change since", loss, path);
    if (*aside)
        trouble("what was found is kept as %s", aside);
    return true;
}

bool loss_make_good(struct store *books)
{
    const char *loss = textf("%s", failure());
    json_auto_t *copies = copies_list(books);
    STORE *spare = spare_open(books);

    store_disconnect(books);
    /* The spare alone lacks only usage, of which slurmdbd has all but storage. */
    append(copies, json_string(SPARE_NAME));
    if (!spare)
        fail("%s has no sound " SPARE_NAME ", with the latest changes", books->copies.path);
    EACH_ITEM (name, spare ? copies : NULL) {
        if (restore_from(books, spare, json_string_value(name), loss))
            return store_connect(books, NULL, SQLITE_OPEN_READWRITE);
    }
    return fail("%s, and cannot be restored: %s. No balance moves until 'stenant restore FILE' "
                "brings back a backup, or 'stenant restore --new' begins without one",
                loss, failure());
}
