#include "names/nss.h"
#include "policy/lookup.h"

SCRATCH_OWNS(scratch_directory, struct tenancy_directory *, tenancy_directory_free)

struct tenancy_directory *directory_of(struct tenancy_directory_query query)
{
    return must(scratch_directory(tenancy_directory_resolve(&query)));
}

enum tenancy_lookup user_among(const struct tenancy_directory *groups, const char *name,
                               uint32_t uid, struct tenancy_user *user)
{
    struct nss_buffer buffer = {0};
    struct passwd entry;
    size_t count = 0;
    enum tenancy_lookup lookup = nss_user(name, uid, &buffer, &entry);

    if (lookup == TENANCY_FOUND) {
        gid_t *gids = must(nss_groups_of(entry.pw_name, entry.pw_gid, &count));
        user->name = textf("%s", entry.pw_name);
        user->uid = entry.pw_uid;
        user->gid = entry.pw_gid;
        EACH_OF (gid, gids, count)
            must(tenancy_directory_add_gid(groups, *gid, scratch, user) ? user : NULL);
        free(gids);
    }
    free(buffer.bytes);
    return lookup;
}

static enum tenancy_lookup look_up(struct users *users, const char *name, struct tenancy_user *user)
{
    if (!users->groups)
        users->groups = directory_of((struct tenancy_directory_query){
            .groups = &users->policy->groups, .without_members = true});
    enum tenancy_lookup lookup = user_among(users->groups, name, user->uid, user);
    return lookup == TENANCY_FOUND && tenancy_directory_failures(users->groups)
               ? TENANCY_LOOKUP_FAILED
               : lookup;
}

enum tenancy_lookup user_look_up(const struct tenancy_policy *policy, const char *name,
                                 uint32_t uid, struct tenancy_user *user)
{
    *user = (struct tenancy_user){.uid = uid, .gid = UINT32_MAX};
    return look_up(&(struct users){.policy = policy}, name, user);
}

const struct known_user *user_of_job(struct users *users, const struct job_record *job)
{
    struct known_user **known =
        (struct known_user **)slot_in(&users->by_uid, textf("%u", job->uid));
    if (!*known) {
        *known = NEW(struct known_user);
        (*known)->user = (struct tenancy_user){.name = job->user, .uid = job->uid};
        (*known)->found = look_up(users, NULL, &(*known)->user) == TENANCY_FOUND;
    }
    return *known;
}
