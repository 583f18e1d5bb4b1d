#include "mounts.h"

#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    MAX_ENTRIES = 1024, /* each costs a mount */
};

static struct {
    int fd;
    dev_t device;
} covers[TENANCY_MAX_MOUNTS];
static size_t cover_count;

static bool show_entry(int parent, int cover, const char *name)
{
    /* No server is asked: a neighbour that hangs is not this job's trouble. */
    struct statx entry;
    CLOSING int from = openat(parent, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (from < 0 || statx(from, "", AT_EMPTY_PATH | AT_STATX_DONT_SYNC, STATX_TYPE, &entry) != 0)
        return errno == ENOENT;

    if (S_ISLNK(entry.stx_mode)) {
        char text[PATH_MAX] = "";
        return readlinkat(from, "", text, sizeof(text) - 1) > 0 &&
               symlinkat(text, cover, name) == 0;
    }
    if (S_ISDIR(entry.stx_mode) ? mkdirat(cover, name, 0) != 0
                                : mknodat(cover, name, S_IFREG, 0) != 0)
        return false;
    CLOSING int onto = openat(cover, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    return onto >= 0 &&
           mount(fd_path(from).text, fd_path(onto).text, NULL, MS_BIND | MS_REC, NULL) == 0;
}

static bool show_entries(int parent, int cover, const char *path)
{
    LISTING DIR *directory = listing_open(parent, ".");
    if (!directory)
        return fail("cannot read %s: %m", path);
    size_t count = 0;
    for (const char *name; (name = listing_next(directory));) {
        if (++count > MAX_ENTRIES)
            return fail("no mount point can be made in %s, which has over %d entries", path,
                        MAX_ENTRIES);
        if (!show_entry(parent, cover, name))
            return fail("cannot keep %s/%s in sight: %m", path, name);
    }
    return true;
}

/* A cover takes no new files, knows no access lists, and would hide what autofs mounts later. */
static const char *why_not_coverable(int fd, const struct stat *status)
{
    struct statfs file_system;
    if (status->st_uid != 0 || status->st_mode & (S_IWGRP | S_IWOTH))
        return "users can write to";
    if (getxattr(fd_path(fd).text, "system.posix_acl_access", NULL, 0) > 0)
        return "an access list guards";
    if (fstatfs(fd, &file_system) == 0 && file_system.f_type == AUTOFS_SUPER_MAGIC)
        return "autofs manages";
    return NULL;
}

bool cover_reach(struct walk *walk)
{
    struct stat status;
    const char *path =
        tenancy_arena_copy(&memory, walk->path, (size_t)(walk->rest - walk->path) - 1);
    if (!path || fstat(walk->fd, &status) != 0)
        return fail("cannot look at the parent of %s: %m", walk->path);
    EACH_OF (made, covers, cover_count)
        if (made->device == status.st_dev)
            return true;
    const char *why = why_not_coverable(walk->fd, &status);
    if (why)
        return fail("%s does not exist, and must be made first, since %s %s", walk->path, why,
                    path);

    char options[64];
    (void)snprintf(options, sizeof(options), "size=4m,mode=%o,gid=%u", status.st_mode & ACCESSPERMS,
                   status.st_gid);
    struct name staged = stage_directory();
    if (!*staged.text || cover_count == COUNT_OF(covers))
        return false;
    CLOSING int cover = mount("tenancy", staged.text, "tmpfs", MS_NOSUID | MS_NODEV, options) != 0
                            ? -1
                            : open(staged.text, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (cover < 0 || fstat(cover, &status) != 0)
        return fail("cannot cover %s: %m", path);
    if (!show_entries(walk->fd, cover, path))
        return false;
    if (mount(staged.text, fd_path(walk->fd).text, NULL, MS_MOVE, NULL) != 0 ||
        dup3(cover, walk->fd, O_CLOEXEC) < 0)
        return fail("cannot cover %s: %m", path);
    covers[cover_count].device = status.st_dev;
    covers[cover_count++].fd = take_fd(&cover);
    return true;
}

bool covers_seal(void)
{
    EACH_OF (cover, covers, cover_count)
        if (mount(NULL, fd_path(cover->fd).text, NULL,
                  MS_REMOUNT | MS_RDONLY | MS_NOSUID | MS_NODEV, NULL) != 0)
            return fail("cannot make the parent of a mount point read-only: %m");
    return true;
}
