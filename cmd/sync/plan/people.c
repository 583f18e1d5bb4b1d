#include "sync/plan/plan.h"

#include "client/visitors.h"
#include "policy/lookup.h"

#include <grp.h>

/* {"groups": {GROUP: {USER: true}}, "awaited": {USER: true}}. The awaited did not exist yet. */
static const char memo_name[] = "people";

static bool any_incomplete(const struct tenancy_directory *directory,
                           const struct tenancy_names *groups)
{
    for (size_t i = 0; i < groups->count; i++) {
        const struct tenancy_group *group = NULL;
        if (tenancy_directory_group(directory, groups->items[i], &group) == TENANCY_FOUND &&
            !group->complete)
            return true;
    }
    return false;
}

/* Whom to ask one by one: those who seem to have left a group, and where a group may have members
 * that it does not list, everyone whom Slurm knows, and the members whom the plugin has met. */
static json_t *candidates_for(const struct session *session, json_t *rosters,
                              const struct tenancy_directory *directory)
{
    json_t *names = json_object();

    EACH_PAIR (group, roster, rosters) {
        EACH_PAIR (name, mark, roster) {
            if (tenancy_directory_user(directory, name, NULL) != TENANCY_FOUND)
                put(names, name, json_true());
        }
    }
    if (!any_incomplete(directory, &session->policy->groups))
        return names;
    EACH_OF (association, session->tree->associations, session->tree->count)
        if (association->user)
            put(names, association->user, json_true());
    visitor_list met = visitors_met();
    EACH (visitor, &met) {
        struct tenancy_user user = {0};
        EACH_OF (gid, visitor->gids, visitor->group_count)
            tenancy_directory_add_gid(directory, *gid, scratch, &user);
        if (user.group_count || scratch->failed)
            put(names, visitor->name, json_true());
    }
    return names;
}

static struct tenancy_directory *ask_name_service(const struct session *session, json_t *rosters)
{
    struct tenancy_directory_query query = {
        .users = &session->policy->users, .groups = &session->policy->groups, .enumerate = true};
    struct tenancy_directory *directory = directory_of(query);
    json_auto_t *names = candidates_for(session, rosters, directory);

    if (!json_object_size(names))
        return directory;
    struct tenancy_names candidates = {0};
    EACH_PAIR (name, mark, names) {
        PUSH(&candidates, name);
    }
    query.candidates = &candidates;
    return directory_of(query);
}

/* A local group may list users of a directory that is down, and so seems to know nobody. */
static bool still_listed(const char *group, const char *user)
{
    const struct group *entry = getgrnam(group);

    for (char *const *name = entry ? entry->gr_mem : NULL; name && *name; name++)
        if (strcmp(*name, user) == 0)
            return true;
    return false;
}

static json_t *roster_of(const struct tenancy_directory *directory, const char *name,
                         json_t *earlier)
{
    const struct tenancy_group *group = NULL;
    enum tenancy_lookup outcome = tenancy_directory_group(directory, name, &group);

    if (outcome != TENANCY_FOUND || group->member_count == 0) {
        const char *why = outcome == TENANCY_FOUND          ? "is empty"
                          : outcome == TENANCY_NO_SUCH_NAME ? "does not exist"
                                                            : "could not be looked up";
        if (json_object_size(earlier))
            add_note("group %s %s, so its %s stay; to remove them, take the group out of the "
                     "policy",
                     name, why,
                     tenancy_say_count(json_object_size(earlier), "earlier member").text);
        else if (outcome != TENANCY_FOUND)
            add_note("group %s %s", name, why);
        return earlier ? json_incref(earlier) : json_object();
    }
    json_t *roster = json_object();
    for (size_t i = 0; i < group->member_count; i++)
        put(roster, group->members[i]->name, json_true());
    EACH_PAIR (user, mark, earlier) {
        if (json_object_get(roster, user))
            continue;
        outcome = tenancy_directory_user(directory, user, NULL);
        if (outcome == TENANCY_LOOKUP_FAILED ||
            (outcome == TENANCY_NO_SUCH_NAME && still_listed(name, user)))
            put(roster, user, json_true());
    }
    return roster;
}

static void add_missing(json_t *to, json_t *these, const json_t *from)
{
    EACH_PAIR (name, mark, these) {
        if (!json_object_get(from, name))
            put(to, name, json_true());
    }
}

/* A tick follows only the groups that were applied, and the users whom apply had to leave out. */
static json_t *follow_changes(json_t *changed, json_t *earlier, const json_t *now)
{
    json_t *memo = must(json_deep_copy(earlier));
    json_t *rosters = json_object_get(earlier, "groups");
    json_t *awaited = json_object_get(earlier, "awaited");

    EACH_PAIR (group, roster, rosters) {
        json_t *present = json_object_get(json_object_get(now, "groups"), group);
        if (!present)
            continue;
        add_missing(changed, present, roster);
        add_missing(changed, roster, present);
        put(json_object_get(memo, "groups"), group, json_incref(present));
    }
    EACH_PAIR (user, mark, awaited) {
        if (!json_object_get(json_object_get(now, "awaited"), user)) {
            put(changed, user, json_true());
            json_object_del(json_object_get(memo, "awaited"), user);
        }
    }
    return memo;
}

static const char *slurm_name(const struct tree *tree, const char *name)
{
    return tree->keeps_user_case ? name : lower_case(name);
}

static void list_people(struct people *people, const struct tree *tree, json_t *groups_by_user,
                        const struct tenancy_directory *directory)
{
    people->items = NEW_LIST(struct person, json_object_size(groups_by_user));
    EACH_PAIR (name, groups, groups_by_user) {
        const char **names = NEW_LIST(const char *, json_array_size(groups));

        EACH_ITEM (group, groups) {
            names[group_at] = json_string_value(group);
        }
        people->items[people->count++] =
            (struct person){{name, .groups = names, .group_count = json_array_size(groups)},
                            slurm_name(tree, name),
                            tenancy_directory_user(directory, name, NULL) == TENANCY_FOUND};
    }
}

/* Lists the people, and returns the memo that describes them. */
static json_t *gather(struct people *people, struct session *session, json_t *rosters)
{
    const struct tenancy_policy *policy = session->policy;
    struct tenancy_directory *directory = ask_name_service(session, rosters);
    json_t *groups_by_user = NEW_OBJECT;
    json_t *memo = pack("{s{} s{}}", "groups", "awaited");

    people->unknown = NEW_OBJECT;
    for (size_t i = 0; i < policy->users.count; i++)
        array_in(groups_by_user, policy->users.items[i]);
    for (size_t i = 0; i < policy->groups.count; i++) {
        const char *group = policy->groups.items[i];
        json_t *roster = put(object_in(memo, "groups"), group,
                             roster_of(directory, group, json_object_get(rosters, group)));
        if (!json_object_size(roster))
            put(people->unknown, group, json_true());
        EACH_PAIR (user, mark, roster) {
            append(array_in(groups_by_user, user), say("%s", group));
        }
    }
    list_people(people, session->tree, groups_by_user, directory);
    EACH (person, people)
        if (!person->exists)
            put(object_in(memo, "awaited"), person->user.name, json_true());
    return memo;
}

struct people *people_resolve(struct session *session, struct plan_scope *scope)
{
    json_auto_t *earlier = store_recall(session->store, memo_name);

    if (!earlier)
        return NULL;
    struct people *people = NEW(struct people);
    json_auto_t *now = gather(people, session, json_object_get(earlier, "groups"));
    json_auto_t *memo = NULL;

    if (scope->groups_only) {
        scope->users = NEW_OBJECT;
        memo = follow_changes(scope->users, earlier, now);
    } else if (scope->users) {
        memo = must(json_deep_copy(earlier));
        EACH_PAIR (user, mark, scope->users) {
            if (json_object_get(json_object_get(now, "awaited"), user))
                put(object_in(memo, "awaited"), user, json_true());
        }
    } else {
        memo = json_incref(now);
    }
    people->memo = json_equal(memo, earlier) ? NULL : scratch_json(json_incref(memo));
    people->covered = NEW_OBJECT;
    EACH_PAIR (user, mark, scope->users) {
        put(people->covered, slurm_name(session->tree, user), json_true());
    }
    return people;
}

bool people_remember(const struct people *people, struct store *store)
{
    return !people->memo || store_remember(store, memo_name, people->memo);
}
