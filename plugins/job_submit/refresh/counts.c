#include "counts.h"

#include "model/policy.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    SLOTS = 1 << 15,
    MOST_PROBES = 64,
};

/* It has copies of its names, since it outlives every policy. */
struct count {
    _Atomic uint64_t refused, warned;
    const char *rule;
    char tenant[]; /* "" for a job of no tenant */
};

/* A slot is filled once, and never emptied. What finds no room is counted in `rest`. */
static _Atomic(struct count *) slots[SLOTS];
static struct count rest;
static atomic_bool changed;

static size_t hash_of(size_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 16777619U;
    return hash ^ (hash >> 15);
}

static struct count *count_new(const char *tenant, const char *rule)
{
    size_t tenant_size = strlen(tenant) + 1, rule_size = strlen(rule) + 1;
    struct count *count = calloc(1, sizeof(*count) + tenant_size + rule_size);

    if (count)
        count->rule = memcpy(mempcpy(count->tenant, tenant, tenant_size), rule, rule_size);
    return count;
}

static struct count *count_for(const char *tenant, const char *rule)
{
    size_t first = hash_of(hash_of(2166136261U, tenant), rule);

    for (size_t i = 0; i < MOST_PROBES; i++) {
        _Atomic(struct count *) *slot = &slots[(first + i) % SLOTS];
        struct count *found = atomic_load(slot);
        if (!found) {
            struct count *made = count_new(tenant, rule);
            if (!made)
                break;
            if (atomic_compare_exchange_strong(slot, &found, made))
                return made;
            free(made);
        }
        if (strcmp(found->tenant, tenant) == 0 && strcmp(found->rule, rule) == 0)
            return found;
    }
    return &rest;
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
            count_for(verdict->account ? verdict->account->tenant->account.name : "", said->rule);
        atomic_fetch_add(said->tone == TENANCY_REFUSAL ? &count->refused : &count->warned, 1);
        changed = true;
    }
}

bool counts_changed(void)
{
    return changed;
}

static bool describe(json_t *list, const char *tenant, const char *rule, struct count *count)
{
    return json_array_append_new(list, json_pack("{ss? ss? sI sI}", "tenant", tenant, "rule", rule,
                                                 "refused", (json_int_t)count->refused, "warned",
                                                 (json_int_t)count->warned)) == 0;
}

json_t *counts_status(void)
{
    json_t *list = json_array();

    changed = false;
    bool good = (!rest.refused && !rest.warned) || describe(list, NULL, NULL, &rest);
    for (size_t i = 0; good && i < SLOTS; i++) {
        struct count *count = atomic_load(&slots[i]);
        good = !count || describe(list, *count->tenant ? count->tenant : NULL, count->rule, count);
    }
    if (good)
        return list;
    json_decref(list);
    return NULL;
}
