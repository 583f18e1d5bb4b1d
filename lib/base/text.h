/* ASCII text, whatever the locale is. */
#ifndef TENANCY_BASE_TEXT_H
#define TENANCY_BASE_TEXT_H

#include "base/amount.h"
#include "base/arena.h"

#include <stdbool.h>
#include <string.h>

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* In place. NULL gives NULL. */
static inline char *text_lower(char *text)
{
    for (char *at = text; at && *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
    return text;
}

/* The text itself if it has no capitals or is NULL, and else a copy; NULL if there is no room. */
static inline const char *text_in_lower_case(struct tenancy_arena *arena, const char *text)
{
    for (const char *at = text; at && *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            return text_lower(tenancy_arena_strdup(arena, text));
    return text;
}

/* For a text that may be NULL, as when there was no memory for it. */
static inline const char *text_or(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Either may be NULL. */
static inline bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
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
