/* Between YAML and JSON values. */
#ifndef STENANT_UTIL_YAML_TEXT_H
#define STENANT_UTIL_YAML_TEXT_H

#include "load/yaml/tree.h"
#include "util/util.h"

/* Every scalar becomes a string, or null. NULL comes with failure(). */
json_t *yaml_text_read(const struct tenancy_source *source);
/* Likewise, of what has been parsed. */
json_t *yaml_tree_as_json(const struct tenancy_yaml *node);

/* Maps and lists are laid out in lines down to `levels` deep, and in brackets below that. NULL
 * comes with failure(). */
const char *yaml_text(const json_t *value, const char *heading, int levels);

#endif
