#include "mounts.h"

#include "process.h"
#include "walk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_DEPTH = 16,
    MAX_FILES = 4096,
};

struct copying {
    const struct job *job;
    const char *source;
    size_t files;
};

/* A directory that is being copied, and its copy. */
struct level {
    int from;
    int into;
    int depth;
    uid_t owner;
    bool users_can_write;
};

static bool copy_directory(struct copying *copying, int from, int into, int depth);

static bool fail_on(const struct copying *copying, const char *name)
{
    if (errno == EEXIST)
        return fail("%s in %s is in an earlier source too", name, copying->source);
    if (errno == ENOSPC)
        return fail("its sources hold more than its size allows");
    return fail("cannot copy %s in %s: %m", name, copying->source);
}

/* Does the kernel keep users from linking to files that they cannot read and write? */
static bool links_are_protected(void)
{
    char setting = 0;
    CLOSING int fd = open("/proc/sys/fs/protected_hardlinks", O_RDONLY | O_CLOEXEC);
    return fd >= 0 && read(fd, &setting, 1) == 1 && setting == '1';
}

static bool copy_file(struct copying *copying, const struct level *level, int found,
                      const struct stat *file, const char *name)
{
    /* Whoever can write here could have linked in a file that only root can read. */
    if (file->st_nlink != 1 && level->users_can_write)
        return fail("%s in %s is a hard link, in a directory that users can write to", name,
                    copying->source);
    /* The count misses a link that went after we opened it, or that outlived the original. */
    bool is_owners = level->owner != 0 && file->st_uid == level->owner;
    if (level->users_can_write && !is_owners && !links_are_protected())
        return fail("%s in %s could be a user's hard link, since fs.protected_hardlinks is off",
                    name, copying->source);
    CLOSING int from = open(fd_path(found).text, O_RDONLY | O_CLOEXEC);
    CLOSING int into = from < 0 ? -1
                                : openat(level->into, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                         file->st_mode & S_IXUSR ? 0500 : 0400);
    ssize_t count = into < 0 ? -1 : 1;
    while (count > 0)
        count = sendfile(into, from, NULL, 1 << 20);
    return count == 0 || fail_on(copying, name);
}

/* A link is copied as a link, which the user then follows with their own rights. */
static bool copy_link(struct copying *copying, const struct level *level, int found,
                      const char *name)
{
    char text[PATH_MAX] = "";
    return (readlinkat(found, "", text, sizeof(text) - 1) > 0 &&
            symlinkat(text, level->into, name) == 0) ||
           fail_on(copying, name);
}

static bool copy_subdirectory(struct copying *copying, const struct level *level, int found,
                              const char *name)
{
    if (level->depth == MAX_DEPTH)
        return fail("%s is more than %d directories deep", copying->source, MAX_DEPTH);
    if (mkdirat(level->into, name, 0700) != 0 && errno != EEXIST)
        return fail_on(copying, name);
    CLOSING int into = openat(level->into, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (into < 0 && errno == ENOTDIR)
        errno = EEXIST;
    return into < 0 ? fail_on(copying, name)
                    : copy_directory(copying, found, into, level->depth + 1);
}

static bool copy_entry(struct copying *copying, const struct level *level, const char *name)
{
    if (++copying->files > MAX_FILES)
        return fail("its sources hold more than %d files", MAX_FILES);
    /* O_PATH opens no device and waits for no pipe, and the type cannot change after it. */
    struct stat file;
    CLOSING int found = openat(level->from, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (found < 0 || fstat(found, &file) != 0)
        return errno == ENOENT || fail_on(copying, name);

    bool copied = false;
    if (S_ISREG(file.st_mode))
        copied = copy_file(copying, level, found, &file, name);
    else if (S_ISLNK(file.st_mode))
        copied = copy_link(copying, level, found, name);
    else if (S_ISDIR(file.st_mode))
        copied = copy_subdirectory(copying, level, found, name);
    else
        fail("%s in %s is not a file, a directory or a link", name, copying->source);
    const struct job *job = copying->job;
    return copied &&
           (fchownat(level->into, name, job->holder.uid, job->gid, AT_SYMLINK_NOFOLLOW) == 0 ||
            fail_on(copying, name));
}

static bool copy_directory(struct copying *copying, int from, int into, int depth)
{
    struct stat status;
    LISTING DIR *directory = listing_open(from, ".");
    if (!directory || fstat(dirfd(directory), &status) != 0)
        return fail("cannot read a directory of %s: %m", copying->source);
    struct level level = {dirfd(directory), into, depth, status.st_uid,
                          status.st_uid != 0 || status.st_mode & (S_IWGRP | S_IWOTH)};

    for (const char *name; (name = listing_next(directory));)
        if (!copy_entry(copying, &level, name))
            return false;
    return errno == 0 || fail("cannot read a directory of %s: %m", copying->source);
}

bool projection_copy(const struct job *job, const struct tenancy_mount *volume, int into)
{
    struct copying copying = {.job = job};
    EACH_OF (source, volume->sources, volume->source_count) {
        copying.source = source->text;
        CLOSING int from = walk_open(job, source);
        if (from < 0 || (source->user_names && !act_as_user(job)))
            return false;
        bool copied = copy_directory(&copying, from, into, 0);
        act_as_root();
        if (!copied)
            return false;
    }
    return true;
}
