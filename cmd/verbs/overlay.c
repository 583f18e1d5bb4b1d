/* stenant overlay: the changes that are laid over the written policy. */
#include "overlay/overlay.h"

#include "overlay/change.h"
#include "overlay/file.h"
#include "render.h"
#include "sites/yaml_text.h"
#include "store/failure.h"
#include "store/values.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const char *const actions[] = {"set", "remove", "drop"};

static bool is_visible(const struct query *query, const json_t *path)
{
    const char *name = json_string_value(json_array_get(path, 1));
    const struct tenancy_account *account =
        !query->is_platform_admin && name &&
                same_text(json_string_value(json_array_get(path, 0)), "tenants")
            ? tenancy_map_find(&query->policy->accounts, name)
            : NULL;

    return query_sight(query, account ? account->tenant : NULL) == SEES_ALL;
}

static json_t *row_of(const json_t *entry, const struct tenancy_change *outcome)
{
    json_t *hides = outcome && outcome->hides.line
                        ? say("%s:%" PRIu32, outcome->hides.file, outcome->hides.line)
                        : json_null();

    return pack("{sO? sO? sb ss? ss? ss? so so}", "path", json_object_get(entry, "path"), "value",
                json_object_get(entry, "value"), "remove", !json_object_get(entry, "value"),
                "level", text_at(entry, "level"), "by", text_at(entry, "by"), "time",
                text_at(entry, "time"), "hides", hides, "not_in_force",
                render_text(outcome ? outcome->idle : NULL));
}

static json_t *list_changes(struct query *query)
{
    struct overlay_file file = OVERLAY_FILE_CLOSED;
    json_t *data = NULL;

    if (overlay_file_open(&file, query->policy_path, false)) {
        data = pack("{ss s[]}", "digest", tenancy_sources_digest(&file.sources).text, "changes");
        struct tenancy_policy *policy = overlay_file_try(&file);
        EACH_ITEM(entry, file.changes)
        {
            if (is_visible(query, json_object_get(entry, "path")))
                append(array_in(data, "changes"),
                       row_of(entry, policy ? &policy->overlay->changes[entry_at] : NULL));
        }
        tenancy_policy_free(policy);
    } else {
        query_fail(query, API_UNAVAILABLE, "%s", failure());
    }
    overlay_file_close(&file);
    return data;
}

static json_t *make_change(struct query *query)
{
    const char *yaml = query_text(query, "value");
    json_auto_t *value =
        yaml ? yaml_text_read(&(struct tenancy_source){"the value", yaml, strlen(yaml)}) : NULL;
    struct change_request request = {
        .path = json_object_get(query->parameters, "path"),
        .value = value,
        .command = "overlay",
        .reason = query_text(query, "reason"),
        .digest = query_text(query, "digest"),
        .dry_run = query_flag(query, "dry_run"),
    };

    while (!same_text(query_text(query, "action"), actions[request.action]))
        if (++request.action == COUNT_OF(actions))
            return query_fail(query, API_BAD_REQUEST, "the action is set, remove or drop");
    if (yaml && !value)
        return query_fail(query, API_BAD_REQUEST, "%s", failure());
    return change_make(query, &request);
}

static const struct route list_route = {
    .method = "GET",
    .path = "/overlay",
    .summary = "The changes that are laid over the written policy, in the caller's tenants.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .work = list_changes,
};
ROUTE(list_route);

static const struct route change_route = {
    .method = "POST",
    .path = "/overlay",
    .summary = "Changes one key of the policy, as far as the caller may.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"action", PARAMETER_TEXT, "set, remove or drop", true},
                   {"path", PARAMETER_TEXTS, "the keys down to the value", true},
                   {"value", PARAMETER_TEXT, "for set: as YAML or JSON", false},
                   {"reason", PARAMETER_TEXT, "why, for the audit trail", false},
                   {"digest", PARAMETER_TEXT, "refuse it unless the policy still has this", false},
                   {"dry_run", PARAMETER_FLAG, "only show what would change", false}},
    .work = make_change,
};
ROUTE(change_route);

static enum exit_status print_changes(const struct call *call, json_t *data)
{
    json_auto_t *owned = data;
    json_t *changes = json_object_get(owned, "changes");

    if (call->json)
        return render_json(owned);
    if (!json_array_size(changes))
        puts("Nothing is laid over the policy.");
    EACH_ITEM(change, changes)
    {
        json_auto_t *path = json_string("");
        json_t *value = json_object_get(change, "value");
        char *text = must(json_dumps(value, JSON_ENCODE_ANY));
        EACH_ITEM(key, json_object_get(change, "path"))
        {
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
    }
    return EXIT_YES;
}

/* api_call() needs a sound policy, and dropping a change may be what it takes to get one. */
static enum exit_status ask(const struct call *call, const struct route *route, json_t *parameters,
                            json_t **data)
{
    struct query query = {.route = route,
                          .policy_path = call->policy_path,
                          .is_platform_admin = true,
                          .parameters = parameters};

    if (geteuid() != 0 || access(call->policy_path, R_OK) != 0)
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
        enum exit_status status = ask(call, &list_route, json_object(), &data);
        return status == EXIT_YES ? print_changes(call, data) : status;
    }
    if ((!sets && !same_text(action, "remove") && !same_text(action, "drop")) ||
        call->operand_count < 2 + sets)
        return wrong_usage(call, "give set, remove or drop, the keys, and for set a value");
    json_t *parameters = pack("{ss so so so sb}", "action", action, "value",
                              render_text(sets ? call->operands[call->operand_count - 1] : NULL),
                              "reason", render_text(call_option(call, "reason")), "digest",
                              render_text(call_option(call, "digest")), "dry_run",
                              call_option(call, "dry-run") != NULL);
    for (int i = 1; i < call->operand_count - sets; i++)
        append(array_in(parameters, "path"), render_text(call->operands[i]));
    enum exit_status status = ask(call, &change_route, parameters, &data);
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
