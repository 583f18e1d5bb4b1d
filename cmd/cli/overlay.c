/* stenant overlay: the changes that are laid over the written policy. */
#include "overlay/change.h"
#include "overlay/routes.h"
#include "util/failure.h"
#include "util/render.h"
#include "util/values.h"
#include "util/yaml_text.h"

#include <string.h>
#include <unistd.h>

static bool has_row(const json_t *rows, const json_t *change)
{
    EACH_ITEM (row, rows) {
        if (json_equal(json_object_get(row, "path"),
                       json_object_get(json_object_get(change, "details"), "path")))
            return true;
    }
    return false;
}

static enum exit_status print_changes(const struct call *call, json_t *data)
{
    json_auto_t *owned = data;
    json_t *changes = json_object_get(owned, "changes");

    if (call->json)
        return render_json(owned);
    if (!json_array_size(changes))
        puts("Nothing is laid over the policy.");
    EACH_ITEM (change, changes) {
        json_auto_t *path = json_string("");
        json_t *value = json_object_get(change, "value");
        char *text = must(json_dumps(value, JSON_ENCODE_ANY));
        EACH_ITEM (key, json_object_get(change, "path")) {
            json_t *longer = say("%s %s", json_string_value(path), json_string_value(key));
            json_decref(path);
            path = longer;
        }
        if (flag_at(change, "remove"))
            render_line("remove%s", json_string_value(path));
        else
            render_line("set%s %s", json_string_value(path), text);
        free(text);
        if (text_at(change, "by") && text_at(change, "level") && text_at(change, "time"))
            render_line("    by %s for the %s, %s", text_at(change, "by"), text_at(change, "level"),
                        text_at(change, "time"));
        if (text_at(change, "hides"))
            render_line("    hides %s", text_at(change, "hides"));
        if (text_at(change, "not_in_force"))
            render_line("    not in force: %s", text_at(change, "not_in_force"));
        if (text_at(change, "waiting"))
            render_line("    waiting: %s", text_at(change, "waiting"));
    }
    EACH_ITEM (change, json_object_get(owned, "waiting")) {
        if (!has_row(changes, change))
            render_line("waiting: %s", text_at(change, "summary"));
    }
    return EXIT_YES;
}

static bool has_policy(const struct call *call)
{
    struct in_force in_force = {0};

    in_force_read_for(&in_force, call);
    bool has = in_force.policy != NULL;
    in_force_clear(&in_force);
    return has;
}

/* api_call() needs a policy in force, and dropping a change may be what it takes to get one. */
static enum exit_status ask(const struct call *call, const struct route *route, json_t *parameters,
                            json_t **data)
{
    struct query query = {.route = route,
                          .policy_path = call->policy_path,
                          .is_platform_admin = true,
                          .parameters = parameters};

    if (geteuid() != 0 || access(call->policy_path, R_OK) != 0 || has_policy(call))
        return api_call(call, route, parameters, data);
    *data = route->work(&query);
    json_decref(parameters);
    tenancy_arena_free(&query.arena);
    if (*data)
        return EXIT_YES;
    trouble("%s", query.message);
    return query.status == API_REFUSED || query.status == API_CONFLICT ? EXIT_NO : EXIT_TROUBLE;
}

static enum exit_status run(const struct call *call)
{
    const char *action = call->operands[0];
    bool sets = same_text(action, "set");
    json_t *data = NULL;

    if (!action) {
        enum exit_status status = ask(call, &overlay_list_route, json_object(), &data);
        return status == EXIT_YES ? print_changes(call, data) : status;
    }
    if ((!sets && !same_text(action, "remove") && !same_text(action, "drop")) ||
        call->operand_count < 2 + sets)
        return wrong_usage(call, "give set, remove or drop, the keys, and for set a value");
    const char *yaml = sets ? call->operands[call->operand_count - 1] : NULL;
    json_t *value =
        yaml ? yaml_text_read(&(struct tenancy_source){"the value", yaml, strlen(yaml)}) : NULL;
    if (yaml && !value)
        return trouble("%s", failure());
    json_t *change = pack("{ss so*}", "action", action, "value", value);
    for (int i = 1; i < call->operand_count - sets; i++)
        append(array_in(change, "path"), render_text(call->operands[i]));
    json_t *parameters = pack("{s[o] so so sb}", "changes", change, "reason",
                              render_text(call_option(call, "reason")), "digest",
                              render_text(call_option(call, "digest")), "dry_run",
                              call_option(call, "dry-run") != NULL);
    enum exit_status status = ask(call, &overlay_change_route, parameters, &data);
    return status == EXIT_YES ? change_print(call, data) : status;
}

static const struct verb overlay_verb = {
    .name = "overlay",
    .summary = "List, make or drop changes that are laid over the written policy.",
    .operands = "[set KEY... VALUE | remove KEY... | drop KEY...]",
    .prints_data = true,
    .options = {{"reason", "TEXT", "why, for the audit trail (required for a change)"},
                {"digest", "DIGEST", "refuse the change unless the policy still has this digest"},
                {"dry-run", NULL, "only show what would change"}},
    .run = run,
};
VERB(overlay_verb);
