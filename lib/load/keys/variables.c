#include "load/keys/sections.h"

#include "base/path.h"
#include "model/variable.h"

#include <string.h>

#define IDENTIFIER "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

enum {
    MAX_NAME_BYTES = 64,
    MAX_PATTERN_BYTES = 4096,
};

static bool check_identifier(struct tenancy_reader *reader, const struct tenancy_yaml *key)
{
    size_t length = strspn(key->text, IDENTIFIER);
    if (length > 0 && length <= MAX_NAME_BYTES && !key->text[length] &&
        (*key->text < '0' || *key->text > '9'))
        return true;
    return tenancy_fault(reader, &key->place,
                         "'%s' cannot name a variable: use up to %d letters, digits and _, and no "
                         "digit first",
                         tenancy_say_text(key->text).text, MAX_NAME_BYTES);
}

static int find_builtin(const char *name)
{
    for (int slot = 0; slot < TENANCY_BUILTINS; slot++)
        if (strcmp(tenancy_builtins[slot].name, name) == 0)
            return slot;
    return -1;
}

static TENANCY_READS(read_path)
{
    const char *text = NULL;
    if (!tenancy_read(reader, node, &tenancy_text_type, &text))
        return false;
    char *path = tenancy_arena_strdup(reader->arena, text);
    if (!path)
        return false;
    if (!path_tidy(path) || strpbrk(path, ",$"))
        return tenancy_fault(reader, &node->place,
                             "'%s' must be an absolute path with no variable, comma, . or ..",
                             tenancy_say_text(text).text);
    *(const char **)field = path;
    return true;
}

static const struct tenancy_type path_type = {TENANCY_SCALAR, .read = read_path};
static const struct tenancy_type paths_type = {TENANCY_LIST, .read = tenancy_read_strings,
                                               .item = &path_type};

static TENANCY_READS(read_value)
{
    const char *text = NULL;
    if (!tenancy_read(reader, node, &tenancy_text_type, &text) || !text)
        return false;
    if (strchr(text, ',') || strstr(text, "${"))
        return tenancy_fault(reader, &node->place,
                             "the value '%s' has a comma or a variable; values are not expanded",
                             tenancy_say_text(text).text);
    *(const char **)field = text;
    return true;
}

static const struct tenancy_type value_type = {TENANCY_SCALAR, .read = read_value};
static const struct tenancy_type choices_type = {TENANCY_LIST, .read = tenancy_read_strings,
                                                 .item = &value_type};
static const struct tenancy_type setter_type = {TENANCY_SCALAR, .read = tenancy_read_choice,
                                                .choices =
                                                    (const char *const[]){"user", "tenant", NULL}};

#define VARIABLE(field) FIELD(struct tenancy_variable, field)
static const struct tenancy_key variable_keys[] = {
    {"title", &tenancy_prose_type, VARIABLE(title), "A short name for people."},
    {"description", &tenancy_prose_type, VARIABLE(description), "What it is for."},
    {"set_by", &setter_type, VARIABLE(set_by), "Who gives the value; user if left out."},
    {"required", &tenancy_flag_type, VARIABLE(required), "Must it have a value?"},
    {"default", &value_type, VARIABLE(fallback), "The value where none is given."},
    {"choices", &choices_type, VARIABLE(choices), "Values that are allowed."},
    {"under", &paths_type, VARIABLE(under), "Any path below these is allowed."},
    {"max", &tenancy_mib_type, VARIABLE(max_mib), "Any size up to this is allowed."},
    {0},
};
static const struct tenancy_type variable_type = {TENANCY_RECORD, .keys = variable_keys};

static bool check_variable(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                           struct tenancy_variable *variable)
{
    bool bounded =
        variable->choices.place.line || variable->under.place.line || variable->max_mib.place.line;
    if (!bounded)
        return true;
    if (!variable->choices.count && !variable->under.count && !variable->max_mib.value)
        return tenancy_fault(reader, &variable->place, "variable %s allows no value at all",
                             variable->name);
    if (!variable->fallback)
        return true;

    const char *accepted = variable_accept(reader->arena, variable, variable->fallback).text;
    if (!accepted)
        return tenancy_fault(reader, &tenancy_yaml_find(node, "default")->place,
                             "the default of %s cannot be '%s'; it must be %s", variable->name,
                             tenancy_say_text(variable->fallback).text,
                             tenancy_variable_allowed(reader->scratch, variable));
    variable->fallback = accepted;
    return true;
}

static size_t at_most(struct tenancy_reader *reader, const struct tenancy_yaml *node, size_t count,
                      size_t most)
{
    if (count <= most)
        return count;
    tenancy_fault(reader, &node->place, "%s has %zu entries; %zu are allowed", reader->key, count,
                  most);
    return 0;
}

static TENANCY_READS(read_variables)
{
    struct tenancy_template *template = field;
    size_t count = at_most(reader, node, tenancy_expect_map(reader, node), TENANCY_MAX_VARIABLES);
    template->variables = tenancy_arena_alloc(reader->arena, count, sizeof(*template->variables));
    bool good = count > 0 || node->count == 0;
    for (size_t i = 0; template->variables && i < count; i++) {
        const struct tenancy_yaml_pair *pair = &node->pairs[i];
        const char *name = tenancy_arena_strdup(reader->arena, pair->key.text);
        if (!name || !check_identifier(reader, &pair->key)) {
            good = false;
        } else if (find_builtin(name) >= 0) {
            good = tenancy_fault(reader, &pair->key.place, "variable %s is built in", name);
        } else {
            struct tenancy_variable *variable = &template->variables[template->variable_count++];
            *variable = (struct tenancy_variable){.name = name, .place = pair->key.place};
            good &= tenancy_read(reader, &pair->value, type->item, variable) &&
                    check_variable(reader, &pair->value, variable);
        }
    }
    return good;
}

const struct tenancy_type variables_type = {TENANCY_TABLE, .read = read_variables,
                                            .item = &variable_type};

static int find_slot(struct tenancy_reader *reader, const struct tenancy_place *place,
                     const char *name)
{
    const struct tenancy_template *template = reader->context;
    const struct tenancy_variable *variable = variable_find(template, name);
    int slot =
        variable ? TENANCY_BUILTINS + (int)(variable - template->variables) : find_builtin(name);
    if (slot < 0) {
        const char *known[TENANCY_BUILTINS + TENANCY_MAX_VARIABLES];
        size_t count = 0;
        for (size_t i = 0; i < template->variable_count; i++)
            known[count++] = template->variables[i].name;
        for (size_t i = 0; i < TENANCY_BUILTINS; i++)
            known[count++] = tenancy_builtins[i].name;
        tenancy_fault_unknown(reader, place, "variable", name, known, count, sizeof(*known));
    }
    return slot;
}

static bool compile(struct tenancy_reader *reader, const char *text,
                    const struct tenancy_place *place, struct tenancy_pattern *pattern)
{
    if (!text)
        return false;
    *pattern = (struct tenancy_pattern){.written = text, .place = *place};
    if (strlen(text) > MAX_PATTERN_BYTES)
        return tenancy_fault(reader, place, "this text is longer than %d bytes", MAX_PATTERN_BYTES);
    size_t count = 1;
    for (const char *at = text; (at = strchr(at, '$')); at++)
        count++;
    pattern->pieces = tenancy_arena_alloc(reader->arena, count, sizeof(*pattern->pieces));
    if (!pattern->pieces)
        return false;

    bool good = true;
    for (const char *mark; (mark = strchr(text, '$'));) {
        size_t length = mark[1] == '{' ? strspn(mark + 2, IDENTIFIER) : 0;
        if (length == 0 || mark[2 + length] != '}')
            return tenancy_fault(reader, place, "in '%s', write a variable as ${NAME}",
                                 tenancy_say_text(pattern->written).text);
        const char *name = tenancy_arena_copy(reader->scratch, mark + 2, length);
        int slot = name ? find_slot(reader, place, name) : -1;
        good &= slot >= 0;
        pattern->pieces[pattern->count++] =
            (struct tenancy_piece){text, (uint32_t)(mark - text), slot};
        text = mark + length + strlen("${}");
    }
    pattern->pieces[pattern->count++] = (struct tenancy_piece){text, (uint32_t)strlen(text), -1};
    return good;
}

static TENANCY_READS(read_pattern)
{
    const char *text = NULL;
    return tenancy_read(reader, node, &tenancy_text_type, &text) &&
           compile(reader, text, &node->place, field);
}

const struct tenancy_type pattern_type = {TENANCY_SCALAR, .read = read_pattern};

static bool start_patterns(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                           size_t count, struct tenancy_patterns *patterns)
{
    patterns->place = node->place;
    if (count == 0)
        return node->count == 0;
    if (!at_most(reader, node, count, TENANCY_MAX_LIST))
        return false;
    patterns->items = tenancy_arena_alloc(reader->arena, count, sizeof(*patterns->items));
    patterns->count = patterns->items ? count : 0;
    return patterns->items != NULL;
}

static TENANCY_READS(read_patterns)
{
    struct tenancy_patterns *patterns = field;
    const struct tenancy_yaml *items = NULL;
    if (!start_patterns(reader, node, tenancy_expect_list(reader, node, &items), patterns))
        return false;
    bool good = true;
    for (size_t i = 0; i < patterns->count; i++)
        good &= tenancy_read(reader, &items[i], type->item, &patterns->items[i]);
    return good;
}

const struct tenancy_type patterns_type = {TENANCY_LIST, .read = read_patterns,
                                           .item = &pattern_type};

static TENANCY_READS(read_env)
{
    struct tenancy_patterns *patterns = field;
    if (!start_patterns(reader, node, tenancy_expect_map(reader, node), patterns))
        return false;
    bool good = true;
    for (size_t i = 0; i < patterns->count; i++) {
        const struct tenancy_yaml_pair *pair = &node->pairs[i];
        const char *value = tenancy_expect_text(reader, &pair->value);
        good &= check_identifier(reader, &pair->key) && value &&
                compile(reader, tenancy_arena_printf(reader->arena, "%s=%s", pair->key.text, value),
                        &pair->value.place, &patterns->items[i]);
    }
    return good;
}

const struct tenancy_type env_type = {TENANCY_TABLE, .read = read_env, .item = &pattern_type};
