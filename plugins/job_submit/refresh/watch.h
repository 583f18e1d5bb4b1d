/* Tells when a policy's files have changed, and when their writer has finished. Changes are found
 * by looking, so any file system does; inotify adds whether a file is still open for writing. */
#ifndef TENANCY_REFRESH_WATCH_H
#define TENANCY_REFRESH_WATCH_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

enum {
    WATCH_WRITERS = 32,
};

struct watch {
    const char *path;
    int inotify; /* -1: none */

    /* Any files in the directories that we watch which have been written to, and not yet closed. */
    struct writer {
        int directory; /* 0: a free entry */
        char name[NAME_MAX + 1];
    } writers[WATCH_WRITERS];
    size_t next_writer;
    uint32_t moving;   /* the cookie of the last rename of one of those */
    int64_t closed_at; /* when a YAML file there was last closed, or renamed into place */

    /* As of the last watch_look(). */
    uint64_t signature;
    time_t latest; /* of the files' own times */
    int64_t changed_at;
    uint64_t changes;              /* how many looks have found one */
    bool closed;                   /* the last change came with its writer's end */
    char unfinished[NAME_MAX + 1]; /* a file that a writer still has open; empty: none */
};

void watch_start(struct watch *watch, const char *path);
/* A look after a time without any. Like the first, it dates the change by the files' own times. */
void watch_catch_up(struct watch *watch);

/* True if something was written nearby. It does not wait. */
bool watch_listen(struct watch *watch);
/* True if the files are not as at the last look. */
bool watch_look(struct watch *watch);
/* Changes whenever the file at `path` does. */
uint64_t file_signature(const char *path, uint64_t so_far);

#endif
