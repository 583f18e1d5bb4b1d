/* stenant overlay: the changes that are laid over the written policy. */
#include "api/form.h"
#include "overlay/change.h"
#include "util/yaml_text.h"

extern const struct route overlay_list_route, overlay_change_route;

static bool has_row(const json_t *rows, const json_t *change)
{
    EACH_ITEM (row, rows) {
        if (json_equal(json_object_get(row, "path"),
                       json_object_get(json_object_get(change, "details"), "path")))
            return true;
    }
    return false;
}

static void print_changes(const struct call *call, json_t *data)
{
    json_t *changes = json_object_get(data, "changes");

    if (call_option(call, "yaml")) {
        fputs(text_at(data, "yaml"), stdout);
        return;
    }
    if (!json_array_size(changes))
        puts("Nothing is laid over the policy.");
    EACH_ITEM (change, changes) {
        const char *path = "";
        EACH_ITEM (key, json_object_get(change, "path")) {
            path = joined(path, " ", json_string_value(key));
        }
        if (flag_at(change, "remove"))
            render_line("remove %s", path);
        else
            render_line("set %s %s", path, json_text(json_object_get(change, "value"), 0));
        if (text_at(change, "by") && text_at(change, "level") && text_at(change, "time"))
            render_line("    by %s for the %s, %s", text_at(change, "by"), text_at(change, "level"),
                        text_at(change, "time"));
        if (text_at(change, "until"))
            render_line("    until %s", text_at(change, "until"));
        if (text_at(change, "hides"))
            render_line("    hides %s", text_at(change, "hides"));
        if (text_at(change, "not_in_force"))
            render_line("    not in force: %s", text_at(change, "not_in_force"));
        if (text_at(change, "waiting"))
            render_line("    waiting: %s", text_at(change, "waiting"));
    }
    EACH_ITEM (change, json_object_get(data, "waiting")) {
        if (!has_row(changes, change))
            render_line("waiting: %s", text_at(change, "summary"));
    }
}

/* api_call() needs a policy in force, and dropping a change may be what it takes to get one. */
static enum exit_status ask(const struct call *call, const struct form *form, json_t *parameters)
{
    struct query query = {.route = form->route,
                          .policy_path = call->policy_path,
                          .is_platform_admin = true,
                          .parameters = parameters};
    json_auto_t *data = NULL;
    enum exit_status status = read_options(call, form->route, parameters);

    if (status == EXIT_YES && (geteuid() != 0 || access(call->policy_path, R_OK) != 0 ||
                               in_force_read(call->policy_path, call->policy_given).policy))
        status = api_call(call, form->route, json_incref(parameters), &data);
    else if (status == EXIT_YES && !(data = form->route->work(&query)))
        status = failed();
    json_decref(parameters);
    return status == EXIT_YES ? print_answer(call, form, data) : status;
}

static enum exit_status run(const struct call *call)
{
    const char *action = call->operands[0];
    bool sets = same_text(action, "set");
    if (!action)
        return ask(call, &call->verb->forms[0], json_object());
    if ((!sets && !same_text(action, "remove") && !same_text(action, "drop")) ||
        call->operand_count < 2 + sets)
        return wrong_usage(call, "give set, remove or drop, the keys, and for set a value");
    const char *yaml = sets ? call->operands[call->operand_count - 1] : NULL;
    json_t *value =
        yaml ? yaml_text_read(&(struct tenancy_source){"the value", yaml, strlen(yaml)}) : NULL;
    if (yaml && !value)
        return failed();
    json_t *change = pack("{ss so*}", "action", action, "value", value);
    for (int i = 1; i < call->operand_count - sets; i++)
        append(array_in(change, "path"), render_text(call->operands[i]));
    return ask(call, &call->verb->forms[1], pack("{s[o]}", "changes", change));
}

VERB(overlay_verb) = {
    .name = "overlay",
    .summary = "List, make or drop changes that are laid over the written policy.",
    .operands = "[set KEY... VALUE | remove KEY... | drop KEY...]",
    .prints_data = true,
    .forms = {{NULL, &overlay_list_route, print_changes},
              {NULL, &overlay_change_route, change_print, .status = change_status}},
    .run = run,
};
