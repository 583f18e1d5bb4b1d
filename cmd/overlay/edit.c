/* One key's change: what is asked, who may, and how it is told. */
#include "overlay/edit.h"

#include "books/events.h"
#include "policy/lookup.h"

enum {
    MOST_EDITS = 100,
    LARGEST_VALUE = 64 * 1024, /* bytes, as JSON */
    SHOWN_BYTES = 200,         /* of a value, in a summary */
};

static const char *const actions[] = {"set", "remove", "drop"};

const char *edit_tenant_name(const struct edit *edit)
{
    return edit->length > 1 && same_text(edit->path[0], "tenants") ? edit->path[1] : NULL;
}

const struct tenancy_tenant *edit_tenant(const struct edit *edit,
                                         const struct tenancy_policy *policy)
{
    return tenant_named(policy, edit_tenant_name(edit));
}

bool edit_is_kind(const struct edit *edit, enum tenancy_change_kind kind)
{
    return edit->rule && edit->rule->kind == kind;
}

bool edit_has(const struct edit *edit, size_t depth, const char *key)
{
    return depth < edit->length && same_text(edit->path[depth], key);
}

bool edit_is_quota(const struct edit *edit)
{
    return edit_is_kind(edit, TENANCY_CHANGE_SETTING) &&
           edit_has(edit, edit_has(edit, 2, "projects") ? 4 : 2, "quota");
}

const char *edit_account_name(const struct edit *edit)
{
    return edit_tenant_name(edit) && edit->length > 3 && edit_has(edit, 2, "projects")
               ? edit->path[3]
               : edit_tenant_name(edit);
}

const struct tenancy_tenant *edit_department(const struct edit *edit)
{
    const struct tenancy_policy *before = edit->batch->before;
    bool makes_it = edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT) && edit->length == 2;
    const struct tenancy_tenant *tenant = makes_it ? NULL : edit_tenant(edit, before);
    const char *name = edit_tenant_name(edit);

    if (tenant)
        return tenant->department;
    for (const struct edit *maker = edit; !tenant && maker >= edit->batch->edits; maker--)
        if (edit_is_kind(maker, TENANCY_CHANGE_ACCOUNT) && maker->length == 2 &&
            edit_has(maker, 1, name))
            tenant = tenant_named(before, name = lower_case(text_or_empty(maker->value, "parent")));
    return tenant;
}

const char *edit_member_name(const struct edit *edit)
{
    return edit_is_kind(edit, TENANCY_CHANGE_MEMBER) ? edit->path[3] : NULL;
}

const char *edit_say_path(const struct edit *edit)
{
    const char *text = "";

    for (size_t i = 0; i < edit->length; i++)
        text = joined(text, ".", tenancy_say_text(edit->path[i]).text);
    return text;
}

static bool read_path(struct edit *edit, const json_t *path)
{
    struct query *query = edit->batch->query;
    bool good = json_array_size(path) > 0;

    EACH_ITEM (key, path) {
        size_t at = edit->length;
        if (!(good = good && at < TENANCY_MAX_PATH && json_string_length(key)))
            break;
        edit->path[edit->length++] =
            tenancy_change_key(scratch, at, at ? edit->path[at - 1] : "", json_string_value(key));
    }
    if (!good)
        return fail_as(API_BAD_REQUEST, "a path is a list of 1 to %d keys, none empty",
                       TENANCY_MAX_PATH);
    edit->rule = tenancy_change_rule_find(edit->path, edit->length);
    if (edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT) && edit->action == CHANGE_REMOVE)
        return fail_as(API_REFUSED, "a %s is not removed but retired, with 'stenant %s remove'",
                       edit->length == 2 ? "tenant" : "project",
                       edit->length == 2 ? "tenant" : "project");
    if (edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT) && edit->action == CHANGE_DROP)
        edit->rule = NULL;
    return edit->rule || (edit->action == CHANGE_DROP && query->is_platform_admin) ||
           fail_as(API_REFUSED, "%s can only be changed in the written policy",
                   edit_say_path(edit));
}

static bool read_edit(struct edit *edit, const json_t *asked)
{
    const json_t *value = json_object_get(asked, "value");

    while (!same_text(text_at(asked, "action"), actions[edit->action]))
        if (++edit->action == COUNT_OF(actions))
            return fail_as(API_BAD_REQUEST, "a change's action is set, remove or drop");
    if (!read_path(edit, json_object_get(asked, "path")))
        return false;
    edit->only = edit->action == CHANGE_DROP ? text_at(asked, "id") : NULL;
    if (json_object_size(asked) > 2U + (value != NULL) + (edit->only != NULL))
        return fail_as(API_BAD_REQUEST,
                       "a change has only action, path and value, or for a drop an id");
    if (edit->action != CHANGE_SET)
        return !value || json_is_null(value) || fail_as(API_BAD_REQUEST, "only set takes a value");
    if (!value)
        return fail_as(API_BAD_REQUEST, "there is no value to set");
    if (json_dumpb(asked, NULL, 0, JSON_COMPACT) > LARGEST_VALUE)
        return fail_as(API_TOO_LARGE, "a change is limited to %d KiB", LARGEST_VALUE / 1024);
    edit->value = scratch_json(must(json_deep_copy(value)));
    return true;
}

/* Would it take back what the earlier one has just done? */
static bool undoes(const struct edit *edit, const struct edit *earlier)
{
    if (edit->length > earlier->length || earlier->action == CHANGE_DROP)
        return false;
    for (size_t i = 0; i < edit->length; i++)
        if (strcmp(edit->path[i], earlier->path[i]) != 0)
            return false;
    return edit->length == earlier->length || edit->action != CHANGE_SET || !edit_member_name(edit);
}

bool edits_read(struct batch *batch)
{
    struct query *query = batch->query;
    size_t count = json_array_size(batch->request->changes);

    if (!count || count > MOST_EDITS)
        return fail_as(API_BAD_REQUEST, "give a list of 1 to %d changes", MOST_EDITS);
    batch->authority = query->is_platform_admin ? TENANCY_BY_PLATFORM : TENANCY_BY_TENANT;
    batch->edits = NEW_LIST(struct edit, 2 * count); /* see members_imply() */
    EACH_ITEM (asked, batch->request->changes) {
        struct edit *edit = &batch->edits[batch->count++];
        edit->batch = batch;
        if (!read_edit(edit, asked))
            return false;
        edit->authority = !query->is_platform_admin && edit->rule->by_department
                              ? TENANCY_BY_DEPARTMENT
                              : batch->authority;
        for (const struct edit *earlier = batch->edits; earlier < edit; earlier++)
            if (undoes(edit, earlier))
                return fail_as(API_BAD_REQUEST, "%s is changed twice", edit_say_path(earlier));
    }
    return true;
}

bool edit_is_allowed(const struct edit *edit)
{
    const struct batch *batch = edit->batch;
    const struct tenancy_user *caller = &batch->query->user;

    if (edit->authority == TENANCY_BY_PLATFORM)
        return true;
    const struct tenancy_tenant *department = edit_department(edit);
    /* A tenant below their own would free them of the limits of their roles and members. */
    bool is_above =
        department && administers(batch->before, caller,
                                  department->is_department ? department : department->department);
    if (edit->authority == TENANCY_BY_DEPARTMENT && is_above)
        return true;
    if (edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT))
        return fail_as(API_FORBIDDEN,
                       "you can make a %s only below a department that you administer%s",
                       edit->length == 2 ? "tenant" : "project",
                       administers(batch->before, caller, department)
                           ? "; the platform makes a tenant one with 'department: true'"
                           : "");
    if (edit_is_kind(edit, TENANCY_CHANGE_SETTING) || edit_is_kind(edit, TENANCY_CHANGE_BUDGET))
        return fail_as(
            API_FORBIDDEN, "only the platform's administrators may change %s%s",
            edit_say_path(edit),
            edit->authority == TENANCY_BY_DEPARTMENT ? ", or those of a department above it" : "");
    return is_above || administers(batch->before, caller, edit_tenant(edit, batch->before)) ||
           fail_as(API_FORBIDDEN, "you administer no tenant called %s",
                   tenancy_say_text(edit->path[1]).text);
}

static json_t *say_setting(const char *path, const json_t *value)
{
    const char *text = json_is_string(value) ? json_string_value(value) : json_text(value, 0);
    size_t length = strnlen(text, SHOWN_BYTES);

    while (((unsigned char)text[length] & 0xc0) == 0x80) /* within a character */
        length--;
    return say("set %s to %.*s%s", path, (int)length, text, text[length] ? "..." : "");
}

void edit_tell(struct edit *edit, json_t *events)
{
    static const char *const names[] = {"overlay.set", "overlay.remove", "overlay.drop"};
    const struct batch *batch = edit->batch;
    const char *path = edit_say_path(edit);
    json_t *details = pack("{so sO? ss}", "path", texts_of(edit->path, edit->length), "value",
                           edit->value, "level", tenancy_authorities[edit->authority]);
    struct event_subject subject = {.cluster = batch->session.cluster,
                                    .tenant = edit_tenant_name(edit)};

    if (edit->rule)
        json_object_update_new(details, pack("{sO? sO?}", "before", edit->was, "after", edit->is));
    if (account_tell(edit, details, events))
        return;
    if (edit_member_name(edit) && batch->after && !member_stays_by_group(edit)) {
        append(events,
               dates_tell(edit, member_event(batch, edit->path[1], edit->path[3], details)));
        return;
    }
    json_t *summary =
        edit->value ? say_setting(path, edit->value)
        : edit->only
            ? say("drop one change of %s", path)
            : say("%s %s", edit->action == CHANGE_DROP ? "drop the changes of" : "remove", path);
    append(events, dates_tell(edit, event_new(names[edit->action], subject, summary, details)));
}
