#include "books/inside.h"

#include <fcntl.h>

static bool hand_over(const struct folder *folder, int file)
{
    return geteuid() != 0 || fchown(file, folder->owner, folder->group) == 0;
}

bool folder_open(struct folder *folder)
{
    if (folder->descriptor >= 0)
        return true;
    bool made = mkdir(folder->path, 0700) == 0;
    if (!made && errno != EEXIST)
        return false;
    folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    return folder->descriptor >= 0 && (!made || hand_over(folder, folder->descriptor));
}

int folder_file(const struct folder *folder, const char *name)
{
    int flags = O_RDWR | O_NOFOLLOW | O_CLOEXEC;
    int file = openat(folder->descriptor, name, flags | O_CREAT | O_EXCL, 0600);

    if (file < 0)
        return errno == EEXIST ? openat(folder->descriptor, name, flags) : -1;
    if (hand_over(folder, file))
        return file;
    close(file);
    return -1;
}

const char *folder_path(const struct folder *folder, const char *name)
{
    return textf("%s/%s", folder->path, name);
}

bool folder_has(const struct folder *folder, const char *name)
{
    return lstat(folder_path(folder, name), &(struct stat){0}) == 0;
}

void folder_close(struct folder *folder)
{
    if (folder->descriptor >= 0)
        close(folder->descriptor);
    free(folder->path);
}
