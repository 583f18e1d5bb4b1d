/* The file's list of changes, as a batch leaves it. */
#include "overlay/edit.h"
#include "policy/lookup.h"
#include "util/calendar.h"

enum {
    /* Bytes, so that no tenant can fill the policy to its limit. */
    LARGEST_SHARE = 2 * 1024 * 1024,
};

/* How many keys deeper than the first `length` of the edit's path an entry is; -1 if it is
 * elsewhere. */
static int depth_below(const struct edit *edit, const json_t *entry, size_t length)
{
    const json_t *path = json_object_get(entry, "path");

    for (size_t i = 0; i < length; i++)
        if (!same_text(json_string_value(json_array_get(path, i)), edit->path[i]))
            return -1;
    return (int)(json_array_size(path) - length);
}

static bool is_by(const json_t *entry, enum tenancy_authority authority)
{
    return same_text(text_at(entry, "level"), tenancy_authorities[authority]);
}

static bool is_superseded(const struct edit *edit, const json_t *entry)
{
    int depth = depth_below(edit, entry, edit->length);

    if (depth < 0 || (depth > 0 && edit->action == CHANGE_SET && edit_member_name(edit)))
        return false;
    if (edit->authority != TENANCY_BY_PLATFORM)
        return is_by(entry, edit->authority);
    /* A tenant's tighter limit outlives a change of the limit that it tightens. */
    return !is_by(entry, TENANCY_BY_TENANT) || edit->action == CHANGE_DROP ||
           !(edit_is_kind(edit, TENANCY_CHANGE_LIMIT) ||
             (edit_is_kind(edit, TENANCY_CHANGE_SETTING) && edit->action == CHANGE_SET));
}

/* While an exception holds, a lasting change that it replaces sleeps, with the exception's end as
 * its `from`. To drop the exception wakes it. */
static bool stays(const struct edit *edit, json_t *entry, bool ends_exception)
{
    if (json_object_get(entry, "until"))
        return false;
    if (edit->batch->until)
        put(entry, "from", json_string(edit->batch->until));
    return edit->batch->until || (ends_exception && json_object_del(entry, "from") == 0);
}

static void drop_superseded(struct edit *edit)
{
    json_t *changes = edit->batch->file.changes;
    bool ends_exception = false;

    EACH_ITEM (entry, edit->action == CHANGE_DROP ? changes : NULL)
        ends_exception |= json_object_get(entry, "until") && is_superseded(edit, entry) &&
                          depth_below(edit, entry, edit->length) == 0;
    for (size_t i = json_array_size(changes); i-- > 0;) {
        json_t *entry = json_array_get(changes, i);
        if (!is_superseded(edit, entry))
            continue;
        if (edit->value && edit_member_name(edit) && !json_object_get(entry, "until"))
            json_object_update_missing(edit->value, json_object_get(entry, "value"));
        if (!stays(edit, entry, ends_exception))
            json_array_remove(changes, i);
        edit->supersedes = true;
    }
}

/* What slept until its end wakes. */
static bool drop_one(struct edit *edit)
{
    json_t *changes = edit->batch->file.changes;

    EACH_ITEM (entry, changes) {
        if (!same_text(overlay_entry_id(entry), edit->only) ||
            depth_below(edit, entry, edit->length) != 0 || !is_superseded(edit, entry))
            continue;
        EACH_ITEM (other, changes)
            if (depth_below(edit, other, edit->length) >= 0 &&
                json_equal(json_object_get(other, "from"), json_object_get(entry, "until")))
                json_object_del(other, "from");
        return json_array_remove(changes, entry_at) == 0;
    }
    return false;
}

static void add_entry(struct edit *edit)
{
    struct batch *batch = edit->batch;
    json_t *actor = json_object_get(batch->session.origin, "actor");

    edit->entry =
        scratch_json(pack("{so sO ss* ss sO* ss}", "path", texts_of(edit->path, edit->length),
                          edit->value ? "value" : "remove", edit->value ? edit->value : json_true(),
                          "until", batch->until, "level", tenancy_authorities[edit->authority],
                          "by", actor, "time", say_utc_time(time(NULL), "%FT%TZ").text));
    append(batch->file.changes, json_incref(edit->entry));
}

/* What a department makes counts as part of it. */
static const struct tenancy_tenant *share_of(const struct tenancy_policy *policy, const char *name)
{
    const struct tenancy_tenant *tenant = tenant_named(policy, name);

    while (tenant && tenancy_author(policy, &tenant->account.place) == TENANCY_BY_DEPARTMENT)
        tenant = tenant->department;
    return tenant;
}

static bool within_share(const struct edit *edit)
{
    const struct batch *batch = edit->batch;
    size_t size = 0;

    if (batch->authority == TENANCY_BY_PLATFORM || !edit->value)
        return true;
    const struct tenancy_tenant *own = share_of(batch->after, edit_tenant_name(edit));
    EACH_ITEM (entry, batch->file.changes) {
        if (!is_by(entry, TENANCY_BY_PLATFORM) &&
            share_of(batch->after, overlay_row_tenant(entry)) == own)
            size += json_dumpb(entry, NULL, 0, JSON_COMPACT);
    }
    return size <= LARGEST_SHARE ||
           fail_as(API_TOO_LARGE,
                   "a tenant's changes are limited to %d MiB; drop some, or have them written "
                   "into the policy",
                   LARGEST_SHARE >> 20);
}

static bool enter(struct edit *edit)
{
    if (edit->action == CHANGE_SET && edit_member_name(edit) && !member_prepare(edit) &&
        !edit->batch->until && !edit->is_implied)
        return true;
    if (edit->only)
        edit->supersedes = drop_one(edit);
    else
        drop_superseded(edit);
    edit->changed = true;
    if (edit->action == CHANGE_DROP)
        return edit->supersedes ||
               fail_as(API_REFUSED, "there is no change of %s%s", edit_say_path(edit),
                       edit->authority == TENANCY_BY_PLATFORM
                           ? ""
                           : textf(" by the %s", tenancy_authorities[edit->authority]));
    add_entry(edit);
    return true;
}

static bool load(struct batch *batch)
{
    batch->after = overlay_file_try(&batch->file);
    return batch->after || !batch->before || refuse_faulty(batch);
}

/* The loader is the judge: a change that it would set aside is not made. Sets `*needless` for a
 * removal that has nothing left to hide. */
static bool judge(struct edit *edit, const struct tenancy_change *outcome, bool *needless)
{
    struct batch *batch = edit->batch;
    const char *member = edit_member_name(edit);

    if (outcome->hides.line && batch->authority == TENANCY_BY_PLATFORM)
        add_note("this hides what is written at %s:%" PRIu32, outcome->hides.file,
                 outcome->hides.line);
    *needless = outcome->idle && !batch->until;
    if (!outcome->idle || (edit->action == CHANGE_REMOVE && edit->supersedes))
        return true;
    if (edit->action == CHANGE_SET || !member || *member == '@')
        return fail_as(API_REFUSED, "cannot change %s: %s", edit_say_path(edit), outcome->idle);
    /* Whoever has left may still have associations to prune. */
    edit->changed = false;
    return batch->request->prune || member_refuse_removal(edit);
}

bool entries_make(struct batch *batch)
{
    json_t *changes = batch->file.changes;
    bool again = false;

    EACH_EDIT (edit, batch) {
        if (!enter(edit))
            return false;
    }
    if (!load(batch))
        return false;
    /* The new entries are the last, in the edits' order. */
    size_t at = json_array_size(changes);
    for (size_t i = batch->count; i-- > 0;) {
        bool needless = false;
        if (batch->edits[i].entry &&
            !judge(&batch->edits[i], &batch->after->overlay->changes[--at], &needless))
            return false;
        if (needless)
            json_array_remove(changes, at);
        again |= needless;
    }
    if (again && !load(batch))
        return false;
    const struct tenancy_yaml *tree = batch->before ? tree_in_force(&batch->file.sources) : NULL;
    EACH_EDIT (edit, batch) {
        if (!within_share(edit))
            return false;
        if (!tree || !edit->rule)
            continue;
        bool of_node = edit_has(edit, 0, "nodes") && hosts_in(edit->path[1]).count == 1;
        edit->was = of_node ? scratch_json(node_entry(batch->before, edit->path[1]))
                            : value_at(batch->tree, edit->path, edit->length);
        edit->is = of_node ? scratch_json(node_entry(batch->after, edit->path[1]))
                   : edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT)
                       ? edit->value
                       : value_at(tree, edit->path, edit->length);
    }
    return true;
}
