#include "base/map.h"
#include "base/amount.h"

#include <string.h>

/* FNV-1a, with the low bits spread to the high ones that pick the slot. */
static uint64_t hash_name(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3U;
    return (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15U;
}

static uint8_t *tags_of(const struct tenancy_map *map)
{
    return (uint8_t *)(map->slots + map->capacity);
}

static uint8_t tag_of(uint64_t hash)
{
    return (uint8_t)(hash >> 24) | 1;
}

static size_t home_of(const struct tenancy_map *map, uint64_t hash)
{
    return (hash >> 32) * map->capacity >> 32;
}

/* The slot of that name, or the free one where it belongs. */
static size_t probe(const struct tenancy_map *map, const char *name, uint64_t hash)
{
    const uint8_t *tags = tags_of(map);
    size_t at = home_of(map, hash);

    __builtin_prefetch(&map->slots[at]);
    while (tags[at] && (tags[at] != tag_of(hash) || strcmp(map->slots[at].name, name) != 0))
        at = at + 1 < map->capacity ? at + 1 : 0;
    return at;
}

static struct tenancy_map_slot *claim(struct tenancy_map *map, const char *name)
{
    uint64_t hash = hash_name(name);
    size_t at = probe(map, name, hash);

    if (!tags_of(map)[at]) {
        tags_of(map)[at] = tag_of(hash);
        map->slots[at].name = name;
        map->count++;
    }
    return &map->slots[at];
}

bool tenancy_map_reserve(struct tenancy_map *map, struct tenancy_arena *arena, size_t count)
{
    if (count <= map->capacity / 5 * 4)
        return true;
    struct tenancy_map grown = {.capacity = amount_max((count / 4 + 2) * 5, 2 * map->capacity)};

    grown.slots = tenancy_arena_alloc(arena, grown.capacity, sizeof(*grown.slots) + 1);
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].name)
            claim(&grown, map->slots[i].name)->value = map->slots[i].value;
    *map = grown;
    return true;
}

void **tenancy_map_insert(struct tenancy_map *map, struct tenancy_arena *arena, const char *name)
{
    return tenancy_map_reserve(map, arena, map->count + 1) ? &claim(map, name)->value : NULL;
}

void *tenancy_map_find(const struct tenancy_map *map, const char *name)
{
    return map->count ? map->slots[probe(map, name, hash_name(name))].value : NULL;
}

void map_prefetch(const struct tenancy_map *map, const char *name)
{
    size_t at = home_of(map, hash_name(name));

    if (map->capacity) {
        __builtin_prefetch(&map->slots[at]);
        __builtin_prefetch(&tags_of(map)[at]);
    }
}
