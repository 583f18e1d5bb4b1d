#include "books/inside.h"

static bool read_file(struct restoring *restoring, const char *path)
{
    struct stat status;
    char *real = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? realpath(path, NULL) : NULL;

    if (!real)
        return fail("cannot read %s: %s", path,
                    stat(path, &status) == 0 ? "it is not a file" : strerror(errno));
    STORE *file = store_of_file(real, SQLITE_OPEN_READONLY);
    free(real);
    if (!file)
        return false;
    json_int_t version = form_version(file);
    if (version > 0 && (restoring->draft = draft_make(&restoring->books->home, file)))
        return true;
    return version && !file->damaged ? false
                                     : fail("%s is damaged, or is no backup of the books", path);
}

static bool read_label(struct restoring *restoring, const char *path)
{
    struct store *draft = restoring->draft;
    json_int_t has =
        store_number(draft, "SELECT count(*) FROM sqlite_master WHERE name = 'backup'", NULL);

    if (has <= 0)
        return has == 0;
    json_auto_t *rows = store_query(draft, "SELECT time, cluster, overlay FROM backup", NULL);
    const char *cluster = text_at(json_array_get(rows, 0), "cluster");
    if (!cluster)
        return fail("%s is damaged, or is no backup of the books", path);
    if (!same_text(cluster, restoring->of.cluster))
        return fail("%s is a backup of cluster %s, and this is %s", path,
                    tenancy_say_text(cluster).text, restoring->of.cluster);
    restoring->label = scratch_json(json_incref(json_array_get(rows, 0)));
    return store_script(draft, "DROP TABLE backup");
}

/* Slurm is not put back, so the record of what it was given must not be. Nor is the audit trail.
 * Credits are. */
static bool carry_on(struct store *draft, const struct store *spare)
{
    return store_script(draft, "CREATE TEMP TABLE backed_up AS SELECT * FROM credit") &&
           spare_lay_over(spare, draft) &&
           store_script(draft, "DELETE FROM credit; INSERT INTO credit SELECT * FROM backed_up");
}

#define EVENT_COLUMNS                                                                              \
    "time, actor, run_as, command, reason, event, cluster, tenant, account, user, summary, "       \
    "details"

/* From books that went another way than the backup's. */
static bool take_the_rest(struct restoring *restoring, const struct store *spare)
{
    struct store *draft = restoring->draft;

    if (!store_script(draft,
                      "ATTACH %Q AS present;"
                      "INSERT INTO event (" EVENT_COLUMNS ") SELECT " EVENT_COLUMNS
                      " FROM present.event WHERE (time, event, summary, reason) NOT IN"
                      "  (SELECT time, event, summary, reason FROM main.event) ORDER BY id;"
                      "INSERT OR IGNORE INTO applied SELECT * FROM present.applied",
                      spare->path))
        return false;
    restoring->credits = scratch_json(
        store_query(draft,
                    "SELECT * FROM present.credit WHERE (id, account, time, seconds, unit,"
                    " user) NOT IN (SELECT * FROM main.credit) ORDER BY id",
                    NULL));
    return restoring->credits && store_script(draft, "DETACH present");
}

static bool carry_over(struct restoring *restoring)
{
    static const char last_event[] = "SELECT max(id) FROM event";
    struct store *books = restoring->books, *draft = restoring->draft;

    if (!store_script(draft,
                      "DELETE FROM announced; DELETE FROM unlogged; DELETE FROM undelivered"))
        return false;
    if (!books->trouble && !spare_update(books) && !books->damaged)
        return false;
    STORE *spare = spare_open(books);
    if (!spare)
        return true;
    restoring->knows_since =
        form_same_books(spare, draft) &&
        store_number(spare, last_event, NULL) >= store_number(draft, last_event, NULL);
    return (!restoring->knows_since || carry_on(draft, spare)) && take_the_rest(restoring, spare);
}

bool restore_prepare(struct restoring *restoring, const char *path)
{
    restoring->kept = NEW_ARRAY;
    if (path)
        return read_file(restoring, path) && read_label(restoring, path) && carry_over(restoring) &&
               doubt_raise(restoring->draft);
    if (!restoring->books->trouble)
        return fail("the books in %s are sound; --new is for when they are lost",
                    restoring->books->path);
    return (restoring->draft = draft_make(&restoring->books->home, NULL)) && carry_over(restoring);
}

/* What can be read is kept as a backup, so that a restore can be undone, and for the overlay. */
static bool keep_as_backup(struct restoring *restoring)
{
    struct store *books = restoring->books;
    STORE *spare = books->trouble || books->damaged ? spare_open(books) : NULL;
    STORE *empty = store_of_file(":memory:", SQLITE_OPEN_READWRITE);
    struct store *best = !books->trouble && !books->damaged ? books : spare ? spare : empty;
    const char *name = draft_free_name(&books->copies, "replaced");

    if (!folder_open(&books->copies))
        return fail("cannot write in %s: %s", books->copies.path, strerror(errno));
    if (!empty || !form_migrate(empty) || !backup_keep(best, restoring->of, &books->copies, name))
        return false;
    append(restoring->kept, say("%s/%s", books->copies.path, name));
    return true;
}

bool restore_commit(struct restoring *restoring)
{
    struct store *books = restoring->books;
    bool was_damaged = books->damaged;

    /* Damage may first show when all is read. */
    if (!keep_as_backup(restoring) && (books->damaged == was_damaged || !keep_as_backup(restoring)))
        return fail("cannot keep what would be replaced: %s", failure());
    bool unread = books->trouble || books->damaged;
    const char *aside = unread ? draft_set_aside(&books->home, BOOKS_NAME, "damaged") : "";
    if (!aside)
        return false;
    if (*aside)
        append(restoring->kept, render_text(aside));
    store_disconnect(books);
    if (!draft_end(&books->home, restoring->draft, BOOKS_NAME, true) ||
        !store_connect(books, NULL, SQLITE_OPEN_READWRITE))
        return store_break(books);
    /* If this fails, the next update tries again. */
    if (!spare_rebuild(books))
        unlinkat(books->copies.descriptor, SPARE_NAME, 0);
    return true;
}

void restore_clear(struct restoring *restoring)
{
    if (restoring->draft)
        draft_end(&restoring->books->home, restoring->draft, NULL, false);
    store_close(restoring->draft);
}
