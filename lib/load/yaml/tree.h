/* A YAML document as a tree, with aliases and merge keys resolved and no key twice in a map. */
#ifndef TENANCY_LOAD_YAML_TREE_H
#define TENANCY_LOAD_YAML_TREE_H

#include "base/notes.h"

#include <yaml.h>

enum {
    TENANCY_MAX_DEPTH = 32,
    TENANCY_MAX_POLICY_BYTES = 64 * 1024 * 1024, /* all files together, and with aliases expanded */
};

struct tenancy_source {
    const char *name; /* its path, as messages give it */
    const char *text; /* the file's bytes, in whatever encoding */
    size_t size;
};

/* The main file first. A zeroed set is empty. Names and bytes are all there is to store. */
struct tenancy_sources {
    struct tenancy_arena arena;
    struct tenancy_source *items;
    size_t count;
};

enum tenancy_yaml_kind {
    TENANCY_YAML_NOTHING, /* `key:` with no value, `~` or `null` */
    TENANCY_YAML_TEXT,    /* any scalar: what it means is up to the key */
    TENANCY_YAML_LIST,
    TENANCY_YAML_MAP,
};

struct tenancy_yaml {
    struct tenancy_place place;
    enum tenancy_yaml_kind kind;
    uint32_t count; /* of a list's items or a map's pairs; the length of a text */
    union {
        const char *text; /* of NOTHING too, as written */
        const struct tenancy_yaml *items;
        const struct tenancy_yaml_pair *pairs;
    };
};

struct tenancy_yaml_pair {
    struct tenancy_yaml key; /* always TEXT */
    struct tenancy_yaml value;
};

/* Builds the tree in `arena`; its places point to source->name. False if there is no tree, with a
 * fault in `notes`; some faults, such as a key given twice, leave a tree. `*budget` is how many
 * bytes the document may expand to, and is lowered by what it took. */
bool tenancy_yaml_parse(const struct tenancy_source *source, struct tenancy_arena *arena,
                        size_t *budget, struct tenancy_notes *notes, struct tenancy_yaml *root);

/* The value of a key; NULL if it has none or `map` is NULL or no map. Takes linear time. */
const struct tenancy_yaml *tenancy_yaml_find(const struct tenancy_yaml *map, const char *key);

/* keys.c: what libyaml leaves to its caller: keys given twice, and merge keys. */

/* The text of every unquoted <<, known by its address. */
extern const char merge_key[];

/* Reports and drops each pair whose key is not text or came before. Returns how many are left. */
size_t keys_drop_faulty(struct tenancy_yaml_pair *pairs, size_t count, struct tenancy_notes *notes);

/* Replaces the merge keys in a tree with the pairs that they stand for. */
void keys_merge(struct tenancy_yaml *node, struct tenancy_arena *arena,
                struct tenancy_notes *notes);

/* syntax.c: what to say when libyaml cannot read a file. */

/* Turns the parser's error into a fault. */
void syntax_report(const yaml_parser_t *parser, const struct tenancy_source *source,
                   struct tenancy_notes *notes);

struct tenancy_place syntax_place(const struct tenancy_source *source, const yaml_mark_t *mark);

#endif
