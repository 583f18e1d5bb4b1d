/* A scratch with a size is a file system of its own, in a file that only root can reach. So the cap
 * holds on any file system, and the user never sees a block that the kernel will read as ext4. */
#include "mounts.h"

#include "base/words.h"
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define IMAGE "image"

/* Root could also take the blocks that are kept for it, and leave the node none. Where space cannot
 * be set aside, as on ZFS and NFS 3, the file stays sparse. */
static bool reserve(int image, const struct tenancy_mount *volume)
{
    CLOSING int turn = job_lock(0);
    off_t bytes = (off_t)(volume->size_mib << 20);
    struct statvfs disk;
    if (turn < 0)
        return false;
    if (fstatvfs(image, &disk) != 0)
        return fail("cannot look at %s: %m", volume->sources->text);

    uint64_t free_mib = (uint64_t)disk.f_bavail * disk.f_frsize >> 20;
    if (free_mib < volume->size_mib)
        return fail("its %s do not fit: %s has %s free", tenancy_say_mib(volume->size_mib).text,
                    volume->sources->text, tenancy_say_mib(free_mib).text);
    return fallocate(image, 0, 0, bytes) == 0 ||
           (errno == EOPNOTSUPP && ftruncate(image, bytes) == 0) ||
           fail("its %s do not fit in %s: %m", tenancy_say_mib(volume->size_mib).text,
                volume->sources->text);
}

/* It ends with the job, so it needs no journal and no spare superblocks. Discarding would give back
 * what was set aside. */
static bool format(const struct job *job, const char *path, const char *source)
{
    char extended[128];
    (void)snprintf(extended, sizeof(extended),
                   "nodiscard,lazy_itable_init=1,num_backup_sb=0,root_owner=%u:%u", job->holder.uid,
                   job->gid);
    const char *words[] = {"/sbin/mkfs.ext4",
                           "-qF",
                           "-m0",
                           "-Tdefault",
                           "-O",
                           "^has_journal,^resize_inode,sparse_super2",
                           "-E",
                           extended,
                           path,
                           NULL};
    return program_run(words, "make a file system in", source);
}

/* Under job_container/tmpfs it is mounted twice. mount(8) then finds the loop device that the file
 * has already, and so the same file system; it frees that device with the last mount. */
bool image_mount(const struct job *job, const struct tenancy_mount *volume, int outer,
                 const char *directory)
{
    const char *source = volume->sources->text;
    CLOSING int made = openat(outer, IMAGE, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (made < 0 && errno != EEXIST)
        return fail("cannot make a file in %s: %m", source);

    char path[64];
    (void)snprintf(path, sizeof(path), "/proc/%d/fd/%d/" IMAGE, getpid(), outer);
    const char *words[] = {
        "/bin/mount", "-nci",    "-text4", "-oloop,nosuid,nodev,noinit_itable,nobarrier",
        path,         directory, NULL};
    if ((made >= 0 && !(reserve(made, volume) && format(job, path, source))) ||
        !program_run(words, "mount a file system from", source))
        return false;
    CLOSING int top = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return made < 0 || (unlinkat(top, "lost+found", AT_REMOVEDIR) == 0 && fchmod(top, 0700) == 0) ||
           fail("cannot prepare its file system: %m");
}
