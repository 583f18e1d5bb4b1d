#include "model/overlay.h"
#include "overlay/change.h"
#include "util/yaml_text.h"

/* A list of names and of maps stands for a map. */
static void add_entries(json_t *map, json_t *entries)
{
    if (json_is_string(entries))
        put(map, json_string_value(entries), json_null());
    json_object_update(map, entries);
    EACH_ITEM (item, entries) {
        add_entries(map, item);
    }
}

static json_t *as_map(json_t *parent, const char *key)
{
    json_t *map = json_object();

    add_entries(map, json_object_get(parent, key));
    return put(parent, key, map);
}

/* Gives the keys below `map` the spelling that a change's path has. */
static void respell(json_t *map, size_t depth, const char *name)
{
    json_auto_t *old = json_is_object(map) ? json_copy(map) : NULL;

    EACH_ITEM (item, map) {
        respell(item, depth, name);
    }
    json_object_clear(map);
    EACH_PAIR (key, value, old) {
        const char *spelt = tenancy_change_key(scratch, depth, name, key);
        respell(put(map, spelt, json_incref(value)), depth + 1, spelt);
    }
}

static json_t *pick(const struct tenancy_yaml *node, size_t depth, const char *const *keys)
{
    json_t *picked = json_object();

    for (; *keys; keys++) {
        const struct tenancy_yaml *value = tenancy_yaml_find(node, *keys);
        if (value)
            respell(put(picked, *keys, yaml_tree_as_json(value)), depth + 1, *keys);
    }
    return picked;
}

static json_t *of_platform(const struct tenancy_yaml *root)
{
    static const char *const keys[] = {"specs", "volume_templates", "clusters",
                                       "nodes", "prices",           NULL};
    json_t *values = pick(root, 0, keys);

    for (const char *const *key = keys; *key; key++)
        as_map(values, *key);
    return values;
}

static const struct tenancy_yaml *find_tenant(const struct tenancy_yaml *root, const char *name)
{
    const struct tenancy_yaml *tenants = tenancy_yaml_find(root, "tenants");

    for (size_t i = 0; tenants && tenants->kind == TENANCY_YAML_MAP && i < tenants->count; i++)
        if (strcasecmp(tenants->pairs[i].key.text, name) == 0)
            return &tenants->pairs[i].value;
    return NULL;
}

static json_t *of_tenant(const struct tenancy_yaml *root, const char *name)
{
    static const char *const keys[] = {"title",  "parent",    "department", "suspended", "retired",
                                       "quota",  "guarantee", "prices",     "members",   "roles",
                                       "limits", "projects",  "volumes",    NULL};
    json_t *values = pick(find_tenant(root, name), 2, keys);

    for (const char *const *key = keys + 5; *key; key++)
        as_map(values, *key);
    json_t *members = object_in(values, "members"), *roles = object_in(values, "roles");
    EACH_PAIR (member, entry, members) {
        json_t *whole =
            json_is_object(entry) ? entry : put(members, member, pack("{sO}", "role", entry));
        if (!text_at(whole, "role"))
            put(whole, "role", json_string("member"));
    }
    object_in(roles, "member");
    object_in(roles, "admin");
    EACH_PAIR (role, limits, roles) {
        as_map(roles, role);
    }
    return values;
}

/* The name, quota and limits of each, the nearest first. */
static void add_departments(json_t *list, const struct tenancy_yaml *root, const char *name)
{
    static const char *const keys[] = {"quota", "limits", "prices", NULL};
    const struct tenancy_yaml *parent = tenancy_yaml_find(find_tenant(root, name), "parent");
    const struct tenancy_yaml *department = parent ? find_tenant(root, parent->text) : NULL;

    if (!department)
        return;
    put(append(list, pick(department, 2, keys)), "name", render_text(lower_case(parent->text)));
    add_departments(list, root, parent->text);
}

json_t *values_read(const struct tenancy_sources *sources, const char *tenant)
{
    struct tenancy_stages stages;
    json_t *values = NULL;

    must(tenancy_overlay_stages(sources, scratch, &stages) ? &stages : NULL);
    if (tenant) {
        values = pick(&stages.written, 2, (const char *const[]){"defaults", NULL});
        json_object_update_new(values,
                               pick(&stages.in_force, 2, (const char *const[]){"prices", NULL}));
        as_map(values, "prices");
        as_map(values, "defaults");
        put(values, "values", of_tenant(&stages.in_force, tenant));
        put(values, "platform", of_tenant(&stages.platform, tenant));
        put(values, "written", of_tenant(&stages.written, tenant));
        add_departments(array_in(values, "departments"), &stages.in_force, tenant);
    } else {
        values = pack("{so so}", "values", of_platform(&stages.in_force), "written",
                      of_platform(&stages.written));
    }
    return values;
}

const struct tenancy_yaml *tree_in_force(const struct tenancy_sources *sources)
{
    struct tenancy_stages *stages = NEW(struct tenancy_stages);

    return must(tenancy_overlay_stages(sources, scratch, stages) ? &stages->in_force : NULL);
}

json_t *value_at(const struct tenancy_yaml *root, const char *const *path, size_t length)
{
    size_t at = length > 1 && same_text(path[0], "tenants") ? 2 : 1;
    const struct tenancy_yaml *node =
        at == 2 ? find_tenant(root, path[1]) : tenancy_yaml_find(root, path[0]);
    json_t *value = node ? scratch_json(yaml_tree_as_json(node)) : NULL;

    respell(value, at, path[at - 1]);
    for (; value && at < length; at++) {
        json_t *map = NEW_OBJECT;
        add_entries(map, value);
        value = json_object_get(map, path[at]);
    }
    if (value && length == 4 && same_text(path[2], "members") && !json_is_object(value))
        return scratch_json(pack("{ss}", "role", text_or(json_string_value(value), "member")));
    return value;
}

static const char *entry_name(const struct tenancy_member *member)
{
    return textf("%s%s", member->is_group ? "@" : "", member->name);
}

/* `stage` is "values" or "platform". */
static json_t *block_of(const json_t *values, const char *stage,
                        const struct tenancy_layers *layers, enum tenancy_level level)
{
    json_t *found = json_object_get(values, level == TENANCY_OF_DEFAULTS ? "defaults" : stage);

    if (level >= TENANCY_OF_DEPARTMENT)
        found =
            json_array_get(json_object_get(values, "departments"), level - TENANCY_OF_DEPARTMENT);
    if (level == TENANCY_OF_ROLE)
        return json_object_get(json_object_get(found, "roles"), layers->role->name);
    if (level == TENANCY_OF_MEMBER)
        found = json_object_get(json_object_get(found, "members"), entry_name(layers->member));
    return level == TENANCY_OF_DEFAULTS ? found : json_object_get(found, "limits");
}

/* The layers say which block speaks, and the block how it is spelt. `top` may be NULL. */
static json_t *spell(const json_t *values, const struct tenancy_layers *layers, const json_t *top)
{
    json_t *limits = json_object();

    for (enum tenancy_limit id = 0; id < TENANCY_LIMITS; id++) {
        const char *key = tenancy_limit_keys[id].name;
        json_t *given = json_object_get(top, key);
        struct tenancy_cursor at = {0};

        if (!limit_has_amounts(id)) {
            if (!given && tenancy_layers_find(layers, id, &at.level))
                given = json_object_get(block_of(values, "values", layers, at.level), key);
            if (given)
                put(limits, key, json_incref(given));
            continue;
        }
        for (const struct tenancy_amount *amount;
             (amount = tenancy_layers_next(layers, id, &at));) {
            struct tenancy_words name = tenancy_say_resource(&amount->resource);
            json_t *amounts = json_object_get(block_of(values, "values", layers, at.level), key);
            json_object_set(object_in(limits, key), name.text, json_object_get(amounts, name.text));
        }
        if (json_object_size(given))
            json_object_update(object_in(limits, key), given);
    }
    return limits;
}

static json_t *resolve(const json_t *values, const struct tenancy_policy *policy,
                       const struct tenancy_tenant *tenant, const struct tenancy_role *role,
                       const struct tenancy_member *member)
{
    enum tenancy_level own = member ? TENANCY_OF_MEMBER
                             : role ? TENANCY_OF_ROLE
                                    : TENANCY_OF_TENANT;
    const struct tenancy_tenant bare = {.department = tenant->department};
    struct tenancy_layers all, beneath;

    tenancy_layers_of_user(&all, policy, tenant, role, member);
    tenancy_layers_of_user(&beneath, policy, role ? tenant : &bare, member ? role : NULL, NULL);
    return pack("{so so so}", "inherited", spell(values, &beneath, NULL), "platform",
                spell(values, &beneath, block_of(values, "platform", &all, own)), "in_force",
                spell(values, &all, NULL));
}

json_t *values_resolve(const json_t *values, const struct tenancy_policy *policy,
                       const struct tenancy_tenant *tenant)
{
    json_t *roles = json_object(), *members = json_object();

    EACH (role, &tenant->roles)
        put(roles, role->name, resolve(values, policy, tenant, role, NULL));
    for (size_t i = 0; i < tenant->member_count; i++) {
        const struct tenancy_member *member = &tenant->members[i];
        if (member->limits.first)
            put(members, entry_name(member), resolve(values, policy, tenant, member->role, member));
    }
    return pack("{so so so}", "tenant", resolve(values, policy, tenant, NULL, NULL), "roles", roles,
                "members", members);
}

struct tenancy_digest values_digest(const json_t *values)
{
    const char *text = json_text(values, JSON_COMPACT);
    struct tenancy_source source = {"values", text, strlen(text)};

    return tenancy_sources_digest(&(struct tenancy_sources){.items = &source, .count = 1});
}
