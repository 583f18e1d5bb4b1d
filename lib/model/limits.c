#include "model/limits.h"

#include <stdio.h>
#include <string.h>

#define ROW(id, ...) {__VA_ARGS__},
const struct tenancy_limit_key tenancy_limit_keys[] = {LIMIT_KEYS(ROW)};

enum tenancy_limit tenancy_limit_named(const char *name)
{
    enum tenancy_limit id = 0;

    while (id < TENANCY_LIMITS && strcmp(tenancy_limit_keys[id].name, name) != 0)
        id++;
    return id;
}

uint64_t tenancy_limit_tighter(enum tenancy_limit id, uint64_t one, uint64_t other)
{
    enum tenancy_limit_form form = tenancy_limit_keys[id].form;

    return form == FORM_KINDS    ? one & other
           : form == FORM_SWITCH ? one | other
                                 : amount_min(one, other);
}

static void add_layer(struct tenancy_layers *layers, const struct tenancy_limits *limits,
                      enum tenancy_level level)
{
    if (limits && limits->first)
        layers->items[layers->count++] = (struct tenancy_layer){limits, level};
}

void tenancy_layers_of_user(struct tenancy_layers *layers, const struct tenancy_policy *policy,
                            const struct tenancy_tenant *tenant, const struct tenancy_role *role,
                            const struct tenancy_member *member)
{
    *layers = (struct tenancy_layers){.tenant = tenant, .member = member, .role = role};
    add_layer(layers, member ? &member->limits : NULL, TENANCY_OF_MEMBER);
    add_layer(layers, role ? &role->limits : NULL, TENANCY_OF_ROLE);
    add_layer(layers, tenant ? &tenant->limits : NULL, TENANCY_OF_TENANT);
    if (tenant && tenant->department)
        add_layer(layers, &tenant->department->handed_down, TENANCY_OF_DEPARTMENT);
    add_layer(layers, &policy->defaults, TENANCY_OF_DEFAULTS);
}

void tenancy_layers_add_qos(struct tenancy_layers *layers, const struct tenancy_qos *first,
                            const struct tenancy_qos *second)
{
    const struct tenancy_layers below = *layers;

    layers->count = 0;
    layers->qos[0] = first;
    layers->qos[1] = second;
    add_layer(layers, first ? &first->limits : NULL, TENANCY_OF_FIRST_QOS);
    add_layer(layers, second ? &second->limits : NULL, TENANCY_OF_SECOND_QOS);
    for (size_t i = 0; i < below.count; i++)
        add_layer(layers, below.items[i].limits, below.items[i].level);
}

static const struct tenancy_role *entry_for(const struct tenancy_roles *roles,
                                            const struct tenancy_role *role)
{
    for (size_t i = 0; role && i < roles->count; i++)
        if (strcmp(roles->items[i].name, role->name) == 0)
            return &roles->items[i];
    return NULL;
}

bool tenancy_layers_of_partition(struct tenancy_layers *layers, const struct tenancy_tenant *tenant,
                                 const struct tenancy_role *role, const char *partition)
{
    *layers = (struct tenancy_layers){.tenant = tenant, .role = role};
    if (!tenant || !tenant->partitions_place.line)
        return true;

    for (size_t i = 0; i < tenant->partition_count && !layers->access; i++)
        if (strcmp(tenant->partitions[i].partition, partition) == 0)
            layers->access = &tenant->partitions[i];
    if (!layers->access)
        return false;

    if (layers->access->roles.place.line) {
        const struct tenancy_role *entry = entry_for(&layers->access->roles, role);
        if (!entry)
            return false;
        add_layer(layers, &entry->limits, TENANCY_OF_PARTITION_ROLE);
    }
    add_layer(layers, &layers->access->limits, TENANCY_OF_PARTITION);
    return true;
}

const struct tenancy_setting *tenancy_limits_find(const struct tenancy_limits *limits,
                                                  enum tenancy_limit id)
{
    const struct tenancy_setting *setting = limits->first;

    while (setting && setting->id != id)
        setting = setting->next;
    return setting;
}

static const struct tenancy_setting *or_unset(const struct tenancy_setting *setting)
{
    static const struct tenancy_setting unset = {.names = {0}}; /* the largest */

    return setting ? setting : &unset;
}

const struct tenancy_amounts *tenancy_limits_amounts(const struct tenancy_limits *limits,
                                                     enum tenancy_limit id)
{
    return &or_unset(tenancy_limits_find(limits, id))->amounts;
}

const struct tenancy_names *tenancy_limits_names(const struct tenancy_limits *limits,
                                                 enum tenancy_limit id)
{
    return &or_unset(tenancy_limits_find(limits, id))->names;
}

struct tenancy_number tenancy_limits_number(const struct tenancy_limits *limits,
                                            enum tenancy_limit id)
{
    return or_unset(tenancy_limits_find(limits, id))->number;
}

/* All departments are one layer, so the one that has written a value is looked for. */
static enum tenancy_level level_of(const struct tenancy_layers *layers,
                                   const struct tenancy_layer *layer, enum tenancy_limit id,
                                   const struct tenancy_resource *resource)
{
    enum tenancy_level level = layer->level;

    EACH_LEVEL (department, level == TENANCY_OF_DEPARTMENT ? layers->tenant->department : NULL) {
        const struct tenancy_setting *setting = tenancy_limits_find(&department->limits, id);
        if (setting && (!resource || tenancy_amounts_find(&setting->amounts, resource)))
            break;
        level++;
    }
    return level;
}

const struct tenancy_setting *tenancy_layers_find(const struct tenancy_layers *layers,
                                                  enum tenancy_limit id, enum tenancy_level *level)
{
    EACH (layer, layers) {
        const struct tenancy_setting *setting = tenancy_limits_find(layer->limits, id);
        if (setting && level)
            *level = level_of(layers, layer, id, NULL);
        if (setting)
            return setting;
    }
    return NULL;
}

const struct tenancy_amount *tenancy_layers_next(const struct tenancy_layers *layers,
                                                 enum tenancy_limit id,
                                                 struct tenancy_cursor *cursor)
{
    for (; cursor->layer < layers->count; cursor->layer++, cursor->item = 0) {
        const struct tenancy_amounts *amounts =
            tenancy_limits_amounts(layers->items[cursor->layer].limits, id);
        while (cursor->item < amounts->count) {
            const struct tenancy_amount *amount = &amounts->items[cursor->item++];
            size_t above = 0;
            while (above < cursor->layer &&
                   !tenancy_amounts_find(tenancy_limits_amounts(layers->items[above].limits, id),
                                         &amount->resource))
                above++;
            if (above == cursor->layer) {
                cursor->level =
                    level_of(layers, &layers->items[cursor->layer], id, &amount->resource);
                return amount;
            }
        }
    }
    return NULL;
}

const struct tenancy_tenant *tenancy_level_tenant(const struct tenancy_layers *layers,
                                                  enum tenancy_level level)
{
    const struct tenancy_tenant *tenant =
        level == TENANCY_OF_TENANT || level >= TENANCY_OF_DEPARTMENT ? layers->tenant : NULL;

    for (; level >= TENANCY_OF_DEPARTMENT; level--)
        tenant = tenant->department;
    return tenant;
}

struct tenancy_words tenancy_say_level(const struct tenancy_layers *layers,
                                       enum tenancy_level level)
{
    struct tenancy_words words = {"this site"};
    const size_t size = sizeof(words.text);

    switch (level) {
    case TENANCY_OF_FIRST_QOS:
    case TENANCY_OF_SECOND_QOS:
        snprintf(words.text, size, "QOS %s", layers->qos[level - TENANCY_OF_FIRST_QOS]->name);
        break;
    case TENANCY_OF_MEMBER:
        snprintf(words.text, size, "the entry of %s%s in tenant %s",
                 layers->member->is_group ? "@" : "", layers->member->name,
                 layers->tenant->account.name);
        break;
    case TENANCY_OF_ROLE:
        snprintf(words.text, size, "role %s in tenant %s", layers->role->name,
                 layers->tenant->account.name);
        break;
    case TENANCY_OF_PARTITION_ROLE:
        snprintf(words.text, size, "role %s in partition %s", layers->role->name,
                 layers->access->partition);
        break;
    case TENANCY_OF_PARTITION:
        snprintf(words.text, size, "partition %s", layers->access->partition);
        break;
    case TENANCY_OF_DEFAULTS:
        break;
    default:
        snprintf(words.text, size, "tenant %s", tenancy_level_tenant(layers, level)->account.name);
    }
    return words;
}
