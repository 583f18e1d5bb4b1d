#include "books/backup.h"

#include "books/inside.h"
#include "load/load.h"
#include "util/calendar.h"
#include "util/file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>

enum {
    COPIES_KEPT = 7,
    MOST_OVERLAY_BYTES = 256 * 1024 * 1024,
};

/* The overlay is taken as it is, so that no fault in the policy stops a backup. */
static bool backup_label(struct store *draft, struct backup_of of)
{
    const char *path = must((char *)tenancy_overlay_path(scratch, of.policy_path));
    const char *overlay = read_text_file(path, MOST_OVERLAY_BYTES, &(size_t){0});
    bool good = overlay || errno == ENOENT || fail("cannot read %s: %s", path, strerror(errno));

    good = good && store_script(draft,
                                "DROP TABLE IF EXISTS backup;"
                                "CREATE TABLE backup (time INTEGER, cluster TEXT, overlay TEXT);"
                                "INSERT INTO backup VALUES (%lld, %Q, %Q)",
                                (long long)time(NULL), of.cluster, overlay);
    return good;
}

bool backup_keep(struct store *books, struct backup_of of, const struct folder *folder,
                 const char *name)
{
    STORE *draft = draft_make(folder, books);

    return draft_end(folder, draft, name, draft && backup_label(draft, of));
}

static bool may_replace(const char *path)
{
    struct stat status;

    if (lstat(path, &status) != 0)
        return errno == ENOENT || fail("cannot write %s: %s", path, strerror(errno));
    if (S_ISREG(status.st_mode) && !status.st_size)
        return true;
    STORE *earlier = S_ISREG(status.st_mode) ? store_of_file(path, SQLITE_OPEN_READONLY) : NULL;
    return (earlier && store_number(earlier, "SELECT count(overlay) + 1 FROM backup", NULL) > 0) ||
           fail("%s is there already, and is no backup; it is left as it is", path);
}

static bool write_through(struct store *books, struct backup_of of, const char *path,
                          char *draft_path)
{
    int file = mkstemp(draft_path);

    if (file < 0 || close(file) != 0)
        return fail("cannot write %s: %s", path, strerror(errno));
    struct store *draft = store_of_file(draft_path, SQLITE_OPEN_READWRITE);
    bool good = draft && draft_fill(draft, books) && backup_label(draft, of);
    store_close(draft);
    good = good &&
           (rename(draft_path, path) == 0 || fail("cannot write %s: %s", path, strerror(errno)));
    if (!good)
        unlink(draft_path);
    return good;
}

bool backup_write(struct store *books, struct backup_of of, const char *path)
{
    /* SQLite is told to follow no link, which holds for the directories too. */
    char *directory = realpath(dirname(textf("%s", path)), NULL);
    bool good = directory || fail("cannot write %s: %s", path, strerror(errno));

    if (good) {
        const char *name = basename(textf("%s", path));
        const char *real = textf("%s/%s", directory, name);
        good = may_replace(real) &&
               write_through(books, of, real, textf("%s/.stenant-XXXXXX", directory));
    }
    free(directory);
    return good;
}

static int is_daily(const struct dirent *entry)
{
    return fnmatch("books-[0-9]*[0-9].db", entry->d_name, 0) == 0;
}

json_t *copies_list(const struct store *books)
{
    struct dirent **entries = NULL;
    json_t *names = json_array();

    for (int count = scandir(books->copies.path, &entries, is_daily, alphasort); count-- > 0;) {
        append(names, say("%s", entries[count]->d_name));
        free(entries[count]);
    }
    free(entries);
    return names;
}

bool backup_daily(struct store *books, struct backup_of of)
{
    const char *today = textf("books-%s.db", say_utc_time(time(NULL), "%F").text);

    if (books->trouble)
        return store_failed(books);
    if (folder_has(&books->copies, today))
        return true;
    /* The spare is made anew as well, since no update reads its audit trail. */
    if (!spare_rebuild(books) || !backup_keep(books, of, &books->copies, today))
        return fail("today's copy of the books is not made: %s", failure());

    json_auto_t *names = copies_list(books);
    size_t kept = 1;
    EACH_ITEM (name, names) {
        if (!same_text(json_string_value(name), today) && ++kept > COPIES_KEPT)
            unlinkat(books->copies.descriptor, json_string_value(name), 0);
    }
    return true;
}
