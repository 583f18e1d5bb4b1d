/* Lists with commas between, as Slurm writes partitions, QOS, features and GRES. */
#ifndef TENANCY_BASE_LIST_H
#define TENANCY_BASE_LIST_H

#include "base/arena.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* Part of a longer text. */
struct span {
    const char *text;
    size_t length;
};

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

/* Takes the next item that is not empty from `*list`, which may be NULL. */
static inline bool list_take(const char **list, struct span *item)
{
    if (!*list)
        return false;
    while (**list == ',')
        ++*list;
    for (*item = (struct span){*list, 0}; **list && **list != ','; ++*list)
        item->length++;
    return item->length > 0;
}

static inline bool list_has(const char *list, struct span wanted)
{
    for (struct span item; list_take(&list, &item);)
        if (item.length == wanted.length && !memcmp(item.text, wanted.text, wanted.length))
            return true;
    return false;
}

static inline bool list_has_in_any_case(const char *list, const char *name)
{
    for (struct span item; list_take(&list, &item);)
        if (item.length == strlen(name) && !strncasecmp(item.text, name, item.length))
            return true;
    return false;
}

/* Either may be NULL, and the result may be one of them. */
static inline const char *list_join(struct tenancy_arena *arena, const char *list, const char *more)
{
    if (!list || !*list || !more)
        return more ? more : list;
    return tenancy_arena_printf(arena, "%s,%s", list, more);
}

static inline bool span_is(struct span span, const char *text)
{
    for (size_t i = 0; i < span.length; i++)
        if (span.text[i] != text[i])
            return false;
    return text[span.length] == '\0';
}

#endif
