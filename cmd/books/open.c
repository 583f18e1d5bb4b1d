/* Where the books lie, and whose turn it is to write. */
#include "books/inside.h"
#include "util/file.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/file.h>

static bool file_failed(const struct store *store, const char *verb)
{
    return fail("cannot %s the books in %s: %s%s", verb, store->path, strerror(errno),
                errno == EACCES ? "; run this as root or as SlurmUser" : "");
}

static bool locate(struct store *store, const char *state_location)
{
    char real[PATH_MAX];
    struct stat state;

    if (!realpath(state_location, real) || stat(real, &state) != 0)
        return fail("cannot reach StateSaveLocation, %s: %s; run this on the controller, as root "
                    "or as SlurmUser",
                    state_location, strerror(errno));
    store->home = store->copies = (struct folder){NULL, -1, state.st_uid, state.st_gid};
    /* The copies lie beside our directory, so that they outlast it. */
    store->home.path = must(strdup(textf("%s/tenancy", real)));
    store->copies.path = must(strdup(textf("%s/tenancy-copies", real)));
    store->path = must(strdup(folder_path(&store->home, BOOKS_NAME)));
    return true;
}

static bool take_lock(struct store *store, bool waits)
{
    if (!folder_open(&store->home) || (store->lock = folder_file(&store->home, LOCK_NAME)) < 0)
        return file_failed(store, "write");
    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno == EWOULDBLOCK && !waits)
            return fail("another stenant is changing the books");
        if (errno == EWOULDBLOCK)
            fputs("stenant: waiting for another stenant to finish\n", stderr);
        if (flock(store->lock, LOCK_EX) != 0)
            return file_failed(store, "lock");
    }
    store->writer = true;
    return true;
}

static bool open_books(struct store *store, enum store_mode mode)
{
    if (mode != STORE_READ && !take_lock(store, mode != STORE_WRITE_NOW))
        return store_break(store);

    enum books_state state = loss_examine(store);
    if (state == BOOKS_LOST && mode == STORE_READ) {
        loss_mark(store);
        fail("%s; 'stenant tick' restores them, if it can", failure());
    }
    if (state == BOOKS_SOUND ||
        (state == BOOKS_LOST && store->writer && mode != STORE_REPLACE && loss_make_good(store)))
        return true;
    store_break(store);
    return mode == STORE_REPLACE;
}

struct store *store_open(const char *state_location, enum store_mode mode)
{
    struct store *store = store_new();

    if (locate(store, state_location) && open_books(store, mode))
        return store;
    store_close(store);
    return NULL;
}

bool store_relock(struct store *store)
{
    store_unlock(store);
    if (store->home.descriptor >= 0)
        close(store->home.descriptor);
    store->home.descriptor = -1;
    return open_books(store, STORE_WRITE);
}

void store_unlock(struct store *store)
{
    if (store->lock < 0)
        return;
    if (!store->trouble && !store->damaged && !spare_update(store))
        trouble("the latest changes have no copy: %s", failure());
    loss_mark(store);
    close(store->lock);
    store->lock = -1;
}

void store_close(struct store *store)
{
    KEEP_FAILURE;

    if (!store)
        return;
    if (store->lock >= 0)
        store_unlock(store);
    else if (store->home.path)
        loss_mark(store);
    store_disconnect(store);
    folder_close(&store->home);
    folder_close(&store->copies);
    free(store->trouble);
    free(store->path);
    free(store);
}

int store_try_lock(struct store *store, const char *name)
{
    int file = folder_file(&store->home, name);

    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0)
        return file;
    close(file);
    return -1;
}

bool store_replace_file(struct store *store, const char *name, const json_t *content)
{
    const struct folder *home = &store->home;
    struct stat like = {.st_uid = home->owner, .st_gid = home->group, .st_mode = 0600};

    if (store->trouble)
        return store_failed(store);
    return (write_draft(home->descriptor, DRAFT_NAME,
                        span_of(textf("%s\n", json_text(content, JSON_COMPACT))), &like) &&
            renameat(home->descriptor, DRAFT_NAME, home->descriptor, name) == 0) ||
           fail("cannot write %s beside %s: %s", name, store->path, strerror(errno));
}

json_t *store_read_file(struct store *store, const char *name)
{
    CLOSED int file = openat(store->home.descriptor, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);

    return file >= 0 ? json_loadfd(file, 0, NULL) : NULL;
}
