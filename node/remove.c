#include "job.h"

#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum {
    MAX_DEPTH = 32,
};

struct removal {
    int top;
    uint64_t changes;
    int error;
};

static void empty(struct removal *removal, int parent, const char *name, int depth);

/* What lies too deep is moved to the top, for a later pass. Climbing back through ".." instead
 * would trust that nobody has moved the directory meanwhile. */
static bool move_to_top(struct removal *removal, int parent, const char *name)
{
    char new_name[64];
    (void)snprintf(new_name, sizeof(new_name), "deep.%d.%ju", getpid(),
                   (uintmax_t)removal->changes);
    return renameat(parent, name, removal->top, new_name) == 0;
}

static bool remove_entry(struct removal *removal, int parent, const char *name, int depth)
{
    if (unlinkat(parent, name, 0) == 0)
        return true;
    if (errno != EISDIR)
        return false;
    if (unlinkat(parent, name, AT_REMOVEDIR) == 0)
        return true;
    /* A mount point answers EBUSY, full or not, even where both sides are on one device. */
    if (errno != ENOTEMPTY && errno != EEXIST)
        return false;
    if (depth == MAX_DEPTH)
        return move_to_top(removal, parent, name);
    empty(removal, parent, name, depth + 1);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

static void empty(struct removal *removal, int parent, const char *name, int depth)
{
    LISTING DIR *directory = listing_open(parent, name);
    if (!directory) {
        removal->error = errno;
        return;
    }
    for (const char *entry; (entry = listing_next(directory));) {
        if (remove_entry(removal, dirfd(directory), entry, depth))
            removal->changes++;
        else if (errno != ENOENT && errno != ENOTEMPTY)
            removal->error = errno;
    }
}

bool remove_tree(int parent, const char *name)
{
    struct removal removal = {.top = -1, .error = ENOTEMPTY};
    bool stuck = false;
    while (unlinkat(parent, name, AT_REMOVEDIR) != 0 && errno != ENOENT) {
        if (errno != ENOTEMPTY && errno != EEXIST)
            return false;
        if (stuck) {
            errno = removal.error;
            return false;
        }
        removal.top = openat(parent, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (removal.top < 0)
            return errno == ENOENT;
        uint64_t before = removal.changes;
        empty(&removal, removal.top, ".", 0);
        close(removal.top);
        stuck = removal.changes == before;
    }
    return true;
}
