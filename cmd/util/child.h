/* Child processes, and other programs. */
#ifndef STENANT_UTIL_CHILD_H
#define STENANT_UTIL_CHILD_H

#include "util/util.h"

/* Its status as waitpid() gives it, or -1 if it still runs after so many seconds. */
int child_wait(pid_t child, int seconds);

/* For a process that has just been forked: takes that user's uid and groups for good, unless it has
 * that uid. False, with errno: ENOENT if the name service lacks them, EPERM if this is not root. */
bool child_become(uid_t uid);
/* Closes that descriptor, and each above it. */
void child_close_from(int first);

enum {
    CANNOT_START = 127, /* the exit status; it has then said why, on its standard error */
};

/* It runs with no shell, in / and in a session of its own, which is ended when its time is up. */
struct program {
    const char *const *words; /* ends with NULL */
    const char *input;        /* may be NULL */
    int seconds;
    bool errors_are_output;
    /* In the child, to set its user or its environment; may be NULL. False comes with errno. */
    bool (*prepare)(const void *context);
    const void *context;
};

/* Its exit status, or -1 with failure(). `*output` gets the first 64 KiB of its standard output;
 * with NULL that goes to our standard error. */
int program_run(const struct program *program, char **output);

#endif
