#ifndef STENANT_UTIL_FILE_H
#define STENANT_UTIL_FILE_H

#include "base/arena.h"

/* All of a file or a pipe, with a NUL after it. NULL sets errno: EFBIG past `limit` bytes. */
char *read_text_file(const char *path, size_t limit, struct tenancy_arena *arena, size_t *size);

#endif
