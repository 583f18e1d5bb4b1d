/* What to say when libyaml cannot read a file. */
#ifndef TENANCY_LOAD_YAML_SYNTAX_H
#define TENANCY_LOAD_YAML_SYNTAX_H

#include "load/yaml/tree.h"

#include <yaml.h>

/* Turns the parser's error into a fault. */
void syntax_report(const yaml_parser_t *parser, const struct tenancy_source *source,
                   struct tenancy_notes *notes);

struct tenancy_place syntax_place(const struct tenancy_source *source, const yaml_mark_t *mark);

#endif
