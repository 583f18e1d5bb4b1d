#include "base/hostlist.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NAME = 255,
    MAX_DIGITS = 9,
};

#define SEPARATORS ", \t\n"

struct walk {
    bool (*visit)(const char *name, void *context);
    void *context;
    size_t visited;
    char name[MAX_NAME + 1];
};

static bool take_number(const char **text, unsigned long *number, int *digits)
{
    size_t length = strspn(*text, "0123456789");
    if (length == 0 || length > MAX_DIGITS)
        return false;
    *number = strtoul(*text, NULL, 10);
    *digits = (int)length;
    *text += length;
    return true;
}

static bool take_range(const char **text, unsigned long *first, unsigned long *last, int *digits)
{
    int last_digits = 0;

    if (!take_number(text, first, digits))
        return false;
    *last = *first;
    if (**text != '-')
        return true;
    ++*text;
    return take_number(text, last, &last_digits) && *first <= *last;
}

/* Visits every name that begins with the `used` bytes so far and goes on as text to end says. Each
 * level adds to the name, so MAX_NAME bounds the depth. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool expand(struct walk *walk, size_t used, const char *text, const char *end)
{
    for (; text < end && *text != '['; text++) {
        if (used == MAX_NAME || *text == ']')
            return false;
        walk->name[used++] = *text;
    }
    if (text == end) {
        walk->name[used] = '\0';
        return ++walk->visited <= TENANCY_MAX_HOSTS && walk->visit(walk->name, walk->context);
    }

    const char *close = strchr(text, ']');
    if (!close || used + MAX_DIGITS > MAX_NAME)
        return false;
    do {
        unsigned long first = 0;
        unsigned long last = 0;
        int digits = 0;
        text++;
        if (!take_range(&text, &first, &last, &digits))
            return false;
        for (; first <= last; first++) {
            int length = snprintf(walk->name + used, MAX_DIGITS + 1, "%0*lu", digits, first);
            if (!expand(walk, used + (size_t)length, close + 1, end))
                return false;
        }
    } while (*text == ',');
    return text == close;
}

bool tenancy_hostlist_each(const char *list, bool (*visit)(const char *name, void *context),
                           void *context)
{
    struct walk walk = {.visit = visit, .context = context};

    while (*(list += strspn(list, SEPARATORS))) {
        const char *end = list;
        for (bool inside = false; *end && (inside || !strchr(SEPARATORS, *end)); end++)
            inside = *end == '[' || (inside && *end != ']');
        if (!expand(&walk, 0, list, end))
            return false;
        list = end;
    }
    return true;
}
