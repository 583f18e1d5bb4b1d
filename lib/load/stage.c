#include "load/stage.h"

#include <string.h>

size_t items_of(const struct tenancy_yaml *node, const struct tenancy_yaml **items)
{
    bool is_list = node && node->kind == TENANCY_YAML_LIST;

    *items = is_list ? node->items : node;
    return is_list ? node->count : node && node->kind != TENANCY_YAML_NOTHING;
}

const struct tenancy_yaml *entry_in(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                                    size_t depth, const char *parent, const char *key)
{
    const struct tenancy_yaml *maps = NULL;
    size_t count = items_of(node, &maps);

    for (const struct tenancy_yaml *map = maps; count; map++, count--)
        for (size_t i = 0; map->kind == TENANCY_YAML_MAP && i < map->count; i++)
            if (!strcmp(tenancy_change_key(reader->scratch, depth, parent, map->pairs[i].key.text),
                        key))
                return &map->pairs[i].value;
    return NULL;
}

const struct tenancy_yaml *tenant_in(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                                     const char *name)
{
    return entry_in(reader, tenancy_yaml_find(tree, "tenants"), 1, "tenants",
                    tenancy_change_key(reader->scratch, 1, "tenants", name));
}

const struct tenancy_yaml *department_of(struct tenancy_reader *reader,
                                         const struct tenancy_yaml *tree,
                                         const struct tenancy_yaml *tenant)
{
    const struct tenancy_yaml *parent = tenancy_yaml_find(tenant, "parent");

    return parent && parent->kind == TENANCY_YAML_TEXT ? tenant_in(reader, tree, parent->text)
                                                       : NULL;
}

size_t change_depth(struct tenancy_reader *reader, const struct tenancy_yaml *tree,
                    const struct change *change)
{
    size_t depth = 0;

    EACH_TENANT_UP (tenant, reader, tree, change)
        depth = steps;
    return depth;
}

const struct tenancy_yaml *value_in(struct tenancy_reader *reader, const struct tenancy_yaml *block,
                                    const char *key, const char *resource)
{
    const struct tenancy_yaml *value = tenancy_yaml_find(block, key);

    return resource ? entry_in(reader, value, 4, key, resource) : value;
}
