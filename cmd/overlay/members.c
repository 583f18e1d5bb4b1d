/* What a change means for a tenant's members. */
#include "books/events.h"
#include "overlay/edit.h"
#include "policy/lookup.h"

static const struct tenancy_member *entry_named(const struct tenancy_policy *policy,
                                                const char *tenant, const char *name)
{
    const struct tenancy_member *member = tenancy_map_find(
        *name == '@' ? &policy->group_entries : &policy->user_entries, name + (*name == '@'));

    while (member && !same_text(member->tenant->account.name, tenant))
        member = member->next;
    return member;
}

static const struct tenancy_member *own_entry(const struct edit *edit,
                                              const struct tenancy_policy *policy)
{
    return policy ? entry_named(policy, edit->path[1], edit->path[3]) : NULL;
}

/* Their own, or a group's. `known`, if not NULL, is cleared if the name service fails. */
static const struct tenancy_member *entry_in_force(const struct edit *edit,
                                                   const struct tenancy_policy *policy, bool *known)
{
    const struct tenancy_member *own = own_entry(edit, policy);
    const struct tenancy_tenant *tenant = edit_tenant(edit, policy);
    const char *name = edit->path[3];
    struct tenancy_user user = {0};

    if (own || !tenant || *name == '@')
        return own;
    enum tenancy_lookup found = user_look_up(policy, name, 0, &user);
    if (found == TENANCY_LOOKUP_FAILED && known)
        *known = false;
    return found == TENANCY_FOUND ? tenancy_member_find(policy, tenant, &user) : NULL;
}

/* The group's entry, if the edit gives a limit to someone who has no other. */
static const struct tenancy_member *group_behind(const struct edit *edit)
{
    const struct batch *batch = edit->batch;

    if (!edit->value || !edit_is_kind(edit, TENANCY_CHANGE_LIMIT) ||
        !edit_has(edit, 2, "members") || own_entry(edit, batch->before))
        return NULL;
    for (const struct edit *other = batch->edits; other < edit; other++)
        if (same_text(edit_member_name(other), edit->path[3]) && edit_has(other, 1, edit->path[1]))
            return NULL;
    return entry_in_force(edit, batch->before, NULL);
}

void members_imply(struct batch *batch)
{
    EACH_EDIT (edit, batch) {
        const struct tenancy_member *group = group_behind(edit);
        if (!group)
            continue;
        memmove(edit + 1, edit, (size_t)(batch->edits + batch->count++ - edit) * sizeof(*edit));
        const char *const path[] = {"tenants", edit->path[1], "members", textf("@%s", group->name)};
        edit->length = COUNT_OF(path);
        edit->rule = tenancy_change_rule_find(edit->path, edit->length);
        edit->is_implied = true;
        edit->value = batch->authority == TENANCY_BY_PLATFORM
                          ? value_at(batch->tree, path, COUNT_OF(path))
                          : scratch_json(pack("{ss}", "role", group->role->name));
        json_object_del(edit->value, "email");
        add_note("%s gets an entry of their own, and so stays a member if they leave group %s",
                 tenancy_say_text(edit->path[3]).text, group->name);
    }
}

bool member_prepare(struct edit *edit)
{
    const struct tenancy_member *member = entry_in_force(edit, edit->batch->before, NULL);
    bool differs = !member;

    if (!json_is_object(edit->value))
        edit->value =
            scratch_json(pack("{sO*}", "role", json_is_null(edit->value) ? NULL : edit->value));
    EACH_PAIR (key, value, edit->value) {
        const char *text = json_string_value(value);
        differs |= !member || (!text && !(json_is_null(value) && same_text(key, "email"))) ||
                   !same_text(text, same_text(key, "role")    ? member->role->name
                                    : same_text(key, "email") ? member->email
                                                              : NULL);
    }
    if (!json_object_get(edit->value, "until") && differs &&
        tenancy_membership_ended(edit->batch->before, edit->path[1], edit_member_name(edit)))
        put(edit->value, "until", json_string("never"));
    /* Someone who comes back does not get the role that is written for them unasked. */
    if (!json_object_get(edit->value, "role") && !own_entry(edit, edit->batch->before))
        put(edit->value, "role", json_string(member ? member->role->name : "member"));
    return differs;
}

bool member_refuse_removal(struct edit *edit)
{
    const struct tenancy_member *member = entry_in_force(edit, edit->batch->before, NULL);
    struct tenancy_words name = tenancy_say_text(edit_member_name(edit));

    if (member)
        fail_as(API_REFUSED, "%s is a member of %s through group %s; take them out of that group",
                name.text, edit->path[1], tenancy_say_text(member->name).text);
    else
        fail_as(API_REFUSED, "%s is no member of %s", name.text, edit->path[1]);
    return false;
}

/* The members whom ticks have found, of a group that need not list them. */
static bool add_known(const struct edit *edit, const char *group, json_t *users)
{
    json_auto_t *people = store_recall(edit->batch->session.store, "people");

    json_object_update(users, json_object_get(json_object_get(people, "groups"), group));
    return people != NULL;
}

/* Adds a tenant's users as keys. Returns a group that could not be looked up, or NULL. */
static const char *add_roster(struct edit *edit, const struct tenancy_tenant *tenant, json_t *users)
{
    struct tenancy_names groups = {.items = NEW_LIST(const char *, tenant->member_count)};
    const char *failed = NULL;

    EACH_OF (member, tenant->members, tenant->member_count)
        if (member->is_group)
            groups.items[groups.count++] = member->name;
        else
            put(users, member->name, json_true());
    if (!groups.count)
        return NULL;
    struct tenancy_directory *directory =
        directory_of((struct tenancy_directory_query){.groups = &groups, .enumerate = true});
    for (size_t i = 0; i < groups.count; i++) {
        const struct tenancy_group *group = NULL;
        enum tenancy_lookup found = tenancy_directory_group(directory, groups.items[i], &group);
        failed = found == TENANCY_LOOKUP_FAILED ? groups.items[i] : failed;
        for (size_t j = 0; found == TENANCY_FOUND && j < group->member_count; j++)
            put(users, group->members[j]->name, json_true());
        if (found == TENANCY_FOUND && !group->complete && !add_known(edit, group->name, users))
            failed = groups.items[i];
    }
    return failed;
}

/* Against its quota of members, among whom those below a department count. */
static bool check_quota(struct edit *edit, const struct tenancy_tenant *is)
{
    const struct tenancy_tenant *was = tenant_named(edit->batch->before, is->account.name);
    const struct tenancy_amount *quota = tenancy_amounts_find(
        &is->account.quota, &(struct tenancy_resource){.kind = TENANCY_MEMBERS});
    json_auto_t *before = json_object();
    json_auto_t *after = json_object();
    const char *failed = NULL;

    if (!quota || quota->value == TENANCY_UNLIMITED)
        return true;
    if (was)
        EACH_WITHIN (tenant, edit->batch->before, was)
            add_roster(edit, tenant, before);
    EACH_WITHIN (tenant, edit->batch->after, is)
        failed = text_or(add_roster(edit, tenant, after), failed);
    size_t count = json_object_size(after);
    if (count <= json_object_size(before))
        return true;
    if (count > quota->value)
        return fail_as(API_REFUSED, "tenant %s would have %s, and its quota allows %" PRIu64,
                       is->account.name, tenancy_say_count(count, "member").text, quota->value);
    return !failed || fail("cannot count the members of %s for its quota: the name service "
                           "cannot look up group %s",
                           is->account.name, tenancy_say_text(failed).text);
}

/* Is their own entry to end, in a tenant that has members by group? */
static bool leaves_them_to_group(const struct edit *edit)
{
    const struct tenancy_tenant *tenant = edit_tenant(edit, edit->batch->after);
    bool has_group = false;

    EACH_OF (member, tenant->members, tenant->member_count)
        has_group |= member->is_group;
    return has_group && !same_text(text_or(text_at(edit->value, "until"), "never"), "never");
}

/* A user's own entry wins over a group's, so adding or removing one could shed an entry's limits.
 */
static bool check_limits_kept(struct edit *edit)
{
    bool known = true;
    const struct tenancy_member *was = entry_in_force(edit, edit->batch->before, &known);
    const struct tenancy_member *is = entry_in_force(edit, edit->batch->after, &known);
    struct tenancy_words name = tenancy_say_text(edit_member_name(edit));

    if (is && is->is_group && *edit_member_name(edit) != '@' && edit->changed)
        add_note("%s stays a member for as long as they are in group %s", name.text, is->name);
    if (edit->batch->authority == TENANCY_BY_PLATFORM)
        return true;
    if (!known)
        return fail("the name service cannot look up user %s", name.text);
    if (was && is && (was->limits.first || member_settings(edit->batch->before, was)) &&
        (was->is_group != is->is_group || leaves_them_to_group(edit)))
        return fail_as(API_FORBIDDEN,
                       "that would free %s of the limits of their present entry; ask the "
                       "platform's administrators",
                       name.text);
    return true;
}

/* A tenant's `always` volumes would reach into their jobs, and they can become root on a node. */
static bool check_not_privileged(struct edit *edit, uint32_t uid)
{
    const struct batch *batch = edit->batch;
    struct query *query = batch->query;
    struct tenancy_user user = {0};

    if (!query_by_login(query) && is_mighty(query->user.uid))
        return true;
    enum tenancy_lookup found = user_look_up(batch->after, NULL, uid, &user);
    if (found == TENANCY_LOOKUP_FAILED)
        return fail("the name service cannot look up uid %" PRIu32, uid);
    if (found != TENANCY_FOUND ||
        !tenancy_member_find(batch->after, edit_tenant(edit, batch->after), &user) ||
        tenancy_member_find(batch->before, edit_tenant(edit, batch->before), &user))
        return true;
    return fail_as(API_FORBIDDEN, "only root, on the command line, may make %s a member",
                   tenancy_say_text(user.name).text);
}

/* Likewise for the platform's administrators, whose jobs' output the tenant's could then read. */
static bool check_newcomer(struct edit *edit)
{
    struct batch *batch = edit->batch;
    const char *name = edit_member_name(edit);
    struct tenancy_user user = {0};

    if (batch->authority == TENANCY_BY_PLATFORM || !edit->value ||
        entry_in_force(edit, batch->before, NULL))
        return true;
    enum tenancy_lookup found = user_look_up(batch->after, name, 0, &user);
    if (found == TENANCY_LOOKUP_FAILED)
        return fail("the name service cannot look up user %s", tenancy_say_text(name).text);
    if (found == TENANCY_NO_SUCH_NAME)
        add_note("there is no user %s yet; check the spelling", tenancy_say_text(name).text);
    return found != TENANCY_FOUND || !tenancy_user_listed(&user, &batch->after->admins) ||
           fail_as(API_FORBIDDEN,
                   "%s administers the platform, and can only be added by one who does",
                   tenancy_say_text(name).text);
}

static bool has_administrator(const struct tenancy_tenant *tenant)
{
    EACH_LEVEL (level, tenant)
        EACH_OF (member, level->members, level->member_count)
            if (is_administrator(member))
                return true;
    return false;
}

/* Is it the one entry that makes anyone an administrator there, and is it given an end? */
static bool ends_only_administrator(const struct edit *edit, const struct tenancy_tenant *tenant)
{
    const struct tenancy_member *own = own_entry(edit, edit->batch->after);
    bool is_alone = is_administrator(own) && !has_administrator(tenant->department);

    EACH_OF (member, tenant->members, tenant->member_count)
        is_alone &= member == own || !is_administrator(member);
    return is_alone && !same_text(text_or(text_at(edit->value, "until"), "never"), "never");
}

static bool check_administered(const struct edit *edit, const struct tenancy_tenant *was,
                               const struct tenancy_tenant *is)
{
    if (!has_administrator(was) || is->account.retired ||
        (has_administrator(is) && !ends_only_administrator(edit, is)))
        return true;
    if (edit->batch->authority == TENANCY_BY_PLATFORM)
        add_note("this leaves tenant %s with no administrator", is->account.name);
    return edit->batch->authority == TENANCY_BY_PLATFORM ||
           fail_as(API_REFUSED,
                   "that would leave tenant %s with no administrator; make someone else one first",
                   is->account.name);
}

static bool bears_on_associations(const struct edit *edit)
{
    bool is_per_user = false;

    for (size_t i = 3; i < edit->length; i++)
        is_per_user |= same_text(edit->path[i], "per_user");
    if (edit_is_kind(edit, TENANCY_CHANGE_SETTING))
        return edit_has(edit, 2, "roles") || edit_has(edit, 2, "parent") ||
               list_has("retired,default", span_of(edit->path[edit->length - 1]));
    if (edit_is_kind(edit, TENANCY_CHANGE_LIMIT))
        return is_per_user;
    return !edit_is_kind(edit, TENANCY_CHANGE_VOLUME);
}

/* With NULL for `top`, in all tenants. */
static void cover_everyone(struct edit *edit, const struct tenancy_policy *policy,
                           const struct tenancy_tenant *top)
{
    EACH_OF (tenant, policy ? policy->tenants : NULL, policy->tenant_count) {
        SCRATCH_SCOPE;
        if (!top || tenant == top ||
            ((edit_has(edit, 2, "limits") || edit_has(edit, 2, "parent")) &&
             tenancy_tenant_within(tenant, top)))
            add_roster(edit, tenant, object_in(edit->batch->users, tenant->account.name));
    }
}

bool members_check(struct edit *edit)
{
    const struct tenancy_tenant *was = edit_tenant(edit, edit->batch->before);
    const struct tenancy_tenant *is = edit_tenant(edit, edit->batch->after);

    if (edit->length == 1 && same_text(edit->path[0], "tenants")) {
        cover_everyone(edit, edit->batch->before, NULL);
        cover_everyone(edit, edit->batch->after, NULL);
    }
    if (!edit->batch->before || !is || !bears_on_associations(edit))
        return true;
    if (edit_member_name(edit) && !(check_limits_kept(edit) && check_not_privileged(edit, 0) &&
                                    check_not_privileged(edit, site_conf.slurm_uid) &&
                                    check_newcomer(edit) && check_administered(edit, was, is)))
        return false;
    if (edit_member_name(edit) && *edit_member_name(edit) != '@') {
        put(object_in(edit->batch->users, is->account.name), edit_member_name(edit), json_true());
    } else {
        cover_everyone(edit, was ? edit->batch->before : NULL, was);
        cover_everyone(edit, edit->batch->after, is);
    }
    EACH_LEVEL (level, is)
        if (!check_quota(edit, level))
            return false;
    return true;
}

bool member_stays_by_group(const struct edit *edit)
{
    return edit->action == CHANGE_DROP && !own_entry(edit, edit->batch->after) &&
           entry_in_force(edit, edit->batch->after, NULL);
}

json_t *member_event(const struct batch *batch, const char *tenant_name, const char *name,
                     json_t *details)
{
    const struct tenancy_tenant *tenant = tenant_named(batch->after, tenant_name);
    const struct tenancy_member *member = entry_named(batch->after, tenant_name, name);
    struct event_subject subject = {batch->session.cluster, tenant_name, NULL,
                                    *name == '@' ? NULL : name};

    put(details, "title", render_text(tenant ? tenant->account.title : NULL));
    put(details, "group", render_text(tenant ? tenant->group : NULL));
    if (!member)
        return event_new("member.revoke", subject,
                         say("take %s off the members of %s", name, tenant_name), details);
    put(details, "role", render_text(member->role->name));
    put(details, "email", render_text(member->email));
    put(details, "service_account", json_boolean(member->service_account));
    return event_new(
        "member.grant", subject,
        say("make %s a member of %s, with role %s", name, tenant_name, member->role->name),
        details);
}
