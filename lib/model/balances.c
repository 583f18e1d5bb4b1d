#include "model/balances.h"

#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const tenancy_balance_states[] = {"active", "not started", "expired", NULL};

static const char no_memory[] = "out of memory";

static bool add_counter(struct tenancy_balances *balances, struct tenancy_counter counter)
{
    struct tenancy_counter *kept = tenancy_arena_alloc(&balances->arena, 1, sizeof(*kept));

    if (!kept)
        return false;
    *kept = counter;
    kept->next = balances->counters;
    balances->counters = kept;
    balances->counter_count++;
    return true;
}

static const char *keep_day(struct tenancy_arena *arena, const char *day)
{
    return day ? tenancy_arena_strdup(arena, tenancy_say_text(day).text) : NULL;
}

/* An account's, with those of its members, or with `member` one of those. */
static bool add_balance(struct tenancy_balances *balances, struct tenancy_map *into,
                        const char *account, const char *member, json_t *entry)
{
    struct tenancy_arena *arena = &balances->arena;
    json_int_t granted = 0, used = 0, reserved = 0, left = 0, carried = 0, counter = -1, id = 0;
    const char *state = NULL, *first_day = NULL, *last_day = NULL, *unit = NULL, *runs_out = NULL;
    int borrowing = 0;
    size_t index = 0;

    if (json_unpack(entry, "{ss sI sI sI sI ss ss s?I s?I s?s s?I s?s s?b}", "state", &state,
                    "granted", &granted, "used", &used, "reserved", &reserved, "left", &left,
                    "first_day", &first_day, "last_day", &last_day, "counter", &counter,
                    "association", &id, "unit", &unit, "carried", &carried, "runs_out", &runs_out,
                    "borrowing", &borrowing) != 0)
        return false;
    while (tenancy_balance_states[index] && strcmp(tenancy_balance_states[index], state) != 0)
        index++;
    if (!tenancy_balance_states[index] || left < 0)
        return false;

    struct tenancy_balance *balance = tenancy_arena_alloc(arena, 1, sizeof(*balance));
    const char *name = tenancy_arena_strdup(arena, member ? member : account);
    if (!tenancy_map_put(into, arena, name, balance))
        return false;
    *balance = (struct tenancy_balance){
        .state = (enum tenancy_balance_state)index,
        .unit = tenancy_unit_named(unit),
        .granted = granted,
        .carried = carried,
        .used = used,
        .reserved = reserved,
        .left = left,
        .first_day = keep_day(arena, first_day),
        .last_day = keep_day(arena, last_day),
        .runs_out = keep_day(arena, runs_out),
        .borrowing = borrowing,
    };
    if (counter >= 0 && (id || !member) &&
        !add_counter(balances, (struct tenancy_counter){member ? account : name, (uint32_t)id,
                                                        balance->unit, (uint64_t)counter, NULL}))
        return false;

    json_t *members = member ? NULL : json_object_get(entry, "members"), *own = NULL;
    json_object_foreach(members, member, own)
    {
        if (!add_balance(balances, &balance->members, name, member, own))
            return false;
    }
    return !arena->failed;
}

static const char *fill(struct tenancy_balances *balances, json_t *root)
{
    json_int_t version = json_integer_value(json_object_get(root, "version"));
    json_t *accounts = json_object_get(root, "accounts");
    const char *account = NULL;
    json_t *entry = NULL;

    if (version > TENANCY_BALANCES_VERSION)
        return "the balances were written by a later release";
    if (version < 1 || !json_is_object(accounts))
        return "the file of balances is damaged";
    balances->as_of = json_integer_value(json_object_get(root, "as_of"));
    json_object_foreach(accounts, account, entry)
    {
        if (!add_balance(balances, &balances->accounts, account, NULL, entry))
            return balances->arena.failed ? no_memory : "the file of balances is damaged";
    }
    return NULL;
}

struct tenancy_balances *tenancy_balances_parse(const char *text, size_t size,
                                                struct tenancy_cause *why)
{
    struct tenancy_balances *balances = calloc(1, sizeof(*balances));

    /* jansson does not always tell a lack of memory from bad input, but malloc() does. */
    errno = 0;
    json_t *root = json_loadb(text, size, 0, NULL);
    const char *trouble = balances && errno != ENOMEM ? fill(balances, root) : no_memory;
    if (trouble && errno == ENOMEM)
        trouble = no_memory;

    json_decref(root);
    if (!trouble)
        return balances;
    snprintf(why->text, sizeof(why->text), "%s", trouble);
    tenancy_balances_free(balances);
    return NULL;
}

void tenancy_balances_free(struct tenancy_balances *balances)
{
    if (balances)
        tenancy_arena_free(&balances->arena);
    free(balances);
}

const struct tenancy_balance *tenancy_balance_of(const struct tenancy_balances *balances,
                                                 const char *account)
{
    return balances ? tenancy_map_find(&balances->accounts, account) : NULL;
}

const struct tenancy_balance *tenancy_balance_of_member(const struct tenancy_balance *project,
                                                        const char *user,
                                                        struct tenancy_arena *arena)
{
    const char *name = project && project->members.count ? text_in_lower_case(arena, user) : NULL;

    return name ? tenancy_map_find(&project->members, name) : NULL;
}

struct tenancy_words tenancy_say_hours(int64_t seconds, enum tenancy_unit unit)
{
    struct tenancy_words words;
    int64_t hundredths = imaxabs(seconds / (TENANCY_SU_SECONDS / 100));
    char fraction[8] = "";

    if (hundredths % 100)
        snprintf(fraction, sizeof(fraction), ".%02d", (int)(hundredths % 100));
    snprintf(words.text, sizeof(words.text), "%s%" PRId64 "%s %s",
             seconds < 0 && hundredths ? "-" : "", hundredths / 100, fraction,
             tenancy_units[unit].word);
    return words;
}
