#include "admit/ceiling.h"

#include <inttypes.h>
#include <stdio.h>

struct gathering {
    struct admission *admission;
    struct ceiling **last;
};

static bool bounds_a_job(const struct tenancy_amount *amount)
{
    switch (amount->resource.kind) {
    case TENANCY_MEMBERS:
        return false;
    case TENANCY_RUNNING_JOBS:
    case TENANCY_QUEUED_JOBS:
        return amount->value == 0;
    default:
        return amount->value != TENANCY_UNLIMITED;
    }
}

static void add(struct gathering *gathering, struct ceiling ceiling)
{
    const struct tenancy_amounts *earlier = gathering->admission->earlier;

    if (!bounds_a_job(ceiling.amount))
        return;
    const struct tenancy_amount *taken =
        earlier ? tenancy_amounts_find(earlier, &ceiling.amount->resource) : NULL;
    ceiling.taken = taken ? taken->value : 0;

    struct ceiling *copy =
        tenancy_arena_alloc(&gathering->admission->verdict->arena, 1, sizeof(*copy));
    if (!copy)
        return;
    *copy = ceiling;
    *gathering->last = copy;
    gathering->last = &copy->next;
}

static void add_limits(struct gathering *gathering, const struct tenancy_layers *layers,
                       enum ceiling_kind kind, const struct venue *venue)
{
    size_t key = kind == CEILING_PER_JOB ? LIMIT_KEY(per_job) : LIMIT_KEY(per_user);
    struct tenancy_cursor cursor = {0};

    for (const struct tenancy_amount *amount; (amount = tenancy_layers_next(layers, key, &cursor));)
        add(gathering, (struct ceiling){.amount = amount,
                                        .kind = kind,
                                        .level = cursor.level,
                                        .layers = layers,
                                        .venue = venue});
}

static void add_quota(struct gathering *gathering, const struct tenancy_account *account)
{
    for (size_t i = 0; i < account->quota.count; i++)
        add(gathering, (struct ceiling){.amount = &account->quota.items[i],
                                        .kind = CEILING_QUOTA,
                                        .account = account});
}

struct ceiling *ceilings_gather(struct admission *admission)
{
    const struct tenancy_account *account = admission->verdict->account;
    struct ceiling *first = NULL;
    struct gathering gathering = {admission, &first};

    add_limits(&gathering, &admission->layers, CEILING_PER_JOB, NULL);
    for (size_t i = 0; i < admission->venue_count; i++)
        add_limits(&gathering, &admission->venues[i].layers, CEILING_PER_JOB,
                   &admission->venues[i]);
    add_limits(&gathering, &admission->layers, CEILING_PER_USER, NULL);
    if (account && account != &account->tenant->account)
        add_quota(&gathering, account);
    if (account)
        add_quota(&gathering, &account->tenant->account);
    return first;
}

const char *ceiling_rule(const struct ceiling *ceiling)
{
    static const char *const rules[] = {
        [CEILING_PER_JOB] = "per_job", [CEILING_PER_USER] = "per_user", [CEILING_QUOTA] = "quota"};
    return rules[ceiling->kind];
}

const char *ceiling_say(const struct ceiling *ceiling, bool named, struct tenancy_arena *arena)
{
    const struct tenancy_amount *amount = ceiling->amount;
    const struct tenancy_account *account = ceiling->account;
    struct tenancy_words value = tenancy_say_amount(&amount->resource, amount->value);
    const char *text = NULL;

    if (!named && amount->resource.kind == TENANCY_MEMORY_MIB)
        value = tenancy_say_mib(amount->value);
    else if (!named)
        snprintf(value.text, sizeof(value.text), "%" PRIu64, amount->value);

    if (ceiling->kind == CEILING_QUOTA)
        text = tenancy_arena_printf(arena, "the quota of %s %s is %s for all its jobs together",
                                    account == &account->tenant->account ? "tenant" : "project",
                                    account->name, value.text);
    else
        text = tenancy_arena_printf(
            arena, "%s allows %s per %s", tenancy_say_level(ceiling->layers, ceiling->level).text,
            value.text, ceiling->kind == CEILING_PER_JOB ? "job" : "user at one time");
    return text ? text : "";
}
