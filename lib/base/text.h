/* ASCII text, whatever the locale is. */
#ifndef TENANCY_BASE_TEXT_H
#define TENANCY_BASE_TEXT_H

#include "base/amount.h"

#include <stdbool.h>

/* In place. NULL gives NULL. */
static inline char *text_lower(char *text)
{
    for (char *at = text; at && *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
    return text;
}

/* Reads the digits at `*text`, up to TENANCY_HUGE, and moves past them. False, and 0, for none. */
static inline bool text_take_number(const char **text, uint64_t *number)
{
    const char *start = *text;

    for (*number = 0; **text >= '0' && **text <= '9'; ++*text)
        *number = amount_plus(amount_times(*number, 10), (uint64_t)(**text - '0'));
    return *text != start;
}

#endif
