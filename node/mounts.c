#include "mounts.h"

#include "base/path.h"
#include "plan/state.h"
#include "process.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

/* The innermost of the earlier volumes that this one lies in, or NULL. */
static const struct tenancy_mount *enclosing(const struct tenancy_plan *plan, size_t index)
{
    for (size_t i = index; i-- > 0;)
        if (tenancy_path_within(plan->mounts[index].target.text, plan->mounts[i].target.text))
            return &plan->mounts[i];
    return NULL;
}

static bool ends_with_job(const struct tenancy_mount *volume)
{
    return volume->type == TENANCY_SCRATCH || volume->type == TENANCY_TMPFS;
}

static bool make_target(struct walk *walk, const struct tenancy_mount *outer)
{
    if (outer && !ends_with_job(outer))
        return fail("%s does not exist in volume %s", walk->path, outer->name);
    /* The root cannot be covered. A name there that the policy gives is made on the host. */
    if (walk->rest == walk->path + 1 && (walk_next_is_users(walk) || !walk_make(walk, 0755, NULL)))
        return false;
    if (*walk->rest && !outer && !cover_reach(walk))
        return false;

    const struct job *job = walk->job;
    while (*walk->rest) {
        if (!walk_make(walk, 0755, NULL))
            return false;
        if (outer && fchownat(walk->fd, "", job->holder.uid, job->gid, AT_EMPTY_PATH) != 0)
            return fail("cannot make %s: %m", walk->path);
    }
    return true;
}

/* slurmstepd works in /tmp and /dev/shm as root, and counts on the sticky bit to keep users from
 * swapping its files, or the way to its spool directory. And a batch step that cannot enter /tmp
 * drains the node. */
static bool keep_sticky(const struct tenancy_mount *volume, int target, const char *staged,
                        bool above_spool)
{
    bool on_tmp = strcmp(volume->target.text, "/tmp") == 0;
    struct stat hidden;
    struct stat own;
    if (!ends_with_job(volume))
        return !on_tmp ||
               (stat(staged, &own) == 0 && own.st_uid == 0 && (own.st_mode & 01777) == 01777) ||
               fail("to be mounted on /tmp, its source must belong to root and have mode 1777");
    if (fstat(target, &hidden) != 0 || ((on_tmp || above_spool || hidden.st_mode & S_ISVTX) &&
                                        (chown(staged, 0, 0) != 0 || chmod(staged, 01777) != 0)))
        return fail("cannot give it the mode of %s: %m", volume->target.text);
    return true;
}

static bool place(const struct job *job, const struct tenancy_plan *plan, size_t index,
                  const char *staged, const struct spool *spool)
{
    const struct tenancy_mount *volume = &plan->mounts[index];
    WALKING struct walk walk = {.fd = -1};
    if (!walk_existing(&walk, job, &volume->target) ||
        (*walk.rest && !make_target(&walk, enclosing(plan, index))))
        return false;
    if (!keep_sticky(volume, walk.fd, staged, spool_is_below(spool, volume->target.text)))
        return false;
    if (mount(staged, fd_path(walk.fd).text, NULL, MS_MOVE, NULL) != 0)
        return fail("cannot mount it on %s: %m", volume->target.text);
    return spool_show(spool, volume->target.text);
}

static bool stage_and_place(const struct job *job, const struct tenancy_plan *plan,
                            const struct spool *spool)
{
    struct name staged[TENANCY_MAX_MOUNTS];
    for (size_t i = 0; i < plan->mount_count; i++) {
        working_on(plan->mounts[i].name);
        staged[i] = stage_directory();
        if (!*staged[i].text || !stage_volume(job, &plan->mounts[i], i, staged[i].text))
            return false;
    }
    for (size_t i = 0; i < plan->mount_count; i++) {
        working_on(plan->mounts[i].name);
        if (!place(job, plan, i, staged[i].text, spool))
            return false;
    }
    working_on(NULL);
    return covers_seal();
}

bool mounts_make(const struct job *job, const struct settings *settings,
                 const struct tenancy_plan *plan)
{
    /* The host's later mounts come in, and none of ours gets out. */
    if (mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL) != 0)
        return fail("cannot keep the job's mounts to itself: %m");
    struct spool spool;
    if (!spool_open(&spool, settings, job->holder.node) || !stage_open())
        return false;
    bool made = stage_and_place(job, plan, &spool);
    stage_close();
    close_kept(&spool.fd);
    return made;
}

static int open_own_namespace(void)
{
    return open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC);
}

/* 0 if the kernel does not tell. */
static uint64_t number_of(int namespace)
{
    uint64_t number = 0;
    return ioctl(namespace, _IOR(0xb7, 5, uint64_t) /* NS_GET_MNTNS_ID */, &number) == 0 ? number
                                                                                         : 0;
}

/* A namespace can be bound only in one with a lower number. Linux 6.18 has each CPU count for
 * itself, so unless the host's is the first of all, we may have to find the CPU that made it. */
static bool unshare_after(int hosts)
{
    uint64_t least = number_of(hosts);
    cpu_set_t one;

    for (int cpu = 0; unshare(CLONE_NEWNS) == 0;) {
        CLOSING int own = open_own_namespace();
        if (number_of(own) >= least)
            return true;
        do {
            CPU_ZERO(&one);
            CPU_SET(cpu, &one);
        } while (++cpu < CPU_SETSIZE && sched_setaffinity(0, sizeof(one), &one) != 0);
        if (cpu == CPU_SETSIZE)
            return true; /* binding it will say so */
    }
    return false;
}

bool mounts_make_apart(const struct job *job, const struct settings *settings,
                       const struct tenancy_plan *plan)
{
    CLOSING int hosts = open_own_namespace();
    if (hosts < 0 || !unshare_after(hosts))
        return fail("cannot make a mount namespace: %m");
    if (!mounts_make(job, settings, plan))
        return false;

    char path[64];
    (void)snprintf(path, sizeof(path), TENANCY_NODE_STATE "/%u/" STATE_NAMESPACE, job->id);
    CLOSING int jobs = open_own_namespace();
    if (jobs < 0 || setns(hosts, CLONE_NEWNS) != 0 ||
        !state_write(job->state, STATE_NAMESPACE, "", 0) ||
        mount(fd_path(jobs).text, path, NULL, MS_BIND, NULL) != 0)
        return fail("cannot keep the job's mount namespace: %m");
    return true;
}
