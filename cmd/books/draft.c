#include "books/inside.h"
#include "util/calendar.h"

bool draft_fill(struct store *draft, struct store *from)
{
    if (from->trouble)
        return store_failed(from);
    sqlite3_backup *copying = sqlite3_backup_init(draft->db, "main", from->db, "main");
    if (!copying)
        return store_failed(draft);
    int code = sqlite3_backup_step(copying, -1);
    sqlite3_backup_finish(copying);
    if (code == SQLITE_DONE && form_check(draft))
        return true;
    if (code != SQLITE_DONE)
        fail("cannot copy %s to %s: %s", from->path, draft->path, sqlite3_errstr(code));
    if (draft->damaged || code == SQLITE_CORRUPT || code == SQLITE_NOTADB) {
        from->damaged = true;
        fail("the books in %s are damaged", from->path);
    }
    return false;
}

struct store *draft_make(const struct folder *folder, struct store *from)
{
    const char *path = folder_path(folder, DRAFT_NAME);

    unlinkat(folder->descriptor, DRAFT_NAME, 0);
    int file = folder_file(folder, DRAFT_NAME);
    if (file < 0 || close(file) != 0)
        return fail("cannot write %s: %s", path, strerror(errno));
    struct store *draft = store_of_file(path, SQLITE_OPEN_READWRITE);
    if (draft && (from ? draft_fill(draft, from) : form_migrate(draft)))
        return draft;
    draft_end(folder, draft, NULL, false);
    store_close(draft);
    return NULL;
}

bool draft_end(const struct folder *folder, struct store *draft, const char *name, bool good)
{
    int at = folder->descriptor;

    if (draft)
        store_disconnect(draft);
    if (good) {
        /* SQLite would play the journal of the earlier file back into this one. */
        unlinkat(at, textf("%s-journal", name), 0);
        good = (renameat(at, DRAFT_NAME, at, name) == 0 && fsync(at) == 0) ||
               fail("cannot write %s/%s: %s", folder->path, name, strerror(errno));
    }
    unlinkat(at, DRAFT_NAME, 0);
    return good;
}

const char *draft_free_name(const struct folder *folder, const char *word)
{
    for (time_t when = time(NULL);; when++) {
        const char *name = textf("books.%s-%s.db", word, say_utc_time(when, "%Y%m%dT%H%M%SZ").text);
        if (!folder_has(folder, name))
            return name;
    }
}

const char *draft_set_aside(const struct folder *folder, const char *name, const char *word)
{
    const char *aside = draft_free_name(folder, word);
    int at = folder->descriptor;

    if (renameat(at, name, at, aside) != 0)
        return errno == ENOENT
                   ? ""
                   : fail("cannot set %s/%s aside: %s", folder->path, name, strerror(errno));
    renameat(at, textf("%s-journal", name), at, textf("%s-journal", aside));
    return folder_path(folder, aside);
}
