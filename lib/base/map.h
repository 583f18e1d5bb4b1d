/* A hash table from names to pointers, in an arena. (GLib's and uthash's end the process when
 * memory runs out.) */
#ifndef TENANCY_BASE_MAP_H
#define TENANCY_BASE_MAP_H

#include "base/arena.h"

#include <stdint.h>

struct tenancy_map_slot {
    const char *name; /* NULL: free */
    void *value;
};

/* A zeroed map is empty. Many threads may read one that no longer changes. */
struct tenancy_map {
    struct tenancy_map_slot *slots; /* after them, for each a byte of its hash; 0: it is free */
    size_t capacity;
    size_t count;
};

/* Makes room for `count` names at once: a table that grows leaves its old slots in the arena. */
bool tenancy_map_reserve(struct tenancy_map *map, struct tenancy_arena *arena, size_t count);

/* Where the value of `name` stands until the next insertion; it is NULL for a new name. The name
 * is not copied. Returns NULL when memory runs out. */
void **tenancy_map_insert(struct tenancy_map *map, struct tenancy_arena *arena, const char *name);

void *tenancy_map_find(const struct tenancy_map *map, const char *name);

/* Returns the value; NULL when memory runs out, or has run out for the name or the value. */
static inline void *tenancy_map_put(struct tenancy_map *map, struct tenancy_arena *arena,
                                    const char *name, void *value)
{
    void **slot = name && value ? tenancy_map_insert(map, arena, name) : NULL;

    return slot ? (*slot = value) : NULL;
}

/* The value that the name has already. Else NULL, and it gets this one if memory lasts. */
static inline void *tenancy_map_claim(struct tenancy_map *map, struct tenancy_arena *arena,
                                      const char *name, void *value)
{
    void **slot = name ? tenancy_map_insert(map, arena, name) : NULL;
    void *earlier = slot ? *slot : NULL;

    if (slot && !earlier)
        *slot = value;
    return earlier;
}

/* Before a run of insertions into a large table, so that their cache misses overlap. */
void map_prefetch(const struct tenancy_map *map, const char *name);

#endif
