#include "load/lay.h"

#include <inttypes.h>
#include <string.h>

/* One top-level key, and its values in all files. */
struct section {
    struct tenancy_yaml_pair *pair;
    size_t size; /* of all its maps or lists together */
    void *children;
    struct tenancy_map names;
};

static void report_twice(struct tenancy_reader *reader, const struct tenancy_yaml *key,
                         const struct tenancy_yaml *first)
{
    tenancy_fault(reader, &key->place, "duplicate key '%s'; first given at %s:%" PRIu32,
                  tenancy_say_text(key->text).text, first->place.file, first->place.line);
}

static void add_pairs(struct tenancy_reader *reader, struct section *section,
                      const struct tenancy_yaml *map)
{
    struct tenancy_yaml_pair *pairs = section->children;

    for (size_t i = 0; i < map->count; i++) {
        const struct tenancy_yaml *key = &map->pairs[i].key;
        const struct tenancy_yaml *first =
            tenancy_map_claim(&section->names, reader->scratch, key->text, (void *)key);
        if (first)
            report_twice(reader, key, first);
        else
            pairs[section->pair->value.count++] = map->pairs[i];
    }
}

static bool is_joined(const struct tenancy_yaml_pair *pair)
{
    return pair->value.kind == TENANCY_YAML_MAP ||
           (pair->value.kind == TENANCY_YAML_LIST && strcmp(pair->key.text, "rules") == 0);
}

static bool same_scalar(const struct tenancy_yaml *a, const struct tenancy_yaml *b)
{
    return a->kind == TENANCY_YAML_TEXT && b->kind == a->kind && strcmp(a->text, b->text) == 0;
}

static void add_value(struct tenancy_reader *reader, struct section *section,
                      const struct tenancy_yaml_pair *pair)
{
    struct tenancy_yaml *joined = &section->pair->value;
    const struct tenancy_yaml *value = &pair->value;

    if (joined->kind == TENANCY_YAML_NOTHING && (is_joined(pair) || !section->pair->key.text)) {
        *section->pair = *pair;
        if (!is_joined(pair))
            return;
        section->children = tenancy_arena_alloc(reader->scratch, section->size, sizeof(*pair));
        joined->items = section->children;
        joined->count = 0;
    }
    if (section->children && value->kind == joined->kind && value->kind == TENANCY_YAML_MAP) {
        add_pairs(reader, section, value);
    } else if (section->children && value->kind == joined->kind) {
        memcpy((struct tenancy_yaml *)section->children + joined->count, value->items,
               value->count * sizeof(*value));
        joined->count += value->count;
    } else if (value->kind == TENANCY_YAML_NOTHING &&
               (section->children || joined->kind == value->kind)) {
        return;
    } else if (strcmp(pair->key.text, "version") != 0 || !same_scalar(value, joined)) {
        report_twice(reader, &pair->key, &section->pair->key);
    }
}

/* Keys that begin with x- are each file's own place for anchors. */
static bool is_private(const struct tenancy_yaml_pair *pair)
{
    return strncmp(pair->key.text, "x-", 2) == 0;
}

struct tenancy_yaml join_files(struct tenancy_reader *reader, const struct tenancy_yaml *roots,
                               size_t count)
{
    struct tenancy_yaml all = {.place = roots[0].place, .kind = TENANCY_YAML_MAP};
    struct tenancy_map by_key = {0};
    size_t most = 0;

    if (count == 1)
        return roots[0];
    EACH_OF (root, roots, count)
        most += root->count;
    struct tenancy_yaml_pair *pairs = tenancy_arena_alloc(reader->scratch, most, sizeof(*pairs));
    struct section *sections = tenancy_arena_alloc(reader->scratch, most, sizeof(*sections));
    if (!pairs || !sections || !tenancy_map_reserve(&by_key, reader->scratch, most))
        return all;
    all.pairs = pairs;

    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < roots[i].count; j++) {
            const struct tenancy_yaml_pair *pair = &roots[i].pairs[j];
            void **slot = is_private(pair)
                              ? NULL
                              : tenancy_map_insert(&by_key, reader->scratch, pair->key.text);

            if (slot && !*slot) {
                sections[all.count].pair = &pairs[all.count];
                *slot = &sections[all.count++];
            }
            if (slot && is_joined(pair))
                ((struct section *)*slot)->size += pair->value.count;
        }
    for (size_t i = 0; i < count && !reader->scratch->failed; i++)
        for (size_t j = 0; j < roots[i].count; j++) {
            struct section *section = tenancy_map_find(&by_key, roots[i].pairs[j].key.text);
            if (section)
                add_value(reader, section, &roots[i].pairs[j]);
        }
    return all;
}
