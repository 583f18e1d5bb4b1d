#include "counts.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_COUNTS = 1 << 15, /* further ones are counted in `rest` */
};

/* It has copies of its names, since it outlives every policy. Only its numbers ever change. */
struct count {
    _Atomic uint64_t refused, warned;
    const char *tenant, *rule; /* the first is NULL for a job of no tenant */
    struct count *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* for these two */
static struct tenancy_arena arena;
static struct tenancy_map by_names;
static struct count rest;
static _Atomic(struct count *) latest = &rest;
static atomic_bool changed;

static struct count *add_count(const char *key, const char *tenant, const char *rule)
{
    struct count *count = tenancy_arena_alloc(&arena, 1, sizeof(*count));

    const struct count first = {.tenant = tenancy_arena_strdup(&arena, tenant),
                                .rule = tenancy_arena_strdup(&arena, rule),
                                .next = latest};

    if (arena.failed ||
        !tenancy_map_put(&by_names, &arena, tenancy_arena_strdup(&arena, key), count))
        return NULL;
    *count = first;
    latest = count;
    return count;
}

static struct count *count_for(const char *tenant, const char *rule)
{
    char key[256];

    snprintf(key, sizeof(key), "%s %s", tenant ? tenant : "", rule);
    pthread_mutex_lock(&lock);
    struct count *count = tenancy_map_find(&by_names, key);
    if (!count && by_names.count < MOST_COUNTS)
        count = add_count(key, tenant, rule);
    pthread_mutex_unlock(&lock);
    return count ? count : &rest;
}

static bool is_repeat(const struct tenancy_verdict *verdict, const struct tenancy_message *message)
{
    for (const struct tenancy_message *said = verdict->messages; said != message; said = said->next)
        if (said->tone == message->tone && strcmp(said->rule, message->rule) == 0)
            return true;
    return false;
}

void counts_add(const struct tenancy_verdict *verdict)
{
    for (const struct tenancy_message *said = verdict->messages; said; said = said->next) {
        if (said->tone == TENANCY_DETAIL || is_repeat(verdict, said))
            continue;
        struct count *count =
            count_for(verdict->account ? verdict->account->tenant->account.name : NULL, said->rule);
        atomic_fetch_add(said->tone == TENANCY_REFUSAL ? &count->refused : &count->warned, 1);
        changed = true;
    }
}

bool counts_changed(void)
{
    return changed;
}

json_t *counts_status(void)
{
    json_auto_t *list = json_array();
    bool good = list;

    changed = false;
    for (const struct count *count = latest; good && count; count = count->next)
        good = !(count->refused || count->warned) ||
               !json_array_append_new(list,
                                      json_pack("{ss? ss? sI sI}", "tenant", count->tenant, "rule",
                                                count->rule, "refused", (json_int_t)count->refused,
                                                "warned", (json_int_t)count->warned));
    return good ? json_incref(list) : NULL;
}
