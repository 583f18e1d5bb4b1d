#include "load/keys/sections.h"

#include "model/fill.h"
#include "model/resources.h"

#include <string.h>

static const char *stand_in(struct tenancy_arena *arena, const struct tenancy_variable *variable)
{
    if (variable->choices.count)
        return variable->choices.items[0];
    if (variable->under.count)
        return tenancy_arena_printf(arena, "%s/NAME", variable->under.items[0]);
    return "1"; /* both a name and a size */
}

bool volume_try(struct tenancy_reader *reader, const struct tenancy_volume *volume,
                const struct tenancy_tenant *tenant)
{
    const struct tenancy_template *template = volume->template;
    uint64_t buffer[256];
    struct tenancy_arena arena;
    tenancy_arena_init(&arena, buffer, sizeof(buffer));

    struct values values;
    for (size_t i = 0; i < TENANCY_BUILTINS; i++)
        values.slots[i] = (struct value){tenancy_builtins[i].name, NOT_CHOSEN};
    if (tenant) {
        values.slots[TENANCY_BUILTIN_TENANT].text = tenant->account.name;
        values.slots[TENANCY_BUILTIN_GROUP].text = tenant->group;
    }
    tenancy_values_preset(&values, volume);
    for (size_t i = 0; i < template->variable_count; i++) {
        const struct tenancy_variable *variable = &template->variables[i];
        struct value *value = &values.slots[TENANCY_BUILTINS + i];
        if (!value->text && (!tenant || variable->set_by == TENANCY_SET_BY_USER))
            value->text = stand_in(&arena, variable);
    }

    struct tenancy_mount mount;
    struct fill_problem problem;
    bool good = volume_fill(&arena, template, &values, &mount, &problem);
    if (!good && tenant)
        tenancy_fault(reader, &volume->place, "volume %s of tenant %s %s", volume->name,
                      tenant->account.name, problem.text);
    else if (!good)
        tenancy_fault(reader, problem.place, "template %s %s", template->name, problem.text);
    reader->scratch->failed |= arena.failed;
    tenancy_arena_free(&arena);
    return good;
}

static TENANCY_READS(read_template_name)
{
    static const struct tenancy_templates none;
    struct tenancy_volume *volume = field;
    const struct tenancy_templates *templates =
        reader->policy->templates ? reader->policy->templates : &none;
    const char *tenant = reader->tenant->account.name;
    const char *name = tenancy_expect_text(reader, node);
    if (!name)
        return false;

    const struct tenancy_template *template = tenancy_map_find(&templates->by_name, name);
    if (!template)
        return tenancy_fault(reader, &node->place,
                             "volume %s of tenant %s uses template '%s', which is not defined%s",
                             volume->name, tenant, tenancy_say_text(name).text,
                             tenancy_suggest(reader, name, templates->items, templates->count,
                                             sizeof(*templates->items))
                                 .text);
    if (template->faulty)
        return false;
    if (template->tenants.place.line && !tenancy_names_have(&template->tenants, tenant))
        return tenancy_fault(reader, &node->place,
                             "volume %s uses template %s, whose 'tenants' leave out %s",
                             volume->name, name, tenant);
    volume->template = template;
    return true;
}

static bool read_value(struct tenancy_reader *reader, const struct tenancy_yaml_pair *pair,
                       struct tenancy_volume *volume)
{
    const struct tenancy_template *template = volume->template;
    const struct tenancy_variable *variable = variable_find(template, pair->key.text);
    if (!variable)
        return tenancy_fault_unknown(reader, &pair->key.place, "variable", pair->key.text,
                                     template->variables, template->variable_count,
                                     sizeof(*template->variables));
    if (variable->set_by != TENANCY_SET_BY_TENANT)
        return tenancy_fault(reader, &pair->key.place,
                             "variable %s of template %s is set by users, not by a tenant",
                             variable->name, template->name);

    const char *text =
        tenancy_arena_strdup(reader->arena, tenancy_expect_text(reader, &pair->value));
    if (!text)
        return false;
    bool is_default = variable->fallback && strcmp(text, variable->fallback) == 0;
    const char *accepted = is_default ? text : variable_accept(reader->arena, variable, text).text;
    if (!accepted)
        return tenancy_fault(reader, &pair->value.place, "%s cannot be '%s'; it must be %s",
                             variable->name, tenancy_say_text(text).text,
                             tenancy_variable_allowed(reader->scratch, variable));
    volume->values[variable - template->variables] = accepted;
    return true;
}

static TENANCY_READS(read_values)
{
    struct tenancy_volume *volume = field;
    size_t count = tenancy_expect_map(reader, node);
    if (!volume->template || count == 0)
        return volume->template && node->count == 0;
    volume->values = tenancy_arena_alloc(reader->arena, volume->template->variable_count + 1,
                                         sizeof(*volume->values));
    bool good = volume->values != NULL;
    for (size_t i = 0; volume->values && i < count; i++)
        good &= read_value(reader, &node->pairs[i], volume);
    return good;
}

static TENANCY_READS(read_role_name)
{
    const struct tenancy_role *role = tenancy_expect_role(reader, node);
    if (role)
        *(const char **)field = role->name;
    return role != NULL;
}

static const struct tenancy_type template_name_type = {TENANCY_SCALAR, .read = read_template_name};
static const struct tenancy_type values_type = {TENANCY_TABLE, .read = read_values,
                                                .item = &tenancy_text_type};
static const struct tenancy_type role_name_type = {TENANCY_SCALAR, .read = read_role_name};
static const struct tenancy_type role_names_type = {TENANCY_LIST, .read = tenancy_read_strings,
                                                    .item = &role_name_type};

#define VOLUME(field) FIELD(struct tenancy_volume, field)
static const struct tenancy_key volume_keys[] = {
    {"template", &template_name_type, WHOLE_STRUCT, "One of volume_templates.", .required = true},
    {"values", &values_type, WHOLE_STRUCT, "For the variables with set_by: tenant."},
    {"roles", &role_names_type, VOLUME(roles), "Who may mount it; all but guest if left out."},
    {"always", &tenancy_flag_type, VOLUME(always), "Does every job get it without asking?"},
    {0},
};
static const struct tenancy_type volume_type = {TENANCY_RECORD, .keys = volume_keys,
                                                .name = "volume"};

static bool check_required(struct tenancy_reader *reader, const struct tenancy_volume *volume)
{
    bool good = true;
    for (size_t i = 0; i < volume->template->variable_count; i++) {
        const struct tenancy_variable *variable = &volume->template->variables[i];
        if (variable->set_by == TENANCY_SET_BY_TENANT && variable->required &&
            !variable->fallback && !(volume->values && volume->values[i]))
            good = tenancy_fault(reader, &volume->place, "volume %s needs %s in 'values': %s",
                                 volume->name, variable->name,
                                 tenancy_variable_allowed(reader->scratch, variable));
    }
    return good;
}

static TENANCY_READS(read_volumes)
{
    struct tenancy_tenant *tenant = field;
    size_t count = tenancy_expect_map(reader, node);
    if (count == 0)
        return node->count == 0;
    struct tenancy_volumes *volumes = tenancy_arena_alloc(reader->arena, 1, sizeof(*volumes));
    struct tenancy_volume *items = tenancy_arena_alloc(reader->arena, count, sizeof(*items));
    if (!volumes || !items)
        return false;
    volumes->items = items;
    tenant->volumes = volumes;

    bool good = true;
    EACH_OF (pair, node->pairs, count) {
        const char *name = tenancy_expect_name(reader, &pair->key, TENANCY_PLAIN_NAME, "volume");
        if (!name) {
            good = false;
            continue;
        }
        struct tenancy_volume *volume = &items[volumes->count++];
        *volume = (struct tenancy_volume){.name = name, .place = pair->key.place};
        good &= tenancy_read(reader, &pair->value, type->item, volume) && volume->template &&
                check_required(reader, volume) && volume_try(reader, volume, tenant);
    }
    return good;
}

const struct tenancy_type volumes_type = {TENANCY_TABLE, .read = read_volumes,
                                          .item = &volume_type};
