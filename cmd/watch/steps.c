#include "watch/watch.h"

#include "util/file.h"

#include <ctype.h>
#include <dirent.h>
#include <stdalign.h>
#include <sys/inotify.h>

bool steps_open(struct steps *steps, const char *node, const char *spool)
{
    *steps = (struct steps){.node = node, .directory = "", .watched = -1};
    for (; *spool; spool++)
        if (spool[0] == '%' && (spool[1] == 'n' || spool[1] == 'h'))
            steps->directory = joined(steps->directory, "", *++spool == 'n' ? node : host_name());
        else
            steps->directory = textf("%s%c", steps->directory, *spool);
    steps->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    return steps->events >= 0;
}

uint32_t steps_job_of(const struct steps *steps, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    size_t length = strlen(steps->node);
    char *end = NULL;

    if (strncmp(name, steps->node, length) != 0 || name[length] != '_' ||
        !isdigit((unsigned char)name[length + 1]))
        return 0;
    unsigned long id = strtoul(name + length + 1, &end, 10);
    return *end == '.' && id < UINT32_MAX ? (uint32_t)id : 0;
}

/* A step may begin and end between two looks: only this tells of it. */
static bool list_ended(struct steps *steps, struct jobs *jobs)
{
    alignas(struct inotify_event) char buffer[8192];
    bool whole = true;

    for (ssize_t size; (size = read(steps->events, buffer, sizeof(buffer))) > 0;)
        for (char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (void *)at;
            uint32_t id = event->len ? steps_job_of(steps, event->name) : 0;
            if (id)
                jobs_get(jobs, id)->step_ended = true;
            whole &= !(event->mask & IN_Q_OVERFLOW);
            at += sizeof(*event) + event->len;
        }
    return whole;
}

bool steps_list(struct steps *steps, struct jobs *jobs)
{
    int before = steps->watched;

    /* The number changes if the directory has been made anew, or covered by a mount. */
    steps->watched = inotify_add_watch(steps->events, steps->directory, IN_DELETE | IN_ONLYDIR);
    DIR *directory = steps->watched < 0 ? NULL : opendir(steps->directory);
    if (!directory)
        return false;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        uint32_t id = steps_job_of(steps, entry->d_name);
        if (id)
            jobs_get(jobs, id)->has_step = true;
    }
    closedir(directory);
    bool whole = list_ended(steps, jobs) && steps->watched == before;
    errno = 0;
    return whole;
}
