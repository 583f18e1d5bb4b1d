#include "nodes/hosts.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_DIGITS = 9,
};

static void write_text(struct hosts *hosts, const char *text, size_t length)
{
    if (hosts->length + length >= hosts->capacity) {
        size_t capacity = 2 * (hosts->length + length) + 64;
        char *grown = tenancy_arena_alloc(hosts->arena, capacity, 1);
        if (!grown)
            return;
        if (hosts->text)
            memcpy(grown, hosts->text, hosts->length);
        hosts->text = grown;
        hosts->capacity = capacity;
    }
    memcpy(hosts->text + hosts->length, text, length);
    hosts->length += length;
}

/* The length of what comes before the number at its end. */
static size_t stem_of(const char *name)
{
    size_t length = strlen(name);

    while (length && name[length - 1] >= '0' && name[length - 1] <= '9')
        length--;
    return length;
}

static bool follows(const char *name, const char *before)
{
    size_t stem = stem_of(name);
    size_t digits = strlen(name + stem);

    return stem && digits && digits <= MOST_DIGITS && stem == stem_of(before) &&
           strlen(before + stem) == digits && memcmp(name, before, stem) == 0 &&
           strtoul(name + stem, NULL, 10) == strtoul(before + stem, NULL, 10) + 1;
}

static void write_run(struct hosts *hosts)
{
    if (!hosts->first)
        return;
    size_t stem = hosts->first == hosts->last ? strlen(hosts->first) : stem_of(hosts->first);
    if (hosts->length)
        write_text(hosts, ",", 1);
    write_text(hosts, hosts->first, stem);
    if (hosts->first != hosts->last) {
        write_text(hosts, "[", 1);
        write_text(hosts, hosts->first + stem, strlen(hosts->first + stem));
        write_text(hosts, "-", 1);
        write_text(hosts, hosts->last + stem, strlen(hosts->last + stem));
        write_text(hosts, "]", 1);
    }
    hosts->first = NULL;
}

void hosts_add(struct hosts *hosts, const char *name)
{
    if (!hosts->first || !follows(name, hosts->last)) {
        write_run(hosts);
        hosts->first = name;
    }
    hosts->last = name;
}

const char *hosts_finish(struct hosts *hosts)
{
    write_run(hosts);
    return hosts->text;
}
