/* Users, groups and QOS that a policy names, and that do not exist. */
#include "policy/lookup.h"

#include "model/nodes.h"

static void warn_of(enum tenancy_lookup lookup, const char *what, const char *name,
                    const struct tenancy_place *place, struct tenancy_notes *notes)
{
    if (lookup == TENANCY_NO_SUCH_NAME)
        tenancy_notes_warn(notes, place, "there is no %s '%s' on this host", what,
                           tenancy_say_text(name).text);
    else if (lookup == TENANCY_LOOKUP_FAILED)
        tenancy_notes_warn(notes, place, "the name service did not answer for %s '%s'", what,
                           tenancy_say_text(name).text);
}

void warn_of_people(const struct tenancy_policy *policy, struct tenancy_notes *notes)
{
    struct tenancy_directory *directory = directory_of(
        (struct tenancy_directory_query){.users = &policy->users, .groups = &policy->groups});

    EACH (name, &policy->users)
        warn_of(tenancy_directory_user(directory, *name, NULL), "user", *name,
                tenancy_first_mention(policy, *name, false), notes);
    EACH (name, &policy->groups)
        warn_of(tenancy_directory_group(directory, *name, NULL), "group", *name,
                tenancy_first_mention(policy, *name, true), notes);
}

void warn_of_owners(const struct tenancy_policy *policy, struct tenancy_notes *notes)
{
    struct tenancy_map asked = {0};

    for (const struct tenancy_node_rule *rule = policy->nodes ? policy->nodes->first : NULL; rule;
         rule = rule->next) {
        if (!rule->owner_user || tenancy_map_find(&asked, rule->owner_user))
            continue;
        map_set(&asked, rule->owner_user, (void *)rule);
        warn_of(user_look_up(policy, rule->owner_user, 0, &(struct tenancy_user){0}), "user",
                rule->owner_user, &rule->owner_place, notes);
    }
}

void warn_of_qos(const struct tenancy_policy *policy, const live_qos_list *known,
                 struct tenancy_notes *notes)
{
    static const enum tenancy_limit keys[] = {LIMIT_QOS, LIMIT_DEFAULT_QOS};
    limits_list blocks = limits_in(policy, NULL);

    EACH (limits, &blocks)
        EACH_OF (key, keys, COUNT_OF(keys)) {
            const struct tenancy_names *names = tenancy_limits_names(limits, *key);
            EACH (name, names)
                if (!live_qos_find(known, *name) && !tenancy_map_find(&policy->qos_by_name, *name))
                    tenancy_notes_warn(notes, &names->place, "the cluster has no QOS '%s'",
                                       tenancy_say_text(*name).text);
        }
}
