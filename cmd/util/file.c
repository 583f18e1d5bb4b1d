#include "config.h"

#include "util/file.h"

#include <fcntl.h>
#include <limits.h>

void descriptor_release(const int *file)
{
    int error = errno;

    if (*file >= 0)
        close(*file);
    errno = error;
}

char *read_text_file(const char *path, size_t limit, size_t *size)
{
    CLOSED int file = open(path, O_RDONLY | O_CLOEXEC);
    char buffer[64 * 1024];
    struct writing all;
    ssize_t length = -1;

    writing_begin(&all);
    for (*size = 0;
         file >= 0 && *size <= limit && (length = read(file, buffer, sizeof(buffer))) > 0;
         *size += (size_t)length)
        fwrite(buffer, 1, (size_t)length, all.out);
    int error = length > 0 ? EFBIG : errno;
    char *text = writing_end(&all);
    errno = error;
    return length ? NULL : text;
}

bool write_draft(int directory, const char *name, struct span content, const struct stat *like)
{
    unlinkat(directory, name, 0);
    CLOSED int file = openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    for (ssize_t done = 0; file >= 0 && content.length;
         content.text += done, content.length -= done)
        if ((done = write(file, content.text, content.length)) < 0)
            return false;
    return file >= 0 && (fchown(file, like->st_uid, like->st_gid) == 0 || geteuid() != 0) &&
           fchmod(file, like->st_mode) == 0 && fsync(file) == 0;
}

const char *path_beside(const char *file, const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(file, '/');

    return textf("%.*s%s", slash ? (int)(slash - file + 1) : 0, file, name);
}

const char *conf_path(const char *name)
{
    const char *given = getenv("SLURM_CONF");

    return path_beside(given && *given ? given : SLURM_CONF_DIR "/slurm.conf", name);
}

const char *host_name(void)
{
    static char host[HOST_NAME_MAX + 1];

    gethostname(host, sizeof(host) - 1);
    host[strcspn(host, ".")] = '\0';
    return host;
}
