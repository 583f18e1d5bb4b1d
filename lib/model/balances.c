#include "model/balances.h"

#include "model/allocation.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const tenancy_balance_states[] = {"active", "not started", "expired", NULL};

static const char no_memory[] = "out of memory";

static bool add_balance(struct tenancy_balances *balances, const char *account, json_t *entry)
{
    struct tenancy_arena *arena = &balances->arena;
    json_int_t granted = 0, used = 0, reserved = 0, left = 0, counter = -1;
    const char *state = NULL, *first_day = NULL, *last_day = NULL;
    size_t index = 0;

    if (json_unpack(entry, "{ss sI sI sI sI ss ss s?I}", "state", &state, "granted", &granted,
                    "used", &used, "reserved", &reserved, "left", &left, "first_day", &first_day,
                    "last_day", &last_day, "counter", &counter) != 0)
        return false;
    while (tenancy_balance_states[index] && strcmp(tenancy_balance_states[index], state) != 0)
        index++;
    if (!tenancy_balance_states[index] || left < 0)
        return false;

    struct tenancy_balance *balance = tenancy_arena_alloc(arena, 1, sizeof(*balance));
    const char *name = tenancy_arena_strdup(arena, account);
    if (!tenancy_map_put(&balances->accounts, arena, name, balance))
        return false;
    *balance = (struct tenancy_balance){
        .state = (enum tenancy_balance_state)index,
        .granted = granted,
        .used = used,
        .reserved = reserved,
        .left = left,
        .first_day = tenancy_arena_strdup(arena, tenancy_say_text(first_day).text),
        .last_day = tenancy_arena_strdup(arena, tenancy_say_text(last_day).text),
        .counter = counter,
        .account = name,
        .next = balances->first,
    };
    balances->first = balance;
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
        if (!add_balance(balances, account, entry))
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

struct tenancy_words tenancy_say_su(int64_t seconds)
{
    struct tenancy_words words;
    int64_t hundredths = imaxabs(seconds / (TENANCY_SU_SECONDS / 100));
    char fraction[8] = "";

    if (hundredths % 100)
        snprintf(fraction, sizeof(fraction), ".%02d", (int)(hundredths % 100));
    snprintf(words.text, sizeof(words.text), "%s%" PRId64 "%s SU",
             seconds < 0 && hundredths ? "-" : "", hundredths / 100, fraction);
    return words;
}
