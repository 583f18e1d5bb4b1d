#include "base/path.h"

#include "base/arena.h"

#include <limits.h>
#include <string.h>

bool path_tidy(char *path)
{
    if (*path != '/')
        return false;
    char *end = path;
    for (const char *name = path; *(name += strspn(name, "/"));) {
        size_t length = strcspn(name, "/");
        if (length > NAME_MAX || (length <= 2 && strspn(name, ".") == length))
            return false;
        *end++ = '/';
        memmove(end, name, length);
        end += length;
        name += length;
    }
    if (end == path)
        end++;
    *end = '\0';
    return end - path <= TENANCY_MAX_PATH_BYTES;
}

bool tenancy_path_within(const char *path, const char *directory)
{
    while (*directory && *directory == *path) {
        directory++;
        path++;
    }
    return !*directory && (!*path || *path == '/' || path[-1] == '/');
}

const char *tenancy_path_protected(const char *target)
{
    static const char *const directories[] = {
        "/etc",     "/usr",      "/bin",     "/sbin",    "/lib",       "/lib32",  "/lib64",
        "/libx32",  "/boot",     "/dev",     "/proc",    "/sys",       "/run",    "/root",
        "/var/lib", "/var/lock", "/var/log", "/var/run", "/var/spool", "/var/db",
    };
    if (tenancy_path_within(target, "/dev/shm"))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(directories); i++)
        if (tenancy_path_within(target, directories[i]) ||
            tenancy_path_within(directories[i], target))
            return directories[i];
    return NULL;
}
