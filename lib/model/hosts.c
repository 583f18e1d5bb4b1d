#include "model/hosts.h"

#include "base/hostlist.h"
#include "model/nodes.h"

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

struct sieve {
    struct hosts kept;
    struct tenancy_map seen;
    const struct tenancy_facts *facts; /* NULL: any name will do */
    bool keeps;
};

static bool sift(const char *name, void *context)
{
    struct sieve *sieve = context;
    struct tenancy_arena *arena = sieve->kept.arena;

    if (tenancy_map_find(&sieve->seen, name) ||
        (sieve->facts && !tenancy_node_exists(sieve->facts, name)))
        return true;
    char *copy = tenancy_arena_strdup(arena, name);
    bool noted = tenancy_map_put(&sieve->seen, arena, copy, copy);
    if (noted && sieve->keeps)
        hosts_add(&sieve->kept, copy);
    return noted;
}

const char *hosts_without(struct tenancy_arena *arena, const char *list, const char *others)
{
    struct sieve sieve = {.kept.arena = arena};

    if (!list || !*list || (others && strcmp(list, others) == 0))
        return NULL;
    if (!others || !*others)
        return list;
    tenancy_hostlist_each(others, sift, &sieve);
    sieve.keeps = true;
    return tenancy_hostlist_each(list, sift, &sieve) ? hosts_finish(&sieve.kept) : list;
}

const char *tenancy_hosts_existing(struct tenancy_arena *arena, const char *list,
                                   const struct tenancy_facts *facts)
{
    struct sieve sieve = {.kept.arena = arena, .facts = facts, .keeps = true};

    if (list)
        tenancy_hostlist_each(list, sift, &sieve);
    return hosts_finish(&sieve.kept);
}
