/* stenant volumes: what a user can mount and set. */
#include "admit/admission.h"
#include "api/form.h"
#include "judge/setting.h"
#include "model/variable.h"
#include "policy/lookup.h"

/* With the defaults filled in, and other variables as they are written. */
static const char *default_target(const struct tenancy_template *template, struct values values)
{
    for (int slot; (slot = tenancy_pattern_lacks(&template->target, &values)) >= 0;)
        values.slots[slot].text = textf(
            "${%s}", slot < TENANCY_BUILTINS ? tenancy_builtins[slot].name
                                             : template->variables[slot - TENANCY_BUILTINS].name);
    return must(tenancy_pattern_expand(scratch, &template->target, &values, NULL));
}

static json_t *describe(const struct tenancy_tenant *tenant, const struct tenancy_volume *volume)
{
    const struct tenancy_template *template = volume->template;
    json_t *variables = json_array();
    struct values values = {0};

    tenancy_values_preset(&values, volume);
    for (size_t i = 0; i < template->variable_count; i++) {
        const char *value = values.slots[TENANCY_BUILTINS + i].text;
        json_t *variable = append(variables, variable_json(&template->variables[i]));
        put(variable, "required", json_boolean(template->variables[i].required && !value));
        put(variable, "value", render_text(value));
    }
    /* clang-format off */
    return pack("{ss ss ss ss so so so sb sb so}",
        "name", volume->name,
        "tenant", tenant->account.name,
        "template", template->name,
        "type", tenancy_volume_types[template->type],
        "title", render_text(template->title),
        "description", render_text(template->description),
        "target", render_text(default_target(template, values)),
        "always", volume->always,
        "read_only", template->read_only || template->type == TENANCY_PROJECTION,
        "variables", variables);
    /* clang-format on */
}

static bool guests_have_volumes(const struct tenancy_policy *policy)
{
    EACH_TENANT (tenant, policy) {
        for (size_t j = 0; tenant->volumes && j < tenant->volumes->count; j++)
            if (tenancy_volume_open_to(&tenant->volumes->items[j], tenant->guest))
                return true;
    }
    return false;
}

static json_t *list_volumes(struct setting *setting)
{
    const struct tenancy_policy *policy = setting->policy;
    json_t *volumes = json_array();
    json_t *builtins = json_array();

    /* Only Slurm knows who is a guest. */
    if (guests_have_volumes(policy))
        setting_add_cluster(setting);
    EACH_TENANT (tenant, policy) {
        const struct tenancy_role *role = tenant->volumes ? role_in(setting, tenant) : NULL;
        for (size_t j = 0; role && j < tenant->volumes->count; j++) {
            const struct tenancy_volume *volume = &tenant->volumes->items[j];
            if (tenancy_volume_open_to(volume, role))
                append(volumes, describe(tenant, volume));
        }
    }
    for (size_t i = 0; i < TENANCY_BUILTINS; i++)
        append(builtins, pack("{ss ss}", "name", tenancy_builtins[i].name, "description",
                              tenancy_builtins[i].description));
    return pack("{so so}", "volumes", volumes, "builtin_variables", builtins);
}

static json_t *work(struct query *query)
{
    return setting_run(query, list_volumes);
}

SHAPE(Volume, "name:string,tenant:string,type:string,description:string?,target:string,always:"
              "boolean,read_only:boolean,variables:Variable[]");
SHAPE(Variable, "name:string,title:string?,description:string?,set_by:string,required:boolean,"
                "allowed:string?,choices:string[],under:string[],value?:string?,default?:string?");

ROUTE(volumes_route) = {
    .method = "GET",
    .path = "/volumes",
    .summary = "The volumes that a user may mount, their variables, and the built-in variables.",
    .callers = FOR_USERS,
    .needs = NEEDS_POLICY,
    .parameters = {USER_PARAMETER},
    .answer = {"Volumes", NOTED "user:string,volumes:Volume[],builtin_variables:object[]"},
    .work = work,
};

/* A row for each variable that the user may set. */
static json_t *list_settings(const json_t *volumes)
{
    json_t *rows = json_array();

    EACH_ITEM (volume, volumes) {
        EACH_ITEM (variable, json_object_get(volume, "variables")) {
            if (!same_text(text_at(variable, "set_by"), "user"))
                continue;
            json_t *row = append(rows, json_copy(variable));
            json_object_set(row, "volume", json_object_get(volume, "name"));
            json_object_set(row, "tenant", json_object_get(volume, "tenant"));
            if (!text_at(row, "description"))
                json_object_set(row, "description", json_object_get(row, "title"));
            if (flag_at(row, "required"))
                put(row, "value", json_string("(required)"));
        }
    }
    return rows;
}

static void print_tables(const struct call *call, json_t *data)
{
    static const struct column volume_columns[] = {
        {"VOLUME", "name", COLUMN_TEXT},
        {"TENANT", "tenant", COLUMN_TEXT},
        {"TYPE", "type", COLUMN_TEXT},
        {"MOUNTED ON", "target", COLUMN_TEXT},
        {"ALWAYS", "always", COLUMN_TEXT},
        {"READ-ONLY", "read_only", COLUMN_TEXT},
        {"DESCRIPTION", "description", COLUMN_TEXT},
        {0},
    };
    static const struct column setting_columns[] = {
        {"VOLUME", "volume", COLUMN_TEXT},
        {"TENANT", "tenant", COLUMN_TEXT},
        {"VARIABLE", "name", COLUMN_TEXT},
        {"DEFAULT", "value", COLUMN_TEXT},
        {"ALLOWED", "allowed", COLUMN_TEXT},
        {"DESCRIPTION", "description", COLUMN_TEXT},
        {0},
    };
    static const struct column builtin_columns[] = {
        {"VARIABLE", "name", COLUMN_TEXT}, {"DESCRIPTION", "description", COLUMN_TEXT}, {0}};

    const json_t *volumes = json_object_get(data, "volumes");
    json_auto_t *settings = list_settings(volumes);

    if (json_array_size(volumes) == 0)
        render_line("No tenant offers %s a volume.", text_at(data, "user"));
    else
        print_rows(call, volume_columns, volumes);
    if (json_array_size(settings) > 0) {
        puts("\nSet with --volume=VOLUME,VARIABLE=VALUE:");
        print_rows(call, setting_columns, settings);
    }
    puts("\nBuilt in, for templates to use as ${VARIABLE}:");
    print_rows(call, builtin_columns, json_object_get(data, "builtin_variables"));
    print_remarks(data);
}

VERB(volumes_verb) = {
    .name = "volumes",
    .summary = "Lists what you may mount with --volume, and what you may set.",
    .prints_data = true,
    .forms = {{NULL, &volumes_route, print_tables}},
};
