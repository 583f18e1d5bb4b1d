/* A replay's counts as JSON, those who are hit hardest first. */
#include "replay/replay.h"

/* Which counts mean something for a list. */
enum parts {
    JOBS = 1 << FATES,
    DIFFERENCE = 2 << FATES,
    EVERYTHING = (4 << FATES) - 1,
};

static void put_count(json_t *object, const char *key, uint64_t count, bool known)
{
    put(object, key, render_amount(known ? count : TENANCY_UNSET));
}

static json_t *describe(const struct replay *replay, const struct tally *tally, unsigned parts)
{
    static const char *const keys[SIDES][FATES] = {
        {"refused", "changed", "warned"},
        {"refused_in_force", "changed_in_force", "warned_in_force"}};
    json_t *object = json_object();
    bool compared = replay->sides == SIDES;

    if (tally->name)
        put(object, "name", render_text(tally->name));
    if (parts & JOBS)
        put_count(object, "jobs", tally->jobs, true);
    for (size_t side = 0; side < SIDES; side++)
        for (size_t fate = 0; fate < FATES; fate++)
            if (parts & (1U << fate))
                put_count(object, keys[side][fate], tally->counts[side][fate],
                          side < replay->sides);
    if (parts & DIFFERENCE) {
        put_count(object, "newly_refused", tally->newly_refused, compared);
        put_count(object, "newly_admitted", tally->newly_admitted, compared);
    }
    if (tally->name)
        put(object, "example", render_text(tally->example));
    return object;
}

static int hardest_first(const void *a, const void *b)
{
    const struct tally *first = *(const struct tally *const *)a;
    const struct tally *second = *(const struct tally *const *)b;

    for (size_t side = 0; side < SIDES; side++)
        for (size_t fate = 0; fate < FATES; fate++)
            if (first->counts[side][fate] != second->counts[side][fate])
                return first->counts[side][fate] > second->counts[side][fate] ? -1 : 1;
    return strcmp(first->name, second->name);
}

static json_t *list(const struct replay *replay, const struct tenancy_map *map, unsigned parts)
{
    void **sorted = NEW_LIST(void *, map->count);
    size_t count = 0;

    EACH_OF (slot, map->slots, map->capacity)
        if (slot->name)
            sorted[count++] = slot->value;
    qsort((void *)sorted, count, sizeof(void *), hardest_first);
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        append(rows, describe(replay, sorted[i], parts));
    return rows;
}

json_t *replay_report(struct replay *replay)
{
    if (replay->shown)
        fputs("\r\033[K", stderr);
    if (replay->kinds_unknown)
        add_note("%s taken as batch, for want of a SubmitLine.",
                 tenancy_say_count(replay->kinds_unknown, "job").text);
    if (replay->accounts_assumed)
        add_note("%s taken to have named no account, as the candidate lacks the one on record.",
                 tenancy_say_count(replay->accounts_assumed, "job").text);
    add_note("not judged: volumes, balances, waiting for a quota, and options that Slurm "
             "does not record. See stenant(1).");
    /* clang-format off */
    return pack("{so sI so so so so so so}",
        "total", describe(replay, &replay->total, EVERYTHING),
        "unjudged", (json_int_t)replay->unjudged,
        "rules", list(replay, &replay->rules, 1U << REFUSED | 1U << WARNED),
        "changes", list(replay, &replay->changes, 1U << CHANGED),
        "tenants", list(replay, &replay->tenants, EVERYTHING),
        "users", list(replay, &replay->users, EVERYTHING),
        "unjudged_reasons", list(replay, &replay->skipped, JOBS),
        "notes", notes_take());
    /* clang-format on */
}
