/* Tells when a policy's files have changed, and when their writer has finished. Changes are found
 * by looking, so any file system does; inotify adds whether a file is still open for writing. */
#ifndef TENANCY_REFRESH_WATCH_H
#define TENANCY_REFRESH_WATCH_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WATCH_DIRECTORIES = 64,
    WATCH_WRITES = 256,
};

struct watch {
    const char *path;
    int inotify; /* -1: none */
    int directories[WATCH_DIRECTORIES];
    size_t directory_count;
    /* The latest writes in those directories, to any file. */
    struct write {
        int directory; /* 0: a free entry */
        bool open;
        bool is_news;
        uint32_t cookie; /* of a rename that is under way */
        int64_t at;
        char name[NAME_MAX + 1];
    } writes[WATCH_WRITES];

    /* As of the last watch_look(). */
    uint64_t signature;
    int64_t changed_at;
    uint64_t changes;              /* how many looks have found one */
    bool closed;                   /* a writer was seen to finish, since watch_taken() */
    char unfinished[NAME_MAX + 1]; /* a file that a writer still has open; empty: none */
};

void watch_start(struct watch *watch, const char *path);
/* A look after a time without any. Like the first, it dates the change by the files' own times. */
void watch_catch_up(struct watch *watch);

/* True if something was written nearby. It does not wait. */
bool watch_listen(struct watch *watch);
/* True if the files are not as at the last look. */
bool watch_look(struct watch *watch);
/* The files have been dealt with as they are now. */
void watch_taken(struct watch *watch);

/* Changes whenever the file at `path` does. */
uint64_t file_signature(const char *path, uint64_t so_far);

#endif
