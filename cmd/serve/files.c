#include "config.h"

#include "serve/service.h"

#include <fcntl.h>
#include <sys/stat.h>

#ifndef CHART_JS
#define CHART_JS "/usr/share/javascript/chart.js/chart.min.js"
#endif

#define PATH_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/"

static const char *media_type_of(const char *name)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
        {".png", "image/png"},
        {".ico", "image/vnd.microsoft.icon"},
    };
    const char *ending = strrchr(name, '.');

    for (size_t i = 0; ending && i < COUNT_OF(types); i++)
        if (strcmp(ending, types[i][0]) == 0)
            return types[i][1];
    return NULL;
}

static bool open_plain_file(const char *path, struct console_file *file)
{
    struct stat about;

    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0)
        return false;
    if (fstat(file->descriptor, &about) == 0 && S_ISREG(about.st_mode)) {
        file->size = (uint64_t)about.st_size;
        return true;
    }
    close(file->descriptor);
    errno = ENOENT;
    return false;
}

bool console_file_open(const char *target, struct console_file *file)
{
    const char *name = textf("%.*s", (int)strcspn(target, "?"), target);
    bool is_index = same_text(name, "/"), is_chart = same_text(name, "/chart.js");

    name = is_index ? "/index.html" : name;
    const char *path = is_chart ? CHART_JS : textf(CONSOLEDIR "%s", name);
    /* No escape is decoded, and no name begins with a dot. */
    bool is_plain = *name == '/' && !name[strspn(name, PATH_LETTERS)] && !strstr(name, "/.");
    if (is_plain && (file->media_type = media_type_of(name)) && open_plain_file(path, file))
        return true;
    if (is_index || is_chart)
        return fail_as(API_NOT_FOUND, "%s is not installed: cannot read %s: %s",
                       is_chart ? "Chart.js" : "the console", path, strerror(errno));
    return fail_as(API_NOT_FOUND, "the console has no file %s", tenancy_say_text(name).text);
}
