#include "meter/meter.h"

#include "policy/lookup.h"

static void ask_name_service(json_t *groups, const struct tenancy_names *names)
{
    struct tenancy_directory *directory =
        directory_of((struct tenancy_directory_query){.groups = names, .enumerate = true});

    for (size_t i = 0; i < names->count; i++) {
        const struct tenancy_group *group = NULL;
        if (tenancy_directory_group(directory, names->items[i], &group) != TENANCY_FOUND)
            continue;
        for (size_t j = 0; j < group->member_count; j++)
            put(object_in(groups, names->items[i]), group->members[j]->name, json_true());
    }
}

json_t *groups_read(struct store *store, const struct tenancy_policy *policy)
{
    json_auto_t *memo = store ? store_recall(store, "people") : json_object();

    if (!memo)
        return NULL;
    json_t *groups = object_in(memo, "groups");
    struct tenancy_names unknown = {.items = NEW_LIST(const char *, policy->groups.count)};

    for (size_t i = 0; i < policy->groups.count; i++)
        if (!json_object_get(groups, policy->groups.items[i]))
            unknown.items[unknown.count++] = policy->groups.items[i];
    if (unknown.count)
        ask_name_service(groups, &unknown);

    return json_incref(groups);
}

json_t *roster_read(const struct tenancy_tenant *tenant, const json_t *groups)
{
    json_t *roster = json_object();

    for (size_t i = 0; i < tenant->member_count; i++)
        if (!tenant->members[i].is_group)
            put(roster, tenant->members[i].name, json_integer((json_int_t)i));
    for (size_t i = 0; i < tenant->member_count; i++) {
        if (!tenant->members[i].is_group)
            continue;
        EACH_PAIR (user, mark, json_object_get(groups, tenant->members[i].name)) {
            if (!json_object_get(roster, user))
                put(roster, user, json_integer((json_int_t)i));
        }
    }
    return roster;
}

const struct tenancy_member *roster_entry(const struct tenancy_tenant *tenant, const json_t *roster,
                                          const char *user)
{
    const json_t *index = user ? json_object_get(roster, user) : NULL;
    return index ? &tenant->members[json_integer_value(index)] : NULL;
}

size_t roster_service_accounts(const struct tenancy_tenant *tenant, json_t *roster)
{
    size_t count = 0;

    EACH_PAIR (user, index, roster) {
        count += tenant->members[json_integer_value(index)].service_account;
    }
    return count;
}

size_t roster_count_within(const struct tenancy_policy *policy, const struct tenancy_tenant *top,
                           const json_t *groups)
{
    json_auto_t *users = json_object();

    EACH_WITHIN (tenant, policy, top)
        json_object_update_new(users, roster_read(tenant, groups));
    return json_object_size(users);
}
