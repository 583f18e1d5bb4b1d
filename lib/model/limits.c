#include "model/limits.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void add_layer(struct tenancy_layers *layers, const struct tenancy_limits *limits,
                      enum tenancy_level level)
{
    if (limits)
        layers->items[layers->count++] = (struct tenancy_layer){limits, level};
}

void tenancy_layers_of_user(struct tenancy_layers *layers, const struct tenancy_policy *policy,
                            const struct tenancy_tenant *tenant, const struct tenancy_role *role,
                            const struct tenancy_member *member)
{
    *layers = (struct tenancy_layers){.tenant = tenant, .member = member, .role = role};
    add_layer(layers, member ? member->limits : NULL, TENANCY_OF_MEMBER);
    add_layer(layers, role ? &role->limits : NULL, TENANCY_OF_ROLE);
    add_layer(layers, tenant ? &tenant->limits : NULL, TENANCY_OF_TENANT);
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

static const void *field_of(const struct tenancy_layer *layer, size_t key)
{
    return (const char *)layer->limits + key;
}

/* The first layer's field whose place, `place_offset` into it, is set. */
static const void *first_set(const struct tenancy_layers *layers, size_t key, size_t place_offset,
                             enum tenancy_level *level)
{
    for (size_t i = 0; i < layers->count; i++) {
        const struct tenancy_place *place = field_of(&layers->items[i], key + place_offset);
        if (!place->line)
            continue;
        if (level)
            *level = layers->items[i].level;
        return field_of(&layers->items[i], key);
    }
    return NULL;
}

const struct tenancy_number *tenancy_layers_number(const struct tenancy_layers *layers, size_t key,
                                                   enum tenancy_level *level)
{
    return first_set(layers, key, offsetof(struct tenancy_number, place), level);
}

const struct tenancy_names *tenancy_layers_names(const struct tenancy_layers *layers, size_t key,
                                                 enum tenancy_level *level)
{
    return first_set(layers, key, offsetof(struct tenancy_names, place), level);
}

const struct tenancy_amount *tenancy_layers_next(const struct tenancy_layers *layers, size_t key,
                                                 struct tenancy_cursor *cursor)
{
    for (; cursor->layer < layers->count; cursor->layer++, cursor->item = 0) {
        const struct tenancy_amounts *amounts = field_of(&layers->items[cursor->layer], key);
        while (cursor->item < amounts->count) {
            const struct tenancy_amount *amount = &amounts->items[cursor->item++];
            size_t above = 0;
            while (above < cursor->layer &&
                   !tenancy_amounts_find(field_of(&layers->items[above], key), &amount->resource))
                above++;
            if (above == cursor->layer) {
                cursor->level = layers->items[cursor->layer].level;
                return amount;
            }
        }
    }
    return NULL;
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
    case TENANCY_OF_TENANT:
        snprintf(words.text, size, "tenant %s", layers->tenant->account.name);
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
    }
    return words;
}

static bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool tenancy_resource_equal(const struct tenancy_resource *a, const struct tenancy_resource *b)
{
    return a->kind == b->kind && same_text(a->gres, b->gres) && same_text(a->type, b->type);
}

const struct tenancy_amount *tenancy_amounts_find(const struct tenancy_amounts *amounts,
                                                  const struct tenancy_resource *resource)
{
    for (size_t i = 0; i < amounts->count; i++)
        if (tenancy_resource_equal(&amounts->items[i].resource, resource))
            return &amounts->items[i];
    return NULL;
}

bool tenancy_names_have(const struct tenancy_names *names, const char *name)
{
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return false;
}

static const struct {
    const char *key;
    const char *noun;
} resource_words[] = {
    [TENANCY_CPUS] = {"cpus", "CPU"},
    [TENANCY_MEMORY_MIB] = {"memory", "memory"},
    [TENANCY_NODES] = {"nodes", "node"},
    [TENANCY_GRES] = {"gpus", "GPU"},
    [TENANCY_RUNNING_JOBS] = {"running_jobs", "running job"},
    [TENANCY_QUEUED_JOBS] = {"queued_jobs", "queued job"},
    [TENANCY_MEMBERS] = {"members", "member"},
};

static bool is_other_gres(const struct tenancy_resource *resource)
{
    return resource->kind == TENANCY_GRES && strcmp(resource->gres, "gpu") != 0;
}

struct tenancy_words tenancy_say_resource(const struct tenancy_resource *resource)
{
    struct tenancy_words words;
    bool other = is_other_gres(resource);

    snprintf(words.text, sizeof(words.text), "%s%s%s%s",
             other ? "gres/" : resource_words[resource->kind].key, other ? resource->gres : "",
             resource->type ? ":" : "", resource->type ? resource->type : "");
    return words;
}

struct tenancy_words tenancy_say_amount(const struct tenancy_resource *resource, uint64_t value)
{
    struct tenancy_words words;
    char number[24] = "unlimited";
    const size_t size = sizeof(words.text);

    if (value != TENANCY_UNLIMITED)
        snprintf(number, sizeof(number), "%" PRIu64, value);
    if (resource->kind == TENANCY_MEMORY_MIB)
        snprintf(words.text, size, "%.24s%s memory", tenancy_say_mib(value).text,
                 value == TENANCY_UNLIMITED ? "" : " of");
    else if (is_other_gres(resource))
        snprintf(words.text, size, "%s %.100s", number, tenancy_say_resource(resource).text);
    else
        snprintf(words.text, size, "%s %s%s%s%s", number, resource->type ? resource->type : "",
                 resource->type ? " " : "", resource_words[resource->kind].noun,
                 value == 1 ? "" : "s");
    return words;
}

struct tenancy_words tenancy_say_tres(const struct tenancy_resource *resource)
{
    static const char *const plain[] = {
        [TENANCY_CPUS] = "cpu", [TENANCY_MEMORY_MIB] = "mem", [TENANCY_NODES] = "node"};
    struct tenancy_words words = {""};

    if (resource->kind == TENANCY_GRES)
        snprintf(words.text, sizeof(words.text), "gres/%s%s%s", resource->gres,
                 resource->type ? ":" : "", resource->type ? resource->type : "");
    else if (resource->kind < COUNT_OF(plain))
        snprintf(words.text, sizeof(words.text), "%s", plain[resource->kind]);
    return words;
}
