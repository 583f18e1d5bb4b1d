#include "plan/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int job_state_open(uint32_t job_id)
{
    char path[sizeof(TENANCY_NODE_STATE) + 12];
    (void)snprintf(path, sizeof(path), TENANCY_NODE_STATE "/%u", job_id);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

char *state_read(int directory, const char *name, size_t *length)
{
    int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    struct stat file;
    char *bytes = fstat(fd, &file) == 0 ? calloc((size_t)file.st_size + 1, 1) : NULL;
    if (bytes && read(fd, bytes, (size_t)file.st_size) != file.st_size) {
        free(bytes);
        bytes = NULL;
        errno = EIO;
    }
    if (bytes && length)
        *length = (size_t)file.st_size;
    close(fd);
    return bytes;
}

bool state_write(int directory, const char *name, const char *bytes, size_t length)
{
    char draft[64];
    (void)snprintf(draft, sizeof(draft), "draft.%d", getpid());
    int fd = openat(directory, draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd < 0)
        return false;
    errno = ENOSPC; /* what a short write means */
    bool written = write(fd, bytes, length) == (ssize_t)length &&
                   renameat(directory, draft, directory, name) == 0;
    close(fd);
    return written;
}

bool state_has(int directory, const char *name)
{
    struct stat file;
    return fstatat(directory, name, &file, AT_SYMLINK_NOFOLLOW) == 0;
}

struct namespace_id namespace_id(void)
{
    struct namespace_id id = {""};
    if (readlink("/proc/thread-self/ns/mnt", id.text, sizeof(id.text) - 1) < 0)
        id.text[0] = '\0';
    return id;
}
