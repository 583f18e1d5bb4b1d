#include "watch/watch.h"

enum {
    INIT = 1,
    MAX_DEPTH = 4096,
};

static struct stray *stray_of(struct strays *strays, uint32_t uid)
{
    EACH_OF (stray, strays->users, strays->count)
        if (stray->uid == uid)
            return stray;
    strays->users = grow(strays->users, strays->count, &strays->capacity, sizeof(*strays->users));
    strays->users[strays->count] = (struct stray){.uid = uid};
    return &strays->users[strays->count++];
}

static uint64_t total_of(const struct process *process)
{
    return process ? process->own_microseconds + process->children_microseconds : 0;
}

static uint64_t rise(uint64_t before, uint64_t after)
{
    return after - amount_min(before, after);
}

/* Has it ended, and so has all between it and init? */
static bool went_to_init(const struct processes *before, const struct processes *after,
                         const struct process *process)
{
    for (int depth = 0; process && !processes_same(after, process) && depth < MAX_DEPTH; depth++) {
        if (process->parent == INIT)
            return true;
        process = processes_find(before, process->parent);
    }
    return false;
}

/* An orphan's time goes to init when it ends, however short its life was. */
static uint64_t orphans_use(const struct processes *before, const struct processes *after)
{
    const struct process *earlier = processes_find(before, INIT);
    const struct process *later = processes_find(after, INIT);

    if (!earlier || !later)
        return TENANCY_UNSET;
    uint64_t known = earlier->children_microseconds;
    for (size_t i = 0; i < before->count; i++)
        if (went_to_init(before, after, &before->items[i]))
            known += total_of(&before->items[i]);
    return rise(known, later->children_microseconds);
}

struct strays strays_between(const struct processes *before, const struct processes *after)
{
    struct strays strays = {.orphans_microseconds = orphans_use(before, after)};

    EACH (process, after) {
        if (process->job || process->is_elsewhere || !process->uid)
            continue;
        struct stray *stray = stray_of(&strays, process->uid);
        if (process->drops_children)
            stray->cpu_microseconds = TENANCY_UNSET;
        else if (stray->cpu_microseconds != TENANCY_UNSET)
            stray->cpu_microseconds +=
                rise(total_of(processes_same(before, process)), total_of(process));
        stray->memory_kib += process->memory_kib;
    }
    return strays;
}
