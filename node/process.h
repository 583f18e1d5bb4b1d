/* The processes of tenancy-node, and how they tell of a failure. */
#ifndef TENANCY_NODE_PROCESS_H
#define TENANCY_NODE_PROCESS_H

#include "base/arena.h"

#include <dirent.h>

/* Closes a descriptor when its variable goes out of scope. */
#define CLOSING __attribute__((cleanup(close_kept)))
void close_kept(const int *fd);
/* Hands such a descriptor to the caller. */
int take_fd(int *fd);

/* Likewise for a directory that is being read. It is never reached through a link. */
#define LISTING __attribute__((cleanup(listing_close)))
void listing_close(DIR *const *listing);
DIR *listing_open(int parent, const char *name);
/* Skips . and .. and gives NULL at the end, where errno is 0 unless it could not be read. */
const char *listing_next(DIR *listing);

/* Memory that lasts as long as the process. */
extern struct tenancy_arena memory;

/* Call it first: sets up the place for failures, and closes what the caller left open. */
bool process_init(void);

/* Notes why the work cannot go on, for the user. They return false and -1. */
bool fail(const char *format, ...) PRINTF_LIKE(1, 2);
int fail_fd(const char *format, ...) PRINTF_LIKE(1, 2);
/* Names the volume that later failures are about; NULL: none. */
void working_on(const char *volume);
/* "volume data: /srv/x does not exist", in printable ASCII. */
const char *failure(void);

/* program.c: runs one by its path. If it fails: "cannot WHAT SUBJECT: " and its complaint. */
bool program_run(const char *const *words, const char *what, const char *subject);

/* Does the work in a child, which is killed after `seconds`: a mount may hang in the kernel. */
bool run_within(int seconds, bool (*work)(void *), void *argument);

/* Does the work in a process that outlives the caller, and waits for it only so long. */
void run_detached(int wait_ms, void (*work)(void *), void *argument);

#endif
