#include "admit/ceiling.h"

#include "base/text.h"
#include "model/allocation.h"

#include <inttypes.h>
#include <stdio.h>

struct gathering {
    struct admission *admission;
    struct ceiling **last;
};

static bool bounds_a_job(const struct tenancy_amount *amount, bool has_earlier)
{
    switch (amount->resource.kind) {
    case TENANCY_MEMBERS:
        return false;
    case TENANCY_RUNNING_JOBS: /* each component counts, and all start together */
        return amount->value == 0 || (has_earlier && amount->value != TENANCY_UNLIMITED);
    case TENANCY_QUEUED_JOBS:
        return amount->value == 0;
    default:
        return amount->value != TENANCY_UNLIMITED;
    }
}

static void add(struct gathering *gathering, struct ceiling ceiling)
{
    const struct tenancy_amounts *earlier = gathering->admission->earlier;

    if (!bounds_a_job(ceiling.amount, earlier != NULL))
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

/* Slurm holds a job to a quota or a per_user limit as its QOS has that changed. Where the limit
 * would give way, the job can have none of the resource, unless the policy lets it past. */
static void add_shared(struct gathering *gathering, const struct regime *regime,
                       struct ceiling ceiling)
{
    const struct tenancy_amount *written = ceiling.amount;
    struct tenancy_verdict *verdict = gathering->admission->verdict;
    struct qos_effect effect = {0};

    if (verdict->account && written->value != TENANCY_UNLIMITED)
        effect = tenancy_regime_effect(regime, written, ceiling.kind == CEILING_PER_USER);
    if (effect.by) {
        struct tenancy_amount *changed = tenancy_arena_alloc(&verdict->arena, 1, sizeof(*changed));
        if (!changed)
            return;
        *changed = *written;
        changed->value = effect.value > written->value && !regime->outside_quota ? 0 : effect.value;
        ceiling.amount = changed;
        ceiling.written = written;
        ceiling.effect = effect;
    }
    add(gathering, ceiling);
}

static void add_limits(struct gathering *gathering, const struct tenancy_layers *layers,
                       const struct venue *venue, const struct regime *per_user_in)
{
    enum tenancy_limit key = per_user_in ? LIMIT_PER_USER : LIMIT_PER_JOB;
    struct tenancy_cursor cursor = {0};
    struct ceiling ceiling = {
        .kind = per_user_in ? CEILING_PER_USER : CEILING_PER_JOB, .layers = layers, .venue = venue};

    while ((ceiling.amount = tenancy_layers_next(layers, key, &cursor))) {
        ceiling.level = cursor.level;
        if (per_user_in)
            add_shared(gathering, per_user_in, ceiling);
        else
            add(gathering, ceiling);
    }
}

/* Slurm goes by the first of the two QOS that limits a resource. */
static void add_qos_per_user(struct gathering *gathering, const struct regime *regime)
{
    const struct tenancy_qos *const *qos = regime->layers.qos;

    for (size_t i = 0; i < 2; i++)
        EACH_OF (amount, qos[i] ? qos[i]->per_user.items : NULL, qos[i]->per_user.count)
            if (!i || !qos[0] || !tenancy_amounts_find(&qos[0]->per_user, &amount->resource))
                add(gathering, (struct ceiling){amount, CEILING_PER_USER,
                                                i ? TENANCY_OF_SECOND_QOS : TENANCY_OF_FIRST_QOS,
                                                &regime->layers, .venue = regime->venue});
}

static void add_quotas(struct gathering *gathering, const struct regime *regime)
{
    const struct admission *admission = gathering->admission;

    for (const struct tenancy_account *account = admission->verdict->account; account;
         account = tenancy_account_above(account))
        EACH (amount, &account->quota)
            add_shared(gathering, regime,
                       (struct ceiling){.amount = amount,
                                        .kind = CEILING_QUOTA,
                                        .account = account,
                                        .venue = regime->venue});
}

struct ceiling *ceilings_gather(struct admission *admission)
{
    const struct regime *regimes = admission->regimes;
    struct ceiling *first = NULL;
    struct gathering gathering = {admission, &first};

    EACH_OF (regime, regimes, admission->regime_count)
        add_limits(&gathering, &regime->layers, regime->venue, NULL);
    EACH_OF (venue, admission->venues, admission->venue_count)
        add_limits(&gathering, &venue->layers, venue, NULL);
    for (size_t i = 0; i < admission->regime_count; i++) {
        add_limits(&gathering, &regimes[i].layers, regimes[i].venue, &regimes[i]);
        add_qos_per_user(&gathering, &regimes[i]);
        add_quotas(&gathering, &regimes[i]);
    }
    return first;
}

const char *ceiling_rule(const struct ceiling *ceiling)
{
    static const char *const rules[] = {
        [CEILING_PER_JOB] = "per_job", [CEILING_PER_USER] = "per_user", [CEILING_QUOTA] = "quota"};
    return rules[ceiling->kind];
}

static const char *say_written(const struct ceiling *ceiling, const struct tenancy_amount *amount,
                               bool named, struct tenancy_arena *arena)
{
    const struct tenancy_account *account = ceiling->account;
    struct tenancy_words value = tenancy_say_amount(&amount->resource, amount->value);

    if (!named && amount->resource.kind == TENANCY_MEMORY_MIB)
        value = tenancy_say_mib(amount->value);
    else if (!named)
        snprintf(value.text, sizeof(value.text), "%" PRIu64, amount->value);

    if (ceiling->kind == CEILING_QUOTA)
        return tenancy_arena_printf(arena, "the quota of %s %s is %s for all its jobs together",
                                    account == &account->tenant->account ? "tenant" : "project",
                                    account->name, value.text);
    return tenancy_arena_printf(arena, "%s allows %s per %s",
                                tenancy_say_level(ceiling->layers, ceiling->level).text, value.text,
                                ceiling->kind == CEILING_PER_JOB ? "job" : "user at one time");
}

const char *ceiling_say(const struct ceiling *ceiling, bool named, struct tenancy_arena *arena)
{
    const struct qos_effect *effect = &ceiling->effect;
    const struct tenancy_amount *amount = ceiling->amount;

    if (!ceiling->written)
        return text_or(say_written(ceiling, amount, named, arena), "");
    const char *written = text_or(say_written(ceiling, ceiling->written, true, arena), "");
    const char *text =
        amount->value == effect->value
            ? tenancy_arena_printf(arena, "%s, which QOS %s makes %s by its %s", written,
                                   tenancy_say_text(effect->by->name).text,
                                   tenancy_say_amount(&amount->resource, amount->value).text,
                                   effect->setting)
            : tenancy_arena_printf(arena, "%s, " QOS_CLASH, written,
                                   tenancy_say_text(effect->by->name).text, effect->setting);
    return text ? text : "";
}
