/* A tenant's `roles`, and its `partitions` with theirs. */
#include "load/keys/sections.h"

static const char *const builtin_roles[] = {"member", "admin"};

/* Lists of names can give one twice, which a map cannot. */
static bool claim_name(struct tenancy_reader *reader, struct tenancy_map *names, const char *name,
                       const struct tenancy_place *place, void *value)
{
    return !tenancy_map_claim(names, reader->scratch, name, value) ||
           tenancy_fault(reader, place, "'%s' is listed twice", name);
}

static TENANCY_READS(read_roles)
{
    struct tenancy_tenant *tenant = field;
    struct tenancy_roles *roles = &tenant->roles;
    struct tenancy_map *names = &reader->mentions->roles;
    const struct tenancy_yaml_pair *pairs = NULL;
    size_t count = expect_entries(reader, node, &pairs);
    bool good = true;

    roles->place = node->place;
    roles->items =
        tenancy_arena_alloc(reader->arena, count + COUNT_OF(builtin_roles), sizeof(*roles->items));
    if (!roles->items)
        return false;
    for (size_t i = 0; i < count; i++) {
        struct tenancy_role *role = &roles->items[roles->count];

        *role = (struct tenancy_role){.place = pairs[i].key.place};
        role->name = tenancy_expect_name(reader, &pairs[i].key, TENANCY_PLAIN_NAME, "role");
        reader->key = pairs[i].key.text;
        good &= tenancy_read(reader, &pairs[i].value, type->item, &role->limits);
        if (role->name && claim_name(reader, names, role->name, &role->place, role))
            roles->count++;
    }
    for (size_t i = 0; i < COUNT_OF(builtin_roles); i++) {
        struct tenancy_role *role = &roles->items[roles->count];

        *role = (struct tenancy_role){.name = builtin_roles[i], .place = tenant->account.place};
        if (!tenancy_map_claim(names, reader->scratch, role->name, role))
            roles->count++;
    }
    tenant->guest = tenancy_map_find(names, "guest");
    return good;
}

const struct tenancy_type roles_type = {TENANCY_ENTRIES, .read = read_roles, .item = &limits_type};

void declare_builtin_roles(struct tenancy_reader *reader, struct tenancy_tenant *tenant)
{
    struct tenancy_yaml nothing = {.place = tenant->account.place, .text = ""};

    read_roles(reader, &nothing, &roles_type, tenant);
}

const struct tenancy_role *tenancy_expect_role(struct tenancy_reader *reader,
                                               const struct tenancy_yaml *node)
{
    const char *name = tenancy_expect_text(reader, node);
    const struct tenancy_roles *roles = &reader->tenant->roles;
    struct tenancy_mentions *mentions = reader->mentions;

    if (!name)
        return NULL;
    /* The tree shares the text of a run of equal values. */
    if (name != mentions->last_role_text)
        mentions->last_role = tenancy_map_find(&mentions->roles, name);
    mentions->last_role_text = name;
    if (!mentions->last_role) {
        struct tenancy_words hint =
            tenancy_suggest(reader, name, roles->items, roles->count, sizeof(*roles->items));
        tenancy_fault(reader, &node->place, "unknown role '%s'%s", tenancy_say_text(name).text,
                      hint.text[0] ? hint.text : "; define it under the tenant's 'roles'");
    }
    return mentions->last_role;
}

static TENANCY_READS(read_partition_limits)
{
    static const char *const keys[] = {"per_user", "default_qos"};
    bool good = tenancy_read(reader, node, type->item, field);

    EACH_OF (key, keys, COUNT_OF(keys))
        if (tenancy_yaml_find(node, *key))
            good = tenancy_fault(
                reader, &tenancy_yaml_find(node, *key)->place,
                "%s cannot be set for a partition; set it for the tenant or a role", *key);
    return good;
}

static const struct tenancy_type partition_limits_type = {
    TENANCY_EITHER, .read = read_partition_limits, .item = &limits_type};

/* With nothing after it, a key could mean all or none. */
static size_t expect_choice_of(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                               const struct tenancy_yaml_pair **pairs)
{
    if (node->kind == TENANCY_YAML_NOTHING)
        tenancy_fault(reader, &node->place,
                      "%s has no value; leave the key out to allow all, or write {} for none",
                      reader->key);
    return expect_entries(reader, node, pairs);
}

static TENANCY_READS(read_partition_roles)
{
    struct tenancy_roles *roles = field;
    struct tenancy_map names = {0};
    const struct tenancy_yaml_pair *pairs = NULL;
    size_t count = expect_choice_of(reader, node, &pairs);
    bool good = true;

    roles->place = node->place;
    roles->items = tenancy_arena_alloc(reader->arena, count, sizeof(*roles->items));
    for (size_t i = 0; roles->items && i < count; i++) {
        const struct tenancy_role *defined = tenancy_expect_role(reader, &pairs[i].key);
        struct tenancy_role *role = &roles->items[roles->count];

        *role = (struct tenancy_role){.name = defined ? defined->name : NULL,
                                      .place = pairs[i].key.place};
        reader->key = pairs[i].key.text;
        good &= tenancy_read(reader, &pairs[i].value, type->item, &role->limits);
        if (defined && claim_name(reader, &names, role->name, &role->place, role))
            roles->count++;
    }
    return good && roles->count == count;
}

static const struct tenancy_type partition_roles_type = {
    TENANCY_ENTRIES, .read = read_partition_roles, .item = &partition_limits_type};

static const struct tenancy_key partition_keys[] = {
    {"limits", &partition_limits_type, FIELD(struct tenancy_access, limits),
     "A further ceiling for jobs in this partition."},
    {"roles", &partition_roles_type, FIELD(struct tenancy_access, roles),
     "The roles that may use it, each with limits laid over the partition's; all if left out."},
    {0},
};
static const struct tenancy_type partition_type = {TENANCY_RECORD, .keys = partition_keys,
                                                   .name = "partition"};

static TENANCY_READS(read_partitions)
{
    struct tenancy_tenant *tenant = field;
    struct tenancy_map names = {0};
    const struct tenancy_yaml_pair *pairs = NULL;
    size_t count = expect_choice_of(reader, node, &pairs);
    bool good = true;

    tenant->partitions_place = node->place;
    tenant->partitions = tenancy_arena_alloc(reader->arena, count, sizeof(*tenant->partitions));
    for (size_t i = 0; tenant->partitions && i < count; i++) {
        struct tenancy_access *access = &tenant->partitions[tenant->partition_count];

        *access = (struct tenancy_access){.place = pairs[i].key.place};
        access->partition =
            tenancy_expect_name(reader, &pairs[i].key, TENANCY_PLAIN_NAME, "partition");
        reader->key = pairs[i].key.text;
        good &= tenancy_read(reader, &pairs[i].value, type->item, access);
        if (access->partition &&
            claim_name(reader, &names, access->partition, &access->place, access))
            tenant->partition_count++;
    }
    return good && tenant->partition_count == count;
}

const struct tenancy_type access_type = {TENANCY_ENTRIES, .read = read_partitions,
                                         .item = &partition_type};
