/* The console's files. They hold no data, and so need no login. */
#ifndef STENANT_SERVE_FILES_H
#define STENANT_SERVE_FILES_H

#include "util/util.h"

struct console_file {
    int descriptor; /* the caller's to close */
    uint64_t size;
    const char *media_type;
};

/* `target` is a URL from its first slash. False with failure(). */
bool console_file_open(const char *target, struct console_file *file);

#endif
