#include "mounts.h"

#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MOUNT_NFS "/sbin/mount.nfs"

/* Its lines as one, since the server's answer may follow complaints about an older version that it
 * tried too. Reads on to the end so that it never waits for us. */
static void read_complaint(int fd, char *text, size_t size)
{
    char rest[256];
    size_t length = 0;
    ssize_t count = 0;
    while (length < size - 1 && (count = read(fd, text + length, size - 1 - length)) > 0)
        length += (size_t)count;
    while (count > 0)
        count = read(fd, rest, sizeof(rest));
    while (length > 0 && (text[length - 1] == '\n' || text[length - 1] == '.'))
        length--;
    text[length] = '\0';
    for (char *end = text; (end = strchr(end, '\n'));)
        *end = ' ';
}

bool nfs_mount(const struct tenancy_mount *volume, const char *directory)
{
    if (access(MOUNT_NFS, X_OK) != 0)
        return fail("this node has no " MOUNT_NFS);
    /* Of two options the later counts. */
    const char *options = "retry=0";
    for (size_t i = 0; options && i < volume->option_count; i++)
        options = tenancy_arena_printf(&memory, "%s,%s", options, volume->options[i]);
    if (options)
        options = tenancy_arena_printf(&memory, "%s,fg,nosuid,nodev%s", options,
                                       volume->read_only ? ",ro" : "");
    int ends[2];
    if (!options || pipe2(ends, O_CLOEXEC) != 0)
        return fail("cannot start " MOUNT_NFS ": %m");

    CLOSING int output = ends[0];
    pid_t child = fork();
    if (child == 0) {
        char *environment[] = {"PATH=/usr/sbin:/usr/bin:/sbin:/bin", NULL};
        umask(022);
        dup2(ends[1], STDERR_FILENO);
        execle(MOUNT_NFS, MOUNT_NFS, volume->sources->text, directory, "-n", "-o", options, NULL,
               environment);
        _exit(EXIT_FAILURE);
    }
    close_kept(&ends[1]);
    if (child < 0)
        return fail("cannot start " MOUNT_NFS ": %m");

    char complaint[512];
    int status = -1;
    read_complaint(output, complaint, sizeof(complaint));
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return status == 0 || fail("cannot mount %s: %s", volume->sources->text,
                               *complaint ? complaint : MOUNT_NFS " failed");
}
