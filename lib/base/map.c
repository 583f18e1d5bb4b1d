#include "base/map.h"

#include <string.h>

/* FNV-1a, with the high bits folded into the low ones that pick the slot. */
static uint64_t hash_name(const char *name)
{
    uint64_t hash = 0xcbf29ce484222325U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3U;
    return hash ^ (hash >> 32);
}

static struct tenancy_map_slot *probe(const struct tenancy_map *map, const char *name,
                                      uint64_t hash)
{
    for (size_t i = hash;; i++) {
        struct tenancy_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->name || (slot->hash == hash && strcmp(slot->name, name) == 0))
            return slot;
    }
}

bool tenancy_map_reserve(struct tenancy_map *map, struct tenancy_arena *arena, size_t count)
{
    struct tenancy_map grown = {.capacity = map->capacity ? map->capacity : 8, .count = map->count};

    while (grown.capacity / 4 * 3 < count && grown.capacity <= SIZE_MAX / 2)
        grown.capacity *= 2;
    if (grown.capacity == map->capacity)
        return true;
    grown.slots = tenancy_arena_alloc(arena, grown.capacity, sizeof(*grown.slots));
    if (!grown.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].name)
            *probe(&grown, map->slots[i].name, map->slots[i].hash) = map->slots[i];
    *map = grown;
    return true;
}

void **tenancy_map_insert(struct tenancy_map *map, struct tenancy_arena *arena, const char *name)
{
    if (!tenancy_map_reserve(map, arena, map->count + 1))
        return NULL;
    uint64_t hash = hash_name(name);
    struct tenancy_map_slot *slot = probe(map, name, hash);
    if (!slot->name) {
        *slot = (struct tenancy_map_slot){.name = name, .hash = hash};
        map->count++;
    }
    return &slot->value;
}

void *tenancy_map_find(const struct tenancy_map *map, const char *name)
{
    return map->count ? probe(map, name, hash_name(name))->value : NULL;
}

void map_prefetch(const struct tenancy_map *map, const char *name)
{
    if (map->capacity)
        __builtin_prefetch(&map->slots[hash_name(name) & (map->capacity - 1)]);
}
