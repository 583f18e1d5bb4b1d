/* Who a past job's user is today. The name service is asked once for each. */
#include "options/submission.h"
#include "policy/lookup.h"
#include "replay/replay.h"

#include <pwd.h>

struct person {
    const char *name; /* on record */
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
    IN_SCOPE(replay->memory);
    const struct tenancy_user *listed = NULL;
    uint32_t uid = 0;
    bool numeric = is_id(name, &uid);

    if (tenancy_directory_user(replay->directory, name, &listed) != TENANCY_FOUND && numeric)
        listed = tenancy_directory_uid(replay->directory, uid);
    person->user =
        listed ? *listed
               : (struct tenancy_user){.name = name, .uid = TENANCY_NOBODY, .gid = TENANCY_NOBODY};
    person->lookup = listed ? TENANCY_FOUND : TENANCY_NO_SUCH_NAME;
    if (!tenancy_directory_complete(replay->directory))
        person->lookup = user_among(
            replay->directory, numeric && !listed ? NULL : person->user.name, uid, &person->user);
}

static void add_group(const struct replay *replay, const char *name, struct tenancy_user *user)
{
    const struct tenancy_group *group = NULL;
    uint32_t gid = 0;

    if (tenancy_directory_group(replay->directory, name, &group) == TENANCY_FOUND ||
        is_id(name, &gid)) {
        tenancy_directory_add_gid(replay->directory, group ? group->gid : gid, scratch, user);
        return;
    }
    /* A file may come from a host with other groups than this one. */
    bool named = false;
    for (size_t side = 0; side < replay->sides; side++)
        named = named || tenancy_map_find(&replay->policies[side].group_entries, name);
    if (!named)
        return;
    const char **groups = NEW_LIST(const char *, user->group_count);
    for (size_t i = 0; i < user->group_count; i++)
        groups[i] = user->groups[i];
    groups[user->group_count++] = name;
    user->groups = groups;
}

const char *replay_user(struct replay *replay, const struct past_job *job,
                        struct tenancy_user *user)
{
    struct person *person =
        replay_entry(replay, &replay->people, job->fields[PAST_USER], sizeof(*person));

    if (!person->user.name)
        look_up(replay, person->name, person);
    *user = person->user;
    if (job->fields[PAST_GROUP])
        add_group(replay, job->fields[PAST_GROUP], user);
    bool placed = person->lookup == TENANCY_FOUND || !replay->groups.count || user->group_count;
    for (size_t side = 0; side < replay->sides; side++)
        placed = placed || tenancy_map_find(&replay->policies[side].user_entries, user->name);
    if (placed)
        return NULL;
    return person->lookup == TENANCY_LOOKUP_FAILED
               ? "the name service failed for its user, whose groups are not known"
               : "its user does not exist on this host, so their groups are not known";
}
