#include "watch.h"
#include "load/load.h"
#include "state.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    EVENTS = IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_FROM | IN_MOVED_TO | IN_DELETE | IN_EXCL_UNLINK |
             IN_ONLYDIR,
    SAME_CHANGE_MS = 500,
    MOST_READS = 64, /* at a time, so that a busy log file nearby cannot hold us */
};

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

static uint64_t sign(const char *path, uint64_t hash, time_t *latest)
{
    struct stat status = {0};

    if (stat(path, &status) != 0)
        return mix(hash, 1);
    /* NFS answers stat() from its cache for up to a minute, but asks the server at open(). */
    int file = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file >= 0) {
        fstat(file, &status);
        close(file);
    }
    const uint64_t values[] = {status.st_ino,
                               (uint64_t)status.st_size,
                               (uint64_t)status.st_mtime,
                               (uint64_t)status.st_mtim.tv_nsec,
                               (uint64_t)status.st_ctime,
                               (uint64_t)status.st_ctim.tv_nsec};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        hash = mix(hash, values[i]);
    if (status.st_ctime > *latest)
        *latest = status.st_ctime;
    return hash;
}

uint64_t file_signature(const char *path, uint64_t so_far)
{
    time_t latest = 0;

    return sign(path, so_far, &latest);
}

static struct writer *find_writer(struct watch *watch, int directory, const char *name)
{
    EACH_OF (writer, watch->writers, WATCH_WRITERS)
        if (writer->directory == directory && strcmp(writer->name, name) == 0)
            return writer;
    return NULL;
}

static void note_event(struct watch *watch, const struct inotify_event *event)
{
    if (event->mask & IN_Q_OVERFLOW)
        memset(watch->writers, 0, sizeof(watch->writers));
    if (!event->len)
        return;
    struct writer *writer = find_writer(watch, event->wd, event->name);
    /* A rename is two events with one cookie, and the writer goes on under the new name. */
    bool open =
        event->mask & IN_MODIFY || (event->mask & IN_MOVED_TO && event->cookie == watch->moving);

    if (open && !writer) {
        writer = find_writer(watch, 0, "");
        writer = writer ? writer : &watch->writers[watch->next_writer++ % WATCH_WRITERS];
        writer->directory = event->wd;
        snprintf(writer->name, sizeof(writer->name), "%s", event->name);
    } else if (!open && writer) {
        if (event->mask & IN_MOVED_FROM)
            watch->moving = event->cookie;
        *writer = (struct writer){0};
    }
    if (event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO) && tenancy_sources_is_part(event->name))
        watch->closed_at = now_ms();
}

bool watch_listen(struct watch *watch)
{
    _Alignas(struct inotify_event) char buffer[8192];
    int reads = 0;

    for (; watch->inotify >= 0 && reads < MOST_READS; reads++) {
        ssize_t length = read(watch->inotify, buffer, sizeof(buffer));
        if (length <= 0)
            break;
        for (const char *at = buffer; at < buffer + length;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            note_event(watch, event);
            at += sizeof(*event) + event->len;
        }
    }
    return reads > 0;
}

/* -1 if there will be no events from it. Watching a directory again gives the same number. */
static int watch_directory(const struct watch *watch, const char *path)
{
    return inotify_add_watch(watch->inotify, path, EVENTS);
}

static void look_at_file(struct watch *watch, const char *folder, int directory, const char *name)
{
    char path[PATH_MAX];
    char target[PATH_MAX];
    struct stat status;
    uint64_t hash = 0;

    if (snprintf(path, sizeof(path), "%s/%s", folder, name) >= (int)sizeof(path))
        return;
    for (const char *at = name; *at; at++)
        hash = mix(hash, (unsigned char)*at);
    /* A sum, as a directory lists its files in any order. */
    watch->signature += sign(path, hash, &watch->latest);

    const char *real_name = name;
    if (lstat(path, &status) == 0 && S_ISLNK(status.st_mode) && realpath(path, target)) {
        char *slash = strrchr(target, '/');
        if (!slash)
            return;
        *slash = '\0';
        real_name = slash + 1;
        directory = watch_directory(watch, *target ? target : "/");
    }
    if (find_writer(watch, directory, real_name))
        snprintf(watch->unfinished, sizeof(watch->unfinished), "%s", name);
}

static void look_at_all(struct watch *watch)
{
    const char *path = watch->path;
    const char *name = basename(path);
    char folder[PATH_MAX];
    char parts[PATH_MAX + sizeof(TENANCY_PARTS_DIRECTORY)];

    snprintf(folder, sizeof(folder), "%.*s.", (int)(name - path), path);
    snprintf(parts, sizeof(parts), "%s/" TENANCY_PARTS_DIRECTORY, folder);
    look_at_file(watch, folder, watch_directory(watch, folder), name);

    int directory = watch_directory(watch, parts);
    DIR *listing = opendir(parts);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (tenancy_sources_is_part(entry->d_name))
            look_at_file(watch, parts, directory, entry->d_name);
    closedir(listing);
}

bool watch_look(struct watch *watch)
{
    uint64_t before = watch->signature;
    bool was_open = watch->unfinished[0];

    watch_listen(watch);
    watch->unfinished[0] = '\0';
    watch->signature = 0;
    watch->latest = 0;
    look_at_all(watch);

    bool changed = watch->signature != before || was_open != (watch->unfinished[0] != '\0');
    watch->changes += changed;
    if (changed) {
        watch->changed_at = now_ms();
        watch->closed = was_open || watch->changed_at < watch->closed_at + SAME_CHANGE_MS;
    }
    return changed;
}

void watch_catch_up(struct watch *watch)
{
    watch_look(watch);
    time_t age = time(NULL) - watch->latest - 1;
    watch->changed_at = now_ms() - (age > 0 ? (int64_t)age * 1000 : 0);
}

void watch_start(struct watch *watch, const char *path)
{
    watch->path = path;
    watch->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    watch_catch_up(watch);
    watch->changes = 0;
}
