#include "mounts.h"

#include "process.h"
#include "walk.h"

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A source is made with this mode, and gets its own last. So whoever comes next can tell one whose
 * maker was killed or is still at work, and finish it. NFS has no rename that would do instead. */
#define UNFINISHED (S_ISVTX | S_IRUSR | S_IXUSR)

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

static bool is_empty(int fd)
{
    LISTING DIR *directory = listing_open(fd, ".");
    return directory && !listing_next(directory);
}

/* `made`: by this process, and so it needs no sticky bit, which some file systems drop. */
static bool finish(const struct walk *walk, const struct tenancy_mount *volume, bool made)
{
    struct stat status;
    if (fstat(walk->fd, &status) != 0)
        return fail("cannot look at %s: %m", walk->path);
    if (((status.st_mode & (S_ISVTX | ACCESSPERMS)) | (made ? S_ISVTX : 0)) != UNFINISHED)
        return true;

    uint32_t maker = 0;
    uint32_t uid = 0;
    uint32_t gid = 0;
    if (!find_owners(volume, &uid, &gid))
        return false;
    if (volume->sources->user_names) {
        maker = uid = walk->job->holder.uid;
        gid = volume->group ? gid : (uint32_t)-1;
        if (!act_as_user(walk->job))
            return false;
    }
    /* Where users can write to its parent, one could have swapped in another directory. Giving away
     * an empty one of ours harms nobody. */
    CLOSING int fd = openat(walk->fd, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if ((status.st_uid != maker && status.st_uid != uid) || (fd >= 0 && !is_empty(fd)))
        return !made || fail("%s changed hands while it was being made", walk->path);
    if (fd < 0 || fchown(fd, uid, gid) != 0 || fchmod(fd, volume->mode) != 0)
        return fail("cannot set the owner and mode of %s: %m", walk->path);
    return true;
}

static bool make_missing(struct walk *walk, const struct tenancy_mount *volume)
{
    /* Nothing is made that could not be finished. */
    if (*walk->rest && !find_owners(volume, &(uint32_t){0}, &(uint32_t){0}))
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
        if (!walk_make(walk, strchr(walk->rest, '/') ? 0755 : UNFINISHED, &made))
            return false;
    }
    act_as_root();
    return finish(walk, volume, made);
}

int bind_source_open(const struct job *job, const struct tenancy_mount *volume)
{
    WALKING struct walk walk = {.fd = -1};
    bool opened = walk_existing(&walk, job, volume->sources) &&
                  (volume->create ? make_missing(&walk, volume) : !*walk.rest);
    act_as_root();
    return opened ? take_fd(&walk.fd) : -1;
}
