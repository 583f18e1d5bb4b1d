#include "model/member.h"

#include <string.h>

bool tenancy_user_in_group(const struct tenancy_user *user, const char *group)
{
    for (size_t i = 0; i < user->group_count; i++)
        if (strcmp(user->groups[i], group) == 0)
            return true;
    return false;
}

bool tenancy_user_listed(const struct tenancy_user *user, const struct tenancy_names *names)
{
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (name[0] == '@' ? tenancy_user_in_group(user, name + 1)
                           : user->name && !strcmp(user->name, name))
            return true;
    }
    return false;
}

/* Tenants and their members are arrays in the order written, so addresses give that order. */
static bool comes_before(const struct tenancy_member *a, const struct tenancy_member *b)
{
    if (a->tenant != b->tenant)
        return a->tenant < b->tenant;
    if (a->is_group != b->is_group)
        return b->is_group;
    return a < b;
}

static const struct tenancy_member *first_of(const struct tenancy_member *best,
                                             const struct tenancy_member *entry,
                                             const struct tenancy_tenant *from)
{
    for (; entry; entry = entry->next)
        if (entry->tenant >= from && (!best || comes_before(entry, best)))
            best = entry;
    return best;
}

static const struct tenancy_member *first_from(const struct tenancy_policy *policy,
                                               const struct tenancy_user *user,
                                               const struct tenancy_tenant *from)
{
    const struct tenancy_member *best = NULL;

    if (user->name)
        best = first_of(best, tenancy_map_find(&policy->user_entries, user->name), from);
    for (size_t i = 0; i < user->group_count; i++)
        best = first_of(best, tenancy_map_find(&policy->group_entries, user->groups[i]), from);
    return best;
}

const struct tenancy_member *tenancy_member_find(const struct tenancy_policy *policy,
                                                 const struct tenancy_tenant *tenant,
                                                 const struct tenancy_user *user)
{
    const struct tenancy_member *member = first_from(policy, user, tenant);
    return member && member->tenant == tenant ? member : NULL;
}

const struct tenancy_member *tenancy_member_next(const struct tenancy_policy *policy,
                                                 const struct tenancy_user *user,
                                                 const struct tenancy_tenant *after)
{
    return first_from(policy, user, after ? after + 1 : policy->tenants);
}

bool tenancy_account_open_to(const struct tenancy_account *account, const struct tenancy_user *user)
{
    if (account->retired)
        return false;
    if (account == &account->tenant->account)
        return account->tenant->project_count == 0;
    return !account->members.place.line || tenancy_user_listed(user, &account->members);
}

const struct tenancy_account *tenancy_account_default(const struct tenancy_tenant *tenant,
                                                      const struct tenancy_user *user)
{
    const struct tenancy_account *first = tenant->project_count ? NULL : &tenant->account;

    EACH_OF (project, tenant->projects, tenant->project_count) {
        if ((first && !project->is_default) || !tenancy_account_open_to(project, user))
            continue;
        if (project->is_default)
            return project;
        first = project;
    }
    return first;
}

const struct tenancy_place *tenancy_first_mention(const struct tenancy_policy *policy,
                                                  const char *name, bool is_group)
{
    const struct tenancy_place *place =
        tenancy_map_find(is_group ? &policy->group_mentions : &policy->user_mentions, name);
    const struct tenancy_member *member =
        tenancy_map_find(is_group ? &policy->group_entries : &policy->user_entries, name);

    return place ? place : &member->place;
}
