#include "samples/strays.h"

#include "samples/reading.h"

struct stray_user {
    uint32_t uid, seen;
    struct tenancy_trace traces[TENANCY_HOST_MEASURES];
};

static struct stray_user *find(const struct stray_record *record, uint32_t uid)
{
    EACH_OF (user, record->users, record->count)
        if (user->uid == uid)
            return user;
    return NULL;
}

static struct stray_user *add(struct stray_record *record, uint32_t uid)
{
    record->users = must(reallocarray(record->users, record->count + 1, sizeof(*record->users)));
    record->users[record->count] = (struct stray_user){.uid = uid};
    return &record->users[record->count++];
}

/* `entry` is NULL for a user with no such process. */
static uint32_t share_of(const json_t *strays, const json_t *entry, enum tenancy_measure measure)
{
    return reading_plus(entry ? reading_of(entry, measure) : 0,
                        measure == TENANCY_CPU_USE ? reading(strays, "orphans_millicpus") : 0);
}

void stray_record_add(struct stray_record *record, const json_t *strays, uint32_t now,
                      uint32_t memory, uint32_t *forgotten)
{
    const json_t *entries = json_object_get(strays, "users");

    for (size_t i = record->count; i-- > 0;)
        if (now - record->users[i].seen > memory) {
            if (*forgotten < record->users[i].seen)
                *forgotten = record->users[i].seen;
            record->users[i] = record->users[--record->count];
        }
    if (strays)
        tenancy_trace_add(&record->orphans_cpu, now, share_of(strays, NULL, TENANCY_CPU_USE));
    EACH_ITEM (entry, entries) {
        uint32_t uid = reading(entry, "uid");
        struct stray_user *user = find(record, uid);
        user = user ? user : add(record, uid);
        user->seen = now;
        for (size_t measure = 0; measure < TENANCY_HOST_MEASURES; measure++)
            tenancy_trace_add(&user->traces[measure], now, share_of(strays, entry, measure));
    }
}

static uint32_t strays_share(const json_t *strays, uint32_t uid, enum tenancy_measure measure)
{
    const json_t *entries = json_object_get(strays, "users");
    size_t at = 0;

    if (!json_is_array(entries))
        return TENANCY_NOT_MEASURED;
    while (at < json_array_size(entries) && reading(json_array_get(entries, at), "uid") != uid)
        at++;
    return share_of(strays, json_array_get(entries, at), measure);
}

uint32_t strays_with(const json_t *strays, const json_t *job, enum tenancy_measure measure)
{
    uint32_t own = reading_of(job, measure);

    return same_text(text_at(job, "source"), "proc")
               ? reading_plus(own, strays_share(strays, reading(job, "uid"), measure))
               : own;
}

void stray_record_use(const struct stray_record *record, uint32_t uid, struct tenancy_use *use)
{
    const struct stray_user *user = find(record, uid);

    use->owners_strays = user ? user->traces : NULL;
    use->stray_cpu = &record->orphans_cpu;
}
