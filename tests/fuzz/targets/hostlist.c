/* A host list. Its names, written as a list again, are the same names in the same order. */
#include "../fuzz.h"

#include "base/hostlist.h"
#include "model/hosts.h"

struct names {
    struct hosts hosts;
    const char *items[512]; /* more only take time */
    size_t count, compared;
};

static bool keep(const char *name, void *context)
{
    struct names *names = context;

    MUST(*name && strlen(name) <= 255 && !strpbrk(name, "[], \t\n"));
    names->items[names->count] = tenancy_arena_strdup(names->hosts.arena, name);
    hosts_add(&names->hosts, names->items[names->count++]);
    return names->count < COUNT_OF(names->items);
}

static bool compare(const char *name, void *context)
{
    struct names *names = context;

    MUST(names->compared < names->count);
    MUST_EQUAL(name, names->items[names->compared]);
    names->compared++;
    return true;
}

void fuzz_one(char *text, size_t size, struct tenancy_arena *arena)
{
    struct names names = {.hosts.arena = arena};

    (void)size;
    if (!tenancy_hostlist_each(text, keep, &names) || !names.count)
        return;
    MUST(tenancy_hostlist_each(hosts_finish(&names.hosts), compare, &names));
    MUST(names.compared == names.count);
}
