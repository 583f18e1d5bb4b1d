#include "walk.h"

#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_roots_to_arrange(const struct stat *directory)
{
    return directory->st_uid == 0 &&
           (!(directory->st_mode & (S_IWGRP | S_IWOTH)) || directory->st_mode & S_ISVTX);
}

bool act_as_user(const struct job *job)
{
    const struct passwd *user = getpwuid(job->holder.uid);
    if (user ? initgroups(user->pw_name, job->gid) != 0 : setgroups(0, NULL) != 0)
        return fail("cannot take on the user's groups: %m");
    setfsgid(job->gid);
    setfsuid(job->holder.uid);
    /* They report no errors, only the value before. */
    return ((uint32_t)setfsgid(job->gid) == job->gid &&
            (uint32_t)setfsuid(job->holder.uid) == job->holder.uid) ||
           fail("cannot take on the user's rights");
}

void act_as_root(void)
{
    int error = errno;
    setfsuid(0);
    setfsgid(0);
    setgroups(0, NULL);
    errno = error;
}

struct name fd_path(int fd)
{
    struct name path;
    (void)snprintf(path.text, sizeof(path.text), "/proc/self/fd/%d", fd);
    return path;
}

void walk_end(struct walk *walk)
{
    close_kept(&walk->fd);
    walk->fd = -1;
}

static struct name walk_next_name(const struct walk *walk)
{
    struct name name;
    (void)snprintf(name.text, sizeof(name.text), "%.*s", (int)strcspn(walk->rest, "/"), walk->rest);
    return name;
}

bool walk_next_is_users(const struct walk *walk)
{
    return *walk->rest && walk->rest >= walk->user_from;
}

static int reached_length(const struct walk *walk)
{
    return (int)(walk->rest - walk->path + strcspn(walk->rest, "/"));
}

/* Leaves errno at ENOENT for a missing name, and only then. */
static bool go_down(struct walk *walk)
{
    struct name name = walk_next_name(walk);
    int fd = -1;
    errno = EINVAL;
    /* O_DIRECTORY also has autofs mount it. */
    if (strcspn(walk->rest, "/") <= NAME_MAX && strcmp(name.text, "..") != 0)
        fd = openat(walk->fd, name.text, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd >= 0) {
        close(walk->fd);
        walk->fd = fd;
        walk->rest += strlen(name.text);
        walk->rest += strspn(walk->rest, "/");
        return true;
    }

    int error = errno;
    struct stat file;
    if (error == ENOENT)
        fail("%.*s does not exist", reached_length(walk), walk->path);
    else if (fstatat(walk->fd, name.text, &file, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(file.st_mode))
        fail("%.*s is a symbolic link, and none is followed", reached_length(walk), walk->path);
    else
        fail("cannot open %.*s: %s", reached_length(walk), walk->path, strerror(error));
    errno = error;
    return false;
}

bool walk_existing(struct walk *walk, const struct job *job, const struct tenancy_path *path)
{
    const char *text = path->text;
    const char *user_from = text + strlen(text);
    for (uint32_t i = 0; i < path->user_names && user_from > text + 1; i++) {
        user_from--;
        while (user_from > text + 1 && user_from[-1] != '/')
            user_from--;
    }
    *walk = (struct walk){job, text, text + strspn(text, "/"), user_from,
                          open("/", O_PATH | O_DIRECTORY | O_CLOEXEC)};
    if (walk->fd < 0)
        return fail("cannot open /: %m");

    bool as_user = false;
    bool going = true;
    while (going && *walk->rest) {
        if (!as_user && walk_next_is_users(walk)) {
            as_user = true;
            if (!act_as_user(job))
                return false;
        }
        going = go_down(walk);
    }
    if (as_user)
        act_as_root();
    return going || errno == ENOENT;
}

int walk_open(const struct job *job, const struct tenancy_path *path)
{
    WALKING struct walk walk = {.fd = -1};
    return walk_existing(&walk, job, path) && !*walk.rest ? take_fd(&walk.fd) : -1;
}

bool walk_make(struct walk *walk, mode_t mode, bool *made)
{
    bool is_new = mkdirat(walk->fd, walk_next_name(walk).text, mode) == 0;
    if (!is_new && errno != EEXIST)
        return fail("cannot make %.*s: %m", reached_length(walk), walk->path);
    if (made)
        *made = is_new;
    return go_down(walk);
}
