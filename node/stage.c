#include "mounts.h"

#include "plan/entries.h"
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#define STAGE TENANCY_NODE_STATE "/stage"
#define PROJECTION_DEFAULT_MIB 16

bool stage_open(void)
{
    if ((mkdir(STAGE, 0700) != 0 && errno != EEXIST) ||
        mount("tenancy", STAGE, "tmpfs", MS_NOSUID | MS_NODEV, "mode=0700") != 0)
        return fail("cannot mount " STAGE ": %m");
    return true;
}

void stage_close(void)
{
    umount2(STAGE, MNT_DETACH);
}

struct name stage_directory(void)
{
    static unsigned count;
    struct name path;
    (void)snprintf(path.text, sizeof(path.text), STAGE "/%u", count++);
    if (mkdir(path.text, 0700) != 0) {
        fail("cannot make %s: %m", path.text);
        path.text[0] = '\0';
    }
    return path;
}

static unsigned long flags_of(const struct tenancy_mount *volume)
{
    unsigned long flags = MS_NOSUID | MS_NODEV | (volume->read_only ? MS_RDONLY : 0);
    EACH_OF (option, volume->options, volume->option_count)
        if (strcmp(*option, "noexec") == 0)
            flags |= MS_NOEXEC;
    return flags;
}

/* mount_setattr() of Linux 5.12, on a mount and all below it. Its bits for these four flags are
 * those of mount(). With no flags, it only shows whether the kernel has the call. */
static bool restrict_tree(const char *directory, unsigned long flags)
{
#ifdef SYS_mount_setattr
    const uint64_t attributes[4] = {flags};
    return syscall(SYS_mount_setattr, AT_FDCWD, directory, AT_RECURSIVE, attributes,
                   sizeof(attributes)) == 0;
#else
    (void)directory;
    (void)flags;
    return false;
#endif
}

/* A remount replaces all flags, so the source's own are given again. */
static bool restrict_top(const char *directory, unsigned long flags)
{
    struct statvfs status;
    if (statvfs(directory, &status) != 0)
        return false;
    flags |=
        (status.f_flag & ST_RDONLY ? MS_RDONLY : 0) | (status.f_flag & ST_NOEXEC ? MS_NOEXEC : 0);
    return mount(NULL, directory, NULL, MS_REMOUNT | MS_BIND | flags, NULL) == 0;
}

static bool bind_from(int source, const struct tenancy_mount *volume, const char *directory)
{
    /* Mounts below the source come along only where they can be given the flags. Those that the
     * host makes later could not be, so the volume is private. */
    bool whole_tree = restrict_tree(STAGE, 0);
    unsigned long flags = flags_of(volume);
    if (mount(fd_path(source).text, directory, NULL, MS_BIND | (whole_tree ? MS_REC : 0), NULL) !=
            0 ||
        mount(NULL, directory, NULL, MS_PRIVATE | MS_REC, NULL) != 0 ||
        !(whole_tree ? restrict_tree(directory, flags) : restrict_top(directory, flags)))
        return fail("cannot bind %s: %m", volume->sources->text);
    return true;
}

static bool mount_memory(const struct job *job, const struct tenancy_mount *volume, uint64_t mib,
                         const char *directory)
{
    char options[128];
    (void)snprintf(options, sizeof(options), "size=%jum,mode=0700,uid=%u,gid=%u", (uintmax_t)mib,
                   job->holder.uid, job->gid);
    return mount("tenancy", directory, "tmpfs", flags_of(volume) & ~MS_RDONLY, options) == 0 ||
           fail("cannot mount a tmpfs: %m");
}

static bool mount_projection(const struct job *job, const struct tenancy_mount *volume,
                             const char *directory)
{
    if (!mount_memory(job, volume, volume->size_mib ? volume->size_mib : PROJECTION_DEFAULT_MIB,
                      directory))
        return false;
    CLOSING int into = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (into < 0)
        return fail("cannot open %s: %m", directory);
    return projection_copy(job, volume, into) &&
           (mount(NULL, directory, NULL, MS_REMOUNT | MS_RDONLY | flags_of(volume), NULL) == 0 ||
            fail("cannot make it read-only: %m"));
}

bool stage_volume(const struct job *job, const struct tenancy_mount *volume, size_t index,
                  const char *directory)
{
    CLOSING int source = -1;
    switch (volume->type) {
    case TENANCY_SCRATCH:
        source = scratch_open(job, index, volume);
        if (source < 0 || !volume->size_mib)
            return source >= 0 && bind_from(source, volume, directory);
        return image_mount(job, volume, source, directory) &&
               (restrict_top(directory, flags_of(volume)) || fail("cannot set its flags: %m"));
    case TENANCY_BIND:
        source = bind_source_open(job, volume);
        return source >= 0 && bind_from(source, volume, directory);
    case TENANCY_TMPFS:
        return mount_memory(job, volume, volume->size_mib, directory);
    case TENANCY_PROJECTION:
        return mount_projection(job, volume, directory);
    case TENANCY_NFS:
        return nfs_mount(volume, directory) &&
               (restrict_top(directory, flags_of(volume)) || fail("cannot set its flags: %m"));
    default:
        return fail("its type is not known");
    }
}
