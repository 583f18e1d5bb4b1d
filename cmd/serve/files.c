#include "config.h"

#include "serve/files.h"

#include "base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool console_file_open(struct query *query, const char *target, struct console_file *file)
{
    const char *name = tenancy_arena_copy(&query->arena, target, strcspn(target, "?"));
    bool is_index = name && strcmp(name, "/") == 0;
    bool is_chart = name && strcmp(name, "/chart.js") == 0;

    if (is_index)
        name = "/index.html";
    const char *path = is_chart
                           ? CHART_JS
                           : tenancy_arena_printf(&query->arena, CONSOLEDIR "%s", name ? name : "");
    if (!name || !path)
        return query_fail(query, API_FAILED, "out of memory");
    /* No escape is decoded, and no name begins with a dot. */
    bool is_plain = *name == '/' && !name[strspn(name, PATH_LETTERS)] && !strstr(name, "/.");
    if (is_plain && (file->media_type = media_type_of(name)) && open_plain_file(path, file))
        return true;
    if (is_index || is_chart)
        return query_fail(query, API_NOT_FOUND, "%s is not installed: cannot read %s: %s",
                          is_chart ? "Chart.js" : "the console", path, strerror(errno));
    return query_fail(query, API_NOT_FOUND, "the console has no file %s",
                      tenancy_say_text(name).text);
}
