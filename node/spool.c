#include "mounts.h"

#include "base/path.h"
#include "process.h"
#include "walk.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>

bool spool_open(struct spool *spool, const struct settings *settings, const char *node)
{
    const char *path = settings_spool(settings, node);
    char real[PATH_MAX];

    *spool = (struct spool){.fd = -1};
    if (!path)
        return fail("out of memory");
    if (!realpath(path, real))
        return true;
    spool->paths[0] = path;
    spool->paths[1] = tenancy_arena_strdup(&memory, real);
    spool->fd = open(real, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return (spool->paths[1] && spool->fd >= 0) || fail("cannot open %s: %m", path);
}

/* A user may choose such a target only where anyone can write anyway, as in /tmp. */
bool spool_may_cover(const struct tenancy_mount *volume)
{
    struct stat hidden;

    return volume->type != TENANCY_PROJECTION && volume->type != TENANCY_NFS &&
           (!volume->target.user_names ||
            (stat(volume->target.text, &hidden) == 0 && hidden.st_mode & S_ISVTX));
}

bool spool_is_below(const struct spool *spool, const char *target)
{
    return spool->fd >= 0 && (tenancy_path_within(spool->paths[0], target) ||
                              tenancy_path_within(spool->paths[1], target));
}

/* Root goes by this path, so no user may be able to put anything else in its way. */
static bool show_at(int spool, const char *path, const char *target)
{
    WALKING struct walk walk = {.fd = -1};
    struct stat status;

    if (!walk_existing(&walk, NULL, &(struct tenancy_path){.text = target}) || *walk.rest)
        return false;
    walk.path = path;
    walk.rest = path + strlen(target) + 1;
    for (;;) {
        if (fstat(walk.fd, &status) != 0 || !is_roots_to_arrange(&status))
            return fail("it covers Slurm's %s, and users can change the way there", path);
        if (!*walk.rest)
            break;
        if (!walk_make(&walk, 0755, NULL))
            return false;
    }
    return mount(fd_path(spool).text, fd_path(walk.fd).text, NULL, MS_BIND | MS_REC, NULL) == 0 ||
           fail("cannot keep Slurm's %s in sight: %m", path);
}

bool spool_show(const struct spool *spool, const char *target)
{
    for (size_t i = 0; spool->fd >= 0 && i < COUNT_OF(spool->paths); i++) {
        const char *path = spool->paths[i];
        if (tenancy_path_within(path, target) && (!i || strcmp(path, spool->paths[0]) != 0) &&
            !show_at(spool->fd, path, target))
            return false;
    }
    return true;
}
