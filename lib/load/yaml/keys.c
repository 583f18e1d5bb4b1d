#include "load/yaml/tree.h"

#include "base/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    FEW_KEYS = 8, /* not worth a table */
};

const char merge_key[] = "<<";

/* The keys of one map. */
struct key_set {
    struct tenancy_map map;
    struct tenancy_arena arena;
    uint64_t buffer[512];
};

static void key_set_init(struct key_set *set, size_t count)
{
    set->map = (struct tenancy_map){0};
    tenancy_arena_init(&set->arena, set->buffer, sizeof(set->buffer));
    if (count)
        tenancy_map_reserve(&set->map, &set->arena, count);
}

/* The earlier key of the same text, or NULL. */
static const struct tenancy_yaml *key_set_add(struct key_set *set, const struct tenancy_yaml *key)
{
    return tenancy_map_claim(&set->map, &set->arena, key->text, (void *)key);
}

static void key_set_clear(struct key_set *set, struct tenancy_notes *notes)
{
    notes->out_of_memory |= set->arena.failed;
    tenancy_arena_free(&set->arena);
}

static const struct tenancy_yaml *find_among(const struct tenancy_yaml_pair *pairs, size_t count,
                                             const struct tenancy_yaml *key)
{
    EACH_OF (pair, pairs, count)
        if (pair->key.count == key->count && strcmp(pair->key.text, key->text) == 0)
            return &pair->key;
    return NULL;
}

size_t keys_drop_faulty(struct tenancy_yaml_pair *pairs, size_t count, struct tenancy_notes *notes)
{
    struct key_set set;
    size_t kept = 0;

    bool few = count <= FEW_KEYS;
    key_set_init(&set, few ? 0 : count);
    for (size_t i = 0; i < count; i++) {
        struct tenancy_yaml *key = &pairs[kept].key;

        pairs[kept] = pairs[i];
        if (key->kind == TENANCY_YAML_LIST || key->kind == TENANCY_YAML_MAP) {
            tenancy_notes_fault(notes, &key->place, "a key must be text, not a list or a map");
            continue;
        }
        key->kind = TENANCY_YAML_TEXT;
        const struct tenancy_yaml *first =
            few ? find_among(pairs, kept, key) : key_set_add(&set, key);
        if (first)
            tenancy_notes_fault(notes, &key->place,
                                "duplicate key '%s'; first given in line %" PRIu32,
                                tenancy_say_text(key->text).text, first->place.line);
        else
            kept++;
    }
    key_set_clear(&set, notes);
    return kept;
}

/* The merged pairs take the place of the merge key. A map's own keys win, then earlier maps. */
static void splice(struct tenancy_yaml *map, size_t position, struct tenancy_arena *arena,
                   struct tenancy_notes *notes)
{
    const struct tenancy_yaml *value = &map->pairs[position].value;
    const struct tenancy_yaml *sources = value->kind == TENANCY_YAML_LIST ? value->items : value;
    size_t source_count = value->kind == TENANCY_YAML_LIST ? value->count : 1;
    size_t most = map->count;

    EACH_OF (source, sources, source_count)
        if (source->kind == TENANCY_YAML_MAP)
            most += source->count;
        else
            tenancy_notes_fault(notes, &source->place,
                                "<< takes a map, such as *name, or a list of maps");
    struct tenancy_yaml_pair *pairs = tenancy_arena_alloc(arena, most, sizeof(*pairs));
    if (!pairs)
        return;

    struct key_set set;
    size_t count = position;
    key_set_init(&set, most);
    EACH_OF (pair, map->pairs, map->count)
        key_set_add(&set, &pair->key);
    memcpy(pairs, map->pairs, position * sizeof(*pairs));
    for (size_t i = 0; i < source_count; i++)
        for (size_t j = 0; sources[i].kind == TENANCY_YAML_MAP && j < sources[i].count; j++)
            if (!key_set_add(&set, &sources[i].pairs[j].key))
                pairs[count++] = sources[i].pairs[j];
    for (size_t i = position + 1; i < map->count; i++)
        pairs[count++] = map->pairs[i];
    key_set_clear(&set, notes);
    map->pairs = pairs;
    map->count = (uint32_t)count;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than TENANCY_MAX_DEPTH */
void keys_merge(struct tenancy_yaml *node, struct tenancy_arena *arena, struct tenancy_notes *notes)
{
    for (size_t i = 0; node->kind == TENANCY_YAML_LIST && i < node->count; i++)
        keys_merge((struct tenancy_yaml *)&node->items[i], arena, notes);
    if (node->kind != TENANCY_YAML_MAP)
        return;

    size_t position = node->count;
    for (size_t i = 0; i < node->count; i++) {
        keys_merge((struct tenancy_yaml *)&node->pairs[i].value, arena, notes);
        if (node->pairs[i].key.text == merge_key)
            position = i;
    }
    if (position < node->count)
        splice(node, position, arena, notes);
}

const struct tenancy_yaml *tenancy_yaml_find(const struct tenancy_yaml *map, const char *key)
{
    for (size_t i = 0; map && map->kind == TENANCY_YAML_MAP && i < map->count; i++)
        if (strcmp(map->pairs[i].key.text, key) == 0)
            return &map->pairs[i].value;
    return NULL;
}
