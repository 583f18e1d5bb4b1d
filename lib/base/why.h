/* The reason for a failure, as the functions of this folder hand it back. */
#ifndef TENANCY_BASE_WHY_H
#define TENANCY_BASE_WHY_H

#include "base/arena.h"
#include "base/words.h"

#include <stdio.h>

/* Returns NULL, so that a failure is one statement. */
static inline void *because(struct tenancy_cause *why, const char *format, ...) PRINTF_LIKE(2, 3);
static inline void *because(struct tenancy_cause *why, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(why->text, sizeof(why->text), format, arguments);
    va_end(arguments);
    return NULL;
}

#endif
