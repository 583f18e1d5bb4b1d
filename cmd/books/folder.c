#include "books/inside.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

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

/* With its bytes as they are, which say() would mend. */
json_t *folder_path(const struct folder *folder, const char *name)
{
    char *text = NULL;

    if (asprintf(&text, "%s/%s", folder->path, name) < 0)
        must(NULL);
    json_t *path = must(json_string_nocheck(text));
    free(text);
    return path;
}

bool folder_has(const struct folder *folder, const char *name)
{
    json_auto_t *path = folder_path(folder, name);

    return lstat(json_string_value(path), &(struct stat){0}) == 0;
}

void folder_close(struct folder *folder)
{
    if (folder->descriptor >= 0)
        close(folder->descriptor);
    free(folder->path);
}
