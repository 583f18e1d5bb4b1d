/* What libyaml leaves to its caller: keys given twice, and merge keys. */
#ifndef TENANCY_LOAD_YAML_KEYS_H
#define TENANCY_LOAD_YAML_KEYS_H

#include "load/yaml/tree.h"

/* The text of every unquoted <<, known by its address. */
extern const char merge_key[];

/* Reports and drops each pair whose key is not text or came before. Returns how many are left. */
size_t keys_drop_faulty(struct tenancy_yaml_pair *pairs, size_t count, struct tenancy_notes *notes);

/* Replaces the merge keys in a tree with the pairs that they stand for. */
void keys_merge(struct tenancy_yaml *node, struct tenancy_arena *arena,
                struct tenancy_notes *notes);

#endif
