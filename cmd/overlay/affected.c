/* Whom a batch bears on. */
#include "overlay/edit.h"

#include "meter/meter.h"
#include "policy/lookup.h"
#include "sync/sync.h"

enum {
    MOST_NAMED = 10,
};

/* A limit, and for one of amounts its resource or NULL for any. */
struct limit {
    enum tenancy_limit id;
    const char *resource;
};

static struct limit limit_of(const struct edit *edit)
{
    size_t at = edit_has(edit, 2, "limits") ? 3 : edit_has(edit, 2, "roles") ? 4 : 5;

    return (struct limit){tenancy_limit_named(edit->path[at]),
                          at + 1 < edit->length ? edit->path[at + 1] : NULL};
}

static bool is_edited(const struct edit *edit, const struct tenancy_layers *layers,
                      enum tenancy_level level)
{
    const struct tenancy_tenant *tenant = tenancy_level_tenant(layers, level);

    if (edit_has(edit, 2, "limits"))
        return tenant && edit_has(edit, 1, tenant->account.name);
    return level == (edit_has(edit, 2, "roles") ? TENANCY_OF_ROLE : TENANCY_OF_MEMBER);
}

/* Is it the edited block that speaks for them, and not a nearer one? */
static bool reaches(const struct edit *edit, const struct tenancy_layers *layers)
{
    struct limit limit = limit_of(edit);
    enum tenancy_level level = TENANCY_OF_DEFAULTS;

    if (limit.id == TENANCY_LIMITS)
        return false;
    if (!limit_has_amounts(limit.id))
        return tenancy_layers_find(layers, limit.id, &level) && is_edited(edit, layers, level);
    EACH_AMOUNT (amount, layers, limit.id)
        if ((!limit.resource ||
             same_text(tenancy_say_resource(&amount->resource).text, limit.resource)) &&
            is_edited(edit, layers, cursor.level))
            return true;
    return false;
}

static bool changes_cluster(const struct edit *edit, const char *tenant)
{
    const struct batch *batch = edit->batch;

    return tenancy_account_on_cluster(batch->before, account_named(batch->before, tenant),
                                      edit->path[1]) !=
           tenancy_account_on_cluster(batch->after, account_named(batch->after, tenant),
                                      edit->path[1]);
}

static bool touches(const struct edit *edit, const struct tenancy_policy *policy,
                    const struct tenancy_tenant *tenant, bool moves_nodes)
{
    if (!edit->changed || edit_has(edit, edit->length - 1, "title"))
        return false;
    if (edit->length > 2 && edit_tenant_name(edit) &&
        list_has("members,roles,volumes,projects", span_of(edit->path[2])))
        return tenant == edit_tenant(edit, policy);
    if (edit_tenant_name(edit))
        return tenancy_tenant_within(tenant, edit_tenant(edit, policy));
    if (edit->length > 1 && edit_has(edit, 0, "clusters"))
        return changes_cluster(edit, tenant->account.name);
    if (edit_has(edit, 0, "nodes"))
        return moves_nodes;
    bool uses = !edit_has(edit, 0, "volume_templates");
    EACH_OF (volume, tenant->volumes ? tenant->volumes->items : NULL, tenant->volumes->count)
        uses |= edit->length == 1 || edit_has(edit, 1, volume->template->name);
    return uses;
}

static bool may_use(const struct tenancy_account *project, const char *user, const json_t *groups)
{
    bool may = project && !project->members.place.line;

    EACH_OF (name, project ? project->members.items : NULL, project->members.count)
        may |= **name == '@' ? json_object_get(json_object_get(groups, *name + 1), user) != NULL
                             : same_text(*name, user);
    return may;
}

static bool bears_on(const struct edit *edit, const struct tenancy_policy *policy,
                     const struct tenancy_member *member, const char *user, const json_t *groups)
{
    struct tenancy_layers layers = layers_of(policy, member->tenant, member);

    if (edit->length < 4 || !edit_tenant_name(edit))
        return true;
    if (edit_has(edit, 2, "projects"))
        return may_use(account_named(policy, edit->path[3]), user, groups);
    if ((edit_has(edit, 2, "members") && !edit_has(edit, 3, user) &&
         !(member->is_group && edit_has(edit, 3, textf("@%s", member->name)))) ||
        (edit_has(edit, 2, "roles") && !edit_has(edit, 3, member->role->name)))
        return false;
    return !edit_is_kind(edit, TENANCY_CHANGE_LIMIT) || reaches(edit, &layers);
}

static void add_accounts(json_t *accounts, const struct tenancy_tenant *tenant)
{
    put(accounts, tenant->account.name, json_true());
    EACH_PROJECT (project, tenant) {
        put(accounts, project->name, json_true());
        if (project->allocation && project->allocation->high)
            put(accounts, project->allocation->high->name, json_true());
    }
}

json_t *affected_users(const struct batch *batch, json_t *accounts)
{
    const struct tenancy_policy *both[] = {batch->before, batch->after};
    bool moves_nodes =
        json_object_size(nodes_moved(batch->before, batch->after, batch->session.cluster));
    json_t *users = NEW_OBJECT;

    EACH_OF (policy, both, COUNT_OF(both)) {
        json_auto_t *groups = groups_read(batch->session.store, *policy);
        EACH_TENANT (tenant, *policy) {
            SCRATCH_SCOPE;
            json_t *roster = NULL;
            EACH_EDIT (edit, batch) {
                if (!touches(edit, *policy, tenant, moves_nodes))
                    continue;
                roster = roster ? roster : scratch_json(roster_read(tenant, groups));
                add_accounts(accounts, tenant);
                EACH_PAIR (user, index, roster)
                    if (bears_on(edit, *policy, roster_entry(tenant, roster, user), user, groups))
                        put(users, user, json_true());
            }
        }
    }
    return users;
}

struct naming {
    const char *text;
    size_t count;
};

static void name_one(struct naming *naming, const char *what, const char *name)
{
    if (naming->count++ < MOST_NAMED)
        naming->text = joined(naming->text, ", ", textf("%s%s", what, name));
}

static const char *say_all(const struct naming *naming)
{
    return naming->count > MOST_NAMED
               ? textf("%s and %zu more", naming->text, naming->count - MOST_NAMED)
               : naming->text;
}

static bool is_reached(const struct edit *edit, const struct tenancy_tenant *tenant,
                       const struct tenancy_role *role, const struct tenancy_member *member)
{
    struct tenancy_layers layers;

    tenancy_layers_of_user(&layers, edit->batch->after, tenant, role, member);
    return reaches(edit, &layers);
}

static void note_unreached(const struct edit *edit)
{
    const struct tenancy_policy *policy = edit->batch->after;
    const struct tenancy_tenant *top = edit_tenant(edit, policy);
    bool of_role = edit_has(edit, 2, "roles");
    struct naming own = {0};

    EACH_WITHIN (tenant, policy, top) {
        const char *where = tenant == top ? "" : textf("%s's ", tenant->account.name);
        if (tenant != top && of_role)
            continue;
        if (!of_role && !is_reached(edit, tenant, NULL, NULL)) {
            name_one(&own, "tenant ", tenant->account.name);
            continue;
        }
        EACH (role, &tenant->roles)
            if (!of_role && !is_reached(edit, tenant, role, NULL))
                name_one(&own, textf("%srole ", where), role->name);
        EACH_OF (member, tenant->members, tenant->member_count)
            if (member->limits.first && (!of_role || edit_has(edit, 3, member->role->name)) &&
                is_reached(edit, tenant, member->role, NULL) &&
                !is_reached(edit, tenant, member->role, member))
                name_one(&own, textf("%s%s", where, member->is_group ? "group " : "member "),
                         member->name);
    }
    if (own.count)
        add_note("%s does not reach those who have a value of their own: %s", edit_say_path(edit),
                 say_all(&own));
}

static void note_shut_out(const struct edit *edit)
{
    const struct tenancy_policy *policy = edit->batch->after;
    struct naming out = {0};

    EACH_TENANT (tenant, policy)
        if (!tenant->account.retired && changes_cluster(edit, tenant->account.name) &&
            !tenancy_account_on_cluster(policy, &tenant->account, edit->path[1]))
            name_one(&out, "", tenant->account.name);
    if (out.count)
        add_note("this shuts %s out of cluster %s: %s", tenancy_say_count(out.count, "tenant").text,
                 edit->path[1], say_all(&out));
}

void affected_note(const struct batch *batch)
{
    EACH_EDIT (edit, batch) {
        if (edit->value && edit_is_kind(edit, TENANCY_CHANGE_LIMIT) &&
            !edit_has(edit, 2, "members"))
            note_unreached(edit);
        if (edit->value && edit_has(edit, 0, "clusters"))
            note_shut_out(edit);
    }
}
