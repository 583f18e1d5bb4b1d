/* Which values a variable may take, and what a pattern becomes with them. */
#ifndef TENANCY_MODEL_VARIABLE_H
#define TENANCY_MODEL_VARIABLE_H

#include "model/volume.h"

#define NOT_CHOSEN SIZE_MAX

struct tenancy_builtin_help {
    const char *name;
    const char *description;
};

/* By enum tenancy_builtin. */
extern const struct tenancy_builtin_help tenancy_builtins[TENANCY_BUILTINS];

/* Text, and the first byte of it that a user chose freely: not from a list, and not by default. */
struct value {
    const char *text; /* NULL: none */
    size_t chosen_from;
};

struct values {
    struct value slots[TENANCY_BUILTINS + TENANCY_MAX_VARIABLES];
};

/* The text as it is to be used, or no text if the variable does not allow it. */
struct value variable_accept(struct tenancy_arena *arena, const struct tenancy_variable *variable,
                             const char *text);

/* "/tmp, or a path below /mnt". Never NULL. */
const char *tenancy_variable_allowed(struct tenancy_arena *arena,
                                     const struct tenancy_variable *variable);

const struct tenancy_variable *variable_find(const struct tenancy_template *template,
                                             const char *name);

/* Sets a template's own slots to the tenant's values and the defaults. */
void tenancy_values_preset(struct values *values, const struct tenancy_volume *volume);

/* The first slot that the pattern needs and that has no value, or -1. */
int tenancy_pattern_lacks(const struct tenancy_pattern *pattern, const struct values *values);

/* NULL when memory runs out. The pattern must lack nothing. `chosen_from` is NULL, or
 * points to NOT_CHOSEN. */
char *tenancy_pattern_expand(struct tenancy_arena *arena, const struct tenancy_pattern *pattern,
                             const struct values *values, size_t *chosen_from);

/* `list`, a comma and `item`; `list` may be NULL. A long list ends in "...". */
const char *comma_append(struct tenancy_arena *arena, const char *list, const char *item);

#endif
