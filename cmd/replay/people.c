/* Who a past job's user is today. The name service is asked once for each. */
#include "names/nss.h"
#include "options/submission.h"
#include "replay/replay.h"

#include <pwd.h>

struct person {
    struct tenancy_user user;
    enum tenancy_lookup lookup;
};

/* sacct prints the number of a user or group that has no name. */
static bool is_id(const char *text, uint32_t *id)
{
    size_t digits = strspn(text, "0123456789");

    *id = (uint32_t)strtoul(text, NULL, 10);
    return digits && digits <= 10 && !text[digits];
}

static void look_up(struct replay *replay, const char *name, struct person *person)
{
    const struct tenancy_user *listed = NULL;
    struct nss_buffer buffer = {0};
    struct passwd entry;
    uint32_t uid = 0;
    bool numeric = is_id(name, &uid);

    if (tenancy_directory_user(replay->directory, name, &listed) != TENANCY_FOUND && numeric)
        listed = tenancy_directory_uid(replay->directory, uid);
    person->user =
        listed ? *listed
               : (struct tenancy_user){.name = name, .uid = TENANCY_NOBODY, .gid = TENANCY_NOBODY};
    person->lookup = listed ? TENANCY_FOUND : TENANCY_NO_SUCH_NAME;
    if (tenancy_directory_complete(replay->directory))
        return;
    person->lookup = nss_user(numeric && !listed ? NULL : person->user.name, uid, &buffer, &entry);
    if (person->lookup == TENANCY_FOUND) {
        size_t count = 0;
        gid_t *gids = nss_groups_of(entry.pw_name, entry.pw_gid, &count);
        person->user.name = tenancy_arena_strdup(&replay->arena, entry.pw_name);
        person->user.uid = entry.pw_uid;
        person->user.gid = entry.pw_gid;
        for (size_t i = 0; gids && i < count; i++)
            tenancy_directory_add_gid(replay->directory, gids[i], &replay->arena, &person->user);
        free(gids);
    }
    free(buffer.bytes);
}

static const struct person *find_person(struct replay *replay, const char *name)
{
    struct person *person = tenancy_map_find(&replay->people, name);

    if (person)
        return person;
    person = tenancy_arena_alloc(&replay->arena, 1, sizeof(*person));
    name = person ? tenancy_arena_strdup(&replay->arena, name) : NULL;
    void **slot = name ? tenancy_map_insert(&replay->people, &replay->arena, name) : NULL;
    if (!slot)
        return NULL;
    look_up(replay, name, person);
    *slot = person;
    return person;
}

static void add_group(const struct replay *replay, const char *name, struct tenancy_arena *arena,
                      struct tenancy_user *user)
{
    const struct tenancy_group *group = NULL;
    uint32_t gid = 0;

    if (tenancy_directory_group(replay->directory, name, &group) == TENANCY_FOUND ||
        is_id(name, &gid)) {
        tenancy_directory_add_gid(replay->directory, group ? group->gid : gid, arena, user);
        return;
    }
    /* A file may come from a host with other groups than this one. */
    bool named = false;
    for (size_t side = 0; side < replay->sides; side++)
        named = named || tenancy_map_find(&replay->policies[side].group_entries, name);
    const char **groups =
        named ? tenancy_arena_alloc(arena, user->group_count + 1, sizeof(char *)) : NULL;
    if (!groups)
        return;
    for (size_t i = 0; i < user->group_count; i++)
        groups[i] = user->groups[i];
    groups[user->group_count++] = name;
    user->groups = groups;
}

const char *replay_user(struct replay *replay, const struct past_job *job,
                        struct tenancy_arena *arena, struct tenancy_user *user)
{
    const struct person *person = find_person(replay, job->fields[PAST_USER]);

    if (!person || !person->user.name)
        return "out of memory";
    *user = person->user;
    if (job->fields[PAST_GROUP])
        add_group(replay, job->fields[PAST_GROUP], arena, user);
    bool placed = person->lookup == TENANCY_FOUND || !replay->groups.count || user->group_count;
    for (size_t side = 0; side < replay->sides; side++)
        placed = placed || tenancy_map_find(&replay->policies[side].user_entries, user->name);
    if (placed)
        return NULL;
    return person->lookup == TENANCY_LOOKUP_FAILED
               ? "the name service failed for its user, whose groups are not known"
               : "its user does not exist on this host, so their groups are not known";
}
