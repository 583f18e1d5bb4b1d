#include "model/variable.h"

#include "base/path.h"
#include "base/quantity.h"
#include "base/text.h"
#include "base/words.h"
#include "model/resources.h"

#include <limits.h>
#include <string.h>

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

enum {
    MAX_LIST_BYTES = 600,
};

#define ROW(name, description) {#name, description},
const struct tenancy_builtin_help tenancy_builtins[] = {BUILTIN_VARIABLES(ROW)};

static bool is_plain_name(const char *text)
{
    size_t length = strspn(text, PLAIN);
    return length > 0 && length <= NAME_MAX && !text[length] && strcmp(text, ".") != 0 &&
           strcmp(text, "..") != 0;
}

static const char *find_choice(const struct tenancy_variable *variable, const char *text)
{
    for (size_t i = 0; i < variable->choices.count; i++)
        if (strcmp(variable->choices.items[i], text) == 0)
            return variable->choices.items[i];
    return NULL;
}

static struct value accept_path(struct tenancy_arena *arena,
                                const struct tenancy_variable *variable, const char *text)
{
    char *path = tenancy_arena_strdup(arena, text);
    if (!path || !path_tidy(path))
        return (struct value){0};
    if (find_choice(variable, path))
        return (struct value){path, NOT_CHOSEN};
    for (size_t i = 0; i < variable->under.count; i++) {
        const char *root = variable->under.items[i];
        const char *rest = tenancy_path_within(path, root) ? path + strlen(root) : "";
        if (*rest && !rest[strspn(rest, PLAIN "/")])
            return (struct value){path, (size_t)(rest - path)};
    }
    return (struct value){0};
}

static struct value accept_size(struct tenancy_arena *arena,
                                const struct tenancy_variable *variable, const char *text)
{
    uint64_t mib = 0;
    /* To tmpfs, a size of zero means no limit. */
    if (tenancy_parse_mib(text, &mib) || mib == 0 || mib == TENANCY_UNLIMITED ||
        mib > variable->max_mib.value)
        return (struct value){0};
    if (!is_plain_name(text))
        text = tenancy_arena_strdup(arena, tenancy_say_mib(mib).text);
    return (struct value){text, 0};
}

struct value variable_accept(struct tenancy_arena *arena, const struct tenancy_variable *variable,
                             const char *text)
{
    const char *choice = find_choice(variable, text);
    if (choice)
        return (struct value){choice, NOT_CHOSEN};
    if (*text == '/')
        return accept_path(arena, variable, text);
    if (variable->max_mib.place.line)
        return accept_size(arena, variable, text);
    if (variable->choices.place.line || variable->under.place.line || !is_plain_name(text))
        return (struct value){0};
    return (struct value){text, 0};
}

const char *comma_append(struct tenancy_arena *arena, const char *list, const char *item)
{
    static const char more[] = ", ...";
    if (!list)
        return item;
    size_t length = strlen(list);
    bool full = length > MAX_LIST_BYTES;
    if (full && strcmp(list + length - strlen(more), more) == 0)
        return list;
    return text_or(tenancy_arena_printf(arena, "%s, %s", list, full ? "..." : item), list);
}

static const char *join(struct tenancy_arena *arena, const struct tenancy_names *names)
{
    const char *list = NULL;
    for (size_t i = 0; i < names->count; i++)
        list = comma_append(arena, list, names->items[i]);
    return list;
}

static const char *or_else(struct tenancy_arena *arena, const char *text, const char *kind,
                           const char *detail)
{
    if (!detail)
        return text;
    return tenancy_arena_printf(arena, "%s%s%s%s", text ? text : "", text ? ", or " : "", kind,
                                detail);
}

const char *tenancy_variable_allowed(struct tenancy_arena *arena,
                                     const struct tenancy_variable *variable)
{
    const char *text = or_else(arena, NULL, variable->choices.count > 1 ? "one of " : "",
                               join(arena, &variable->choices));
    text = or_else(arena, text, "a path below ", join(arena, &variable->under));
    if (variable->max_mib.place.line)
        text = or_else(arena, text, "a size up to ", tenancy_say_mib(variable->max_mib.value).text);
    return text ? text : "a name of letters, digits, . _ and -";
}

const struct tenancy_variable *variable_find(const struct tenancy_template *template,
                                             const char *name)
{
    EACH_OF (variable, template->variables, template->variable_count)
        if (strcmp(variable->name, name) == 0)
            return variable;
    return NULL;
}

void tenancy_values_preset(struct values *values, const struct tenancy_volume *volume)
{
    for (size_t i = 0; i < volume->template->variable_count; i++) {
        const char *text = volume->values ? volume->values[i] : NULL;
        values->slots[TENANCY_BUILTINS + i] =
            (struct value){text ? text : volume->template->variables[i].fallback, NOT_CHOSEN};
    }
}

int tenancy_pattern_lacks(const struct tenancy_pattern *pattern, const struct values *values)
{
    EACH_OF (piece, pattern->pieces, pattern->count) {
        int slot = piece->slot;
        if (slot >= 0 && !values->slots[slot].text)
            return slot;
    }
    return -1;
}

char *tenancy_pattern_expand(struct tenancy_arena *arena, const struct tenancy_pattern *pattern,
                             const struct values *values, size_t *chosen_from)
{
    size_t size = 1;
    EACH_OF (piece, pattern->pieces, pattern->count) {
        size += piece->length + (piece->slot < 0 ? 0 : strlen(values->slots[piece->slot].text));
    }
    char *text = tenancy_arena_alloc(arena, size, 1);
    if (!text)
        return NULL;

    char *end = text;
    EACH_OF (piece, pattern->pieces, pattern->count) {
        end = mempcpy(end, piece->text, piece->length);
        if (piece->slot < 0)
            continue;
        const struct value *value = &values->slots[piece->slot];
        if (chosen_from && *chosen_from == NOT_CHOSEN && value->chosen_from != NOT_CHOSEN)
            *chosen_from = (size_t)(end - text) + value->chosen_from;
        end = stpcpy(end, value->text);
    }
    return text;
}

bool tenancy_volume_open_to(const struct tenancy_volume *volume, const struct tenancy_role *role)
{
    if (!role)
        return false;
    if (!volume->roles.place.line)
        return strcmp(role->name, "guest") != 0;
    return tenancy_names_have(&volume->roles, role->name);
}
