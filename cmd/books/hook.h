/* Runs on_change for one event. */
#ifndef STENANT_BOOKS_HOOK_H
#define STENANT_BOOKS_HOOK_H

#include "util/util.h"

enum {
    HOOK_SECONDS = 60,
};

/* Is it a program, and not one that anyone can change? False comes with failure(). */
bool hook_usable(const char *program);

/* Runs `program`, with no shell and no arguments, with the event as one line on standard input and
 * its output on our standard error. True if it exits with 0 in time; else it and its children are
 * ended. */
bool hook_run(const char *program, const json_t *event, int seconds);

#endif
