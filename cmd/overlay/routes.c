#include "overlay/change.h"

#include "model/overlay.h"
#include "policy/lookup.h"

const char *overlay_entry_id(const json_t *entry)
{
    json_auto_t *marks =
        pack("[O?O?O?O?]", json_object_get(entry, "path"), json_object_get(entry, "level"),
             json_object_get(entry, "time"), json_object_get(entry, "until"));

    return textf("%s", values_digest(marks).text);
}

json_t *overlay_row(const struct overlay_file *file, const struct tenancy_policy *policy, size_t at)
{
    const json_t *entry = json_array_get(file->changes, at);
    const struct tenancy_change *outcome = policy ? &policy->overlay->changes[at] : NULL;
    json_t *hides = outcome && outcome->hides.line
                        ? say("%s:%" PRIu32, outcome->hides.file, outcome->hides.line)
                        : json_null();

    time_t ends = outcome ? (time_t)outcome->until.time : 0;

    return pack("{ss so so sO? sO? sb ss? ss? ss? so so}", "id", overlay_entry_id(entry), "ends",
                ends ? json_integer(ends) : json_null(), "until",
                render_text(ends ? say_until(policy, ends).text : text_at(entry, "until")), "path",
                json_object_get(entry, "path"), "value", json_object_get(entry, "value"), "remove",
                !json_object_get(entry, "value"), "level", text_at(entry, "level"), "by",
                text_at(entry, "by"), "time", text_at(entry, "time"), "hides", hides,
                "not_in_force", render_text(outcome ? outcome->idle : NULL));
}

const char *overlay_row_tenant(const json_t *row)
{
    const json_t *path = json_object_get(row, "path");

    return same_text(json_string_value(json_array_get(path, 0)), "tenants")
               ? json_string_value(json_array_get(path, 1))
               : NULL;
}

bool overlay_shows(const struct query *query, const char *name)
{
    return query_sight(query, tenant_named(query->policy, name)) == SEES_ALL;
}

static json_t *list_changes(struct query *query)
{
    struct overlay_file file = OVERLAY_FILE_CLOSED;
    json_t *data = NULL;

    if (overlay_file_open(&file, query->policy_path, false)) {
        data = pack("{ss s[]}", "digest", file.digest.text, "changes");
        for (size_t i = 0; i < json_array_size(file.changes); i++) {
            json_auto_t *row = overlay_row(&file, file.before.policy, i);
            if (overlay_shows(query, overlay_row_tenant(row)))
                append(array_in(data, "changes"), json_incref(row));
        }
        put(data, "waiting", waiting_mark(query, &file, array_in(data, "changes")));
    }
    overlay_file_close(&file);
    if (data && query_flag(query, "yaml")) {
        const char *text = overlay_as_policy(json_object_get(data, "changes"));
        put(data, "yaml", render_text(text));
        return text ? data : (json_decref(data), NULL);
    }
    return data;
}

SHAPE(
    Change,
    "id:string,path:string[],value:Value,remove:boolean,level:string,by:string?,time:string?,hides:"
    "string?,until:string?,ends:integer?,not_in_force:string?,waiting:string?");
SHAPE(Plan, NOTED "changes:Step[],digest:string?,trouble:string?,waiting:string?,preview?:Preview");
SHAPE(Step, EVENT "status:string,cause?:string?");

ROUTE(overlay_list_route) = {
    .method = "GET",
    .path = "/overlay",
    .summary = "The changes that are laid over the written policy, in the caller's tenants.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"yaml", PARAMETER_FLAG, "as YAML, to move into the written policy"}},
    .answer = {"Overlay", "digest:string,changes:Change[],waiting:Step[],yaml?:string"},
    .work = list_changes,
};

static json_t *make_changes(struct query *query)
{
    return change_by_query(query, "overlay",
                           json_incref(json_object_get(query->parameters, "changes")));
}

static const char changes_schema[] =
    "{\"type\": \"array\", \"minItems\": 1, \"maxItems\": 100, \"items\": {\"type\": \"object\","
    " \"required\": [\"action\", \"path\"], \"additionalProperties\": false, \"properties\": {"
    "\"action\": {\"enum\": [\"set\", \"remove\", \"drop\"], \"description\": \"remove hides a "
    "written value too; drop takes back the changes at and below the path\"},"
    "\"path\": {\"type\": \"array\", \"items\": {\"type\": \"string\"}, \"description\": \"the "
    "policy's keys, down to the value\"},"
    "\"id\": {\"type\": \"string\", \"description\": \"for drop: only this change\"},"
    "\"value\": {\"description\": \"for set: as the policy would have it\"}}}}";

ROUTE(overlay_change_route) = {
    .method = "POST",
    .path = "/overlay",
    .summary = "Changes keys of the policy, all or none, and answers with the plan.",
    .callers = FOR_USERS,
    .needs = NEEDS_BOOKS,
    .parameters = {{"changes", PARAMETER_JSON, "made in this order", true,
                    .schema = changes_schema},
                   UNTIL_PARAMETER,
                   REASON_PARAMETER,
                   {"digest", PARAMETER_TEXT,
                    "of the policy, or of the settings that are changed; a stale one is a conflict",
                    .argument = "DIGEST"},
                   DRY_RUN_PARAMETER},
    .answer = {"Plan"},
    .work = make_changes,
};
