#include "bind.h"

#include "process.h"
#include "walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool find_owners(const struct tenancy_mount *volume, uint32_t *uid, uint32_t *gid)
{
    if (volume->owner && !parse_number(volume->owner, uid)) {
        const struct passwd *user = getpwnam(volume->owner);
        if (!user)
            return fail("this node knows no user %s", volume->owner);
        *uid = user->pw_uid;
    }
    if (volume->group && !parse_number(volume->group, gid)) {
        const struct group *group = getgrnam(volume->group);
        if (!group)
            return fail("this node knows no group %s", volume->group);
        *gid = group->gr_gid;
    }
    return true;
}

/* Where users can write to its parent, one could have swapped in another directory since we made
 * ours. Giving away an empty one of ours harms nobody. */
static bool is_fresh(int fd, uint32_t maker)
{
    struct stat status;
    int copy = fstat(fd, &status) == 0 && status.st_uid == maker ? dup(fd) : -1;
    DIR *directory = copy < 0 ? NULL : fdopendir(copy);
    if (!directory) {
        close_kept(&copy);
        return false;
    }
    int entries = 0;
    while (entries <= 2 && readdir(directory))
        entries++;
    closedir(directory);
    return entries <= 2;
}

static bool make_missing(struct walk *walk, const struct tenancy_mount *volume)
{
    uint32_t uid = 0;
    uint32_t gid = 0;
    if (!find_owners(volume, &uid, &gid))
        return false;

    /* A name that the user chose is made only where they could have made it. */
    bool made = false;
    bool as_user = false;
    while (*walk->rest) {
        if (!as_user && walk_next_is_users(walk)) {
            as_user = true;
            if (!act_as_user(walk->job))
                return false;
        }
        if (!walk_make(walk, strchr(walk->rest, '/') ? 0755 : 0700, &made))
            return false;
    }
    if (!made)
        return true;

    if (as_user) {
        uid = walk->job->holder.uid;
        gid = volume->group ? gid : (uint32_t)-1;
    }
    CLOSING int fd = openat(walk->fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0 && !is_fresh(fd, as_user ? uid : 0))
        return fail("%s changed hands while it was being made", walk->path);
    if (fd < 0 || fchown(fd, uid, gid) != 0 || fchmod(fd, volume->mode) != 0)
        return fail("cannot set the owner and mode of %s: %m", walk->path);
    return true;
}

int bind_source_open(const struct job *job, const struct tenancy_mount *volume)
{
    WALKING struct walk walk = {.fd = -1};
    bool opened = walk_existing(&walk, job, volume->sources) &&
                  (!*walk.rest || (volume->create && make_missing(&walk, volume)));
    act_as_root();
    return opened ? take_fd(&walk.fd) : -1;
}
