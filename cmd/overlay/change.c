#include "accounting/plan.h"
#include "accounting/quota.h"
#include "admit/member.h"
#include "overlay/edit.h"
#include "render.h"
#include "slurm/exported.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

enum {
    LARGEST_VALUE = 64 * 1024, /* bytes, as JSON */
    /* So that no tenant can fill the policy to its limit. */
    LARGEST_SHARE = 2 * 1024 * 1024,
};

const struct tenancy_tenant *edit_tenant(const struct edit *edit,
                                         const struct tenancy_policy *policy)
{
    const struct tenancy_account *account =
        policy && edit->length > 1 && same_text(edit->path[0], "tenants")
            ? tenancy_map_find(&policy->accounts, edit->path[1])
            : NULL;

    return account && account == &account->tenant->account ? account->tenant : NULL;
}

static bool is_kind(const struct edit *edit, enum tenancy_change_kind kind)
{
    return edit->rule && edit->rule->kind == kind;
}

const char *edit_member_name(const struct edit *edit)
{
    return is_kind(edit, TENANCY_CHANGE_MEMBER) ? edit->path[3] : NULL;
}

static const char *dotted(struct edit *edit)
{
    const char *text = "";

    for (size_t i = 0; i < edit->length; i++)
        text = must(tenancy_arena_printf(&edit->query->arena, "%s%s%s", text, i ? "." : "",
                                         tenancy_say_text(edit->path[i]).text));
    return text;
}

static json_t *path_as_json(const struct edit *edit)
{
    json_t *path = must(json_array());

    for (size_t i = 0; i < edit->length; i++)
        append(path, render_text(edit->path[i]));
    return path;
}

static size_t size_of(const json_t *value)
{
    return json_dumpb(value, NULL, 0, JSON_ENCODE_ANY | JSON_COMPACT);
}

static bool read_request(struct edit *edit)
{
    const struct change_request *request = edit->request;
    struct query *query = edit->query;

    EACH_ITEM (key, request->path) {
        size_t at = edit->length;
        if (at == TENANCY_MAX_PATH || !json_string_length(key))
            return query_fail(query, API_BAD_REQUEST, "a path has 1 to %d keys, none of them empty",
                              TENANCY_MAX_PATH);
        edit->path[edit->length++] = tenancy_change_key(
            &query->arena, at, at ? edit->path[at - 1] : "", json_string_value(key));
    }
    if (!edit->length)
        return query_fail(query, API_BAD_REQUEST, "the path is empty");
    edit->rule = tenancy_change_rule_find(edit->path, edit->length);
    edit->authority = query->is_platform_admin ? TENANCY_BY_PLATFORM : TENANCY_BY_TENANT;
    if (!edit->rule && (request->action != CHANGE_DROP || !query->is_platform_admin))
        return query_fail(query, API_REFUSED, "%s can only be changed in the written policy",
                          dotted(edit));
    if (request->action != CHANGE_SET)
        return true;
    if (!request->value)
        return query_fail(query, API_BAD_REQUEST, "there is no value to set");
    if (size_of(request->value) + size_of(request->path) > LARGEST_VALUE)
        return query_fail(query, API_TOO_LARGE, "a change is limited to %d KiB",
                          LARGEST_VALUE / 1024);
    edit->value = must(json_deep_copy(request->value));
    return true;
}

static bool may_change(struct edit *edit)
{
    const struct tenancy_tenant *tenant = edit_tenant(edit, edit->before);
    const struct tenancy_member *caller =
        tenant ? tenancy_member_find(edit->before, tenant, &edit->query->user) : NULL;

    if (edit->authority == TENANCY_BY_PLATFORM)
        return true;
    if (is_kind(edit, TENANCY_CHANGE_SETTING))
        return query_fail(edit->query, API_FORBIDDEN,
                          "only the platform's administrators may change %s", dotted(edit));
    return (caller && same_text(caller->role->name, "admin")) ||
           query_fail(edit->query, API_FORBIDDEN, "you administer no tenant called %s",
                      tenancy_say_text(edit->path[1]).text);
}

static bool begin(struct edit *edit)
{
    const struct change_request *request = edit->request;
    struct query *query = edit->query;
    bool writing = !request->dry_run;
    json_auto_t *origin = writing ? event_origin(request->command, request->reason) : NULL;

    if (writing && !origin)
        return query_fail(query, API_BAD_REQUEST, "%s", failure());
    if (!session_open(&edit->session, writing ? request->command : NULL, request->reason) ||
        !overlay_file_open(&edit->file, query->policy_path, writing))
        return query_fail(query, API_UNAVAILABLE, "%s", failure());
    if (writing && query->served)
        put(edit->session.origin, "actor", render_text(query->user.name));
    struct tenancy_digest digest = tenancy_sources_digest(&edit->file.sources);

    /* A change may be what makes the policy faulty, so a drop must work then too. */
    edit->before = overlay_file_try(&edit->file);
    if (!edit->before && !query->is_platform_admin)
        return query_fail(query, API_CONFLICT,
                          "the written policy has a fault; the platform's administrators must mend "
                          "it first");
    if (!edit->before && request->action != CHANGE_DROP)
        return query_fail(query, API_CONFLICT, "the policy has a fault: %s", failure());
    if (!may_change(edit))
        return false;
    if (request->digest && strcmp(request->digest, digest.text) != 0)
        return query_fail(query, API_CONFLICT,
                          "the policy has been changed since you read it; look again, and repeat "
                          "the change if it is still right");
    return true;
}

/* How many keys deeper than the edit's path an entry is; -1 if it is elsewhere. */
static int depth_below(const struct edit *edit, const json_t *entry, size_t length)
{
    const json_t *path = json_object_get(entry, "path");

    for (size_t i = 0; i < length; i++)
        if (!same_text(json_string_value(json_array_get(path, i)), edit->path[i]))
            return -1;
    return (int)(json_array_size(path) - length);
}

static bool is_tenants(const json_t *entry)
{
    return same_text(text_at(entry, "level"), tenancy_authorities[TENANCY_BY_TENANT]);
}

static bool is_superseded(const struct edit *edit, const json_t *entry)
{
    int depth = depth_below(edit, entry, edit->length);
    enum change_action action = edit->request->action;

    if (depth < 0 || (depth > 0 && action == CHANGE_SET && is_kind(edit, TENANCY_CHANGE_MEMBER)))
        return false;
    if (edit->authority == TENANCY_BY_TENANT)
        return is_tenants(entry);
    /* A tenant's tighter limit outlives a change of the limit that it tightens. */
    return !is_tenants(entry) || action == CHANGE_DROP ||
           !(is_kind(edit, TENANCY_CHANGE_LIMIT) ||
             (is_kind(edit, TENANCY_CHANGE_SETTING) && action == CHANGE_SET));
}

/* Returns how many there were. */
static size_t drop_superseded(struct edit *edit)
{
    json_t *changes = edit->file.changes;
    size_t count = 0;

    for (size_t i = json_array_size(changes); i-- > 0;) {
        json_t *entry = json_array_get(changes, i);
        if (!is_superseded(edit, entry))
            continue;
        if (edit->value && edit_member_name(edit))
            json_object_update_missing(edit->value, json_object_get(entry, "value"));
        json_array_remove(changes, i);
        count++;
    }
    return count;
}

static void add_entry(struct edit *edit)
{
    json_t *entry = append(edit->file.changes, pack("{so}", "path", path_as_json(edit)));
    json_t *actor = json_object_get(edit->session.origin, "actor");
    time_t now = time(NULL);
    char stamp[sizeof("2000-01-01T00:00:00Z")];
    struct tm parts;

    strftime(stamp, sizeof(stamp), "%FT%TZ", gmtime_r(&now, &parts));
    put(entry, edit->value ? "value" : "remove",
        edit->value ? json_incref(edit->value) : json_true());
    put(entry, "level", json_string(tenancy_authorities[edit->authority]));
    if (actor)
        put(entry, "by", json_incref(actor));
    put(entry, "time", json_string(stamp));
}

static bool within_share(struct edit *edit)
{
    size_t size = 0;

    if (edit->authority == TENANCY_BY_PLATFORM || !edit->value)
        return true;
    EACH_ITEM (entry, edit->file.changes) {
        if (is_tenants(entry) && depth_below(edit, entry, 2) >= 0)
            size += size_of(entry);
    }
    return size <= LARGEST_SHARE ||
           query_fail(edit->query, API_TOO_LARGE,
                      "a tenant's changes are limited to %d MiB; drop some, or have them written "
                      "into the policy",
                      LARGEST_SHARE >> 20);
}

static bool try_changes(struct edit *edit)
{
    tenancy_policy_free(edit->after);
    edit->after = overlay_file_try(&edit->file);
    return edit->after || !edit->before || query_fail(edit->query, API_REFUSED, "%s", failure());
}

/* The loader is the judge: a change that it would set aside is not made. */
static bool make_candidate(struct edit *edit)
{
    enum change_action action = edit->request->action;

    if (action == CHANGE_SET && edit_member_name(edit) && !member_prepare(edit))
        return try_changes(edit);
    size_t dropped = drop_superseded(edit);
    edit->changed = true;
    if (action == CHANGE_DROP && !dropped)
        return query_fail(edit->query, API_REFUSED, "there is no change of %s%s", dotted(edit),
                          edit->authority == TENANCY_BY_TENANT ? " by the tenant" : "");
    if (action == CHANGE_DROP)
        return try_changes(edit);
    add_entry(edit);
    if (!within_share(edit) || !try_changes(edit))
        return false;

    size_t last = edit->after->overlay->count - 1;
    const struct tenancy_change *outcome = &edit->after->overlay->changes[last];
    if (outcome->hides.line && edit->authority == TENANCY_BY_PLATFORM)
        session_note(&edit->session, "this hides what is written at %s:%" PRIu32,
                     outcome->hides.file, outcome->hides.line);
    if (!outcome->idle)
        return true;
    if (action == CHANGE_REMOVE && dropped) {
        json_array_remove(edit->file.changes, last);
        return try_changes(edit);
    }
    if (action == CHANGE_SET || !edit_member_name(edit) || *edit_member_name(edit) == '@')
        return query_fail(edit->query, API_REFUSED, "cannot change %s: %s", dotted(edit),
                          outcome->idle);
    /* Whoever has left may still have associations to prune. */
    json_array_remove(edit->file.changes, last);
    edit->changed = false;
    return edit->request->prune ? try_changes(edit) : member_refuse_removal(edit);
}

static bool has_slurmdbd(void)
{
    const char *type = slurm_conf.accounting_storage_type;

    return type && strstr(type, "slurmdbd");
}

/* One limit on a resource that Slurm does not track would stop every apply, for all tenants. */
static bool check_tracked(struct edit *edit)
{
    if (!edit->before || !edit->after || !has_slurmdbd())
        return true;
    json_auto_t *before = accounting_needed_tres(edit->before);
    json_auto_t *after = accounting_needed_tres(edit->after);
    struct session *session = &edit->session;

    EACH_ITEM (name, after) {
        bool is_new = true;
        EACH_ITEM (known, before) {
            is_new &= !json_equal(name, known);
        }
        if (!is_new)
            continue;
        if (!session->tree && !session_read(session))
            return query_fail(edit->query, API_UNAVAILABLE, "%s", failure());
        if (!json_object_get(session->tree->tres_ids,
                             lower_case(&edit->query->arena, json_string_value(name))))
            return query_fail(edit->query, API_REFUSED,
                              "Slurm does not track %s: it is not in AccountingStorageTRES",
                              json_string_value(name));
    }
    return true;
}

static json_t *describe(struct edit *edit)
{
    static const char *const names[] = {"overlay.set", "overlay.remove", "overlay.drop"};
    enum change_action action = edit->request->action;
    json_t *details = pack("{so sO? ss}", "path", path_as_json(edit), "value", edit->value, "level",
                           tenancy_authorities[edit->authority]);
    struct event_subject subject = {.cluster = edit->session.cluster};

    if (edit_member_name(edit) && edit->after && !member_stays_by_group(edit))
        return member_event(edit, details);
    if (edit->length > 1 && same_text(edit->path[0], "tenants"))
        subject.tenant = edit->path[1];
    char *value = edit->value ? must(json_dumps(edit->value, JSON_ENCODE_ANY)) : NULL;
    json_t *summary =
        value
            ? say("set %s to %.200s", dotted(edit),
                  json_is_string(edit->value) ? json_string_value(edit->value) : value)
            : say("%s %s", action == CHANGE_DROP ? "drop the changes of" : "remove", dotted(edit));
    free(value);
    return event_new(names[action], subject, summary, details);
}

/* The books and the file cannot commit together. An interruption may leave an event without its
 * change, but never a change without its event. */
static bool record(struct edit *edit, const json_t *event)
{
    struct store *store = edit->session.store;

    if (!overlay_file_prepare(&edit->file) || !store_begin(store) ||
        !store_end(store, event_record(store, edit->session.origin, event, true)) ||
        !overlay_file_commit(&edit->file))
        return query_fail(edit->query, API_FAILED, "%s", failure());
    return true;
}

static bool apply_to_slurm(struct edit *edit, json_t *changes)
{
    struct session *session = &edit->session;
    const char *name = edit_member_name(edit);

    if (!has_slurmdbd() || !edit->after)
        return true;
    if (!edit->rule || (name && *name == '@') ||
        (is_kind(edit, TENANCY_CHANGE_SETTING) && !same_text(edit->path[0], "specs")))
        session_note(session, "'stenant plan' shows what of this is left for 'stenant apply'");
    if (!edit->users)
        return true;
    struct plan_scope scope = {
        .prune = edit->request->prune, .users = edit->users, .tenant = edit->path[1]};
    /* A plan's notes may speak of any tenant. */
    json_auto_t *own_notes = must(json_copy(session->notes));
    struct plan *plan = session_read(session) ? plan_make(session, scope) : NULL;
    bool good = plan && (edit->request->dry_run || plan_apply(plan));
    if (good)
        json_array_extend(changes, plan->changes);
    plan_free(plan);
    if (edit->authority == TENANCY_BY_TENANT) {
        json_object_clear(session->notes);
        json_object_update(session->notes, own_notes);
    }
    return good;
}

static json_t *carry_out(struct edit *edit)
{
    json_auto_t *changes = must(json_array());
    bool dry_run = edit->request->dry_run;

    if (edit->changed) {
        json_t *event = append(changes, describe(edit));
        if (!dry_run && !record(edit, event))
            return NULL;
        put(event, "status", json_string(dry_run ? "due" : "done"));
    }
    if (!edit->after)
        session_note(&edit->session, "the policy still has a fault; see 'stenant check'");
    edit->session.policy = edit->after;
    json_t *trouble =
        apply_to_slurm(edit, changes)
            ? json_null()
            : say("%s; %s", failure(),
                  dry_run ? "what it means for Slurm is not known"
                          : "the change stands, and 'stenant apply' brings it to Slurm");
    return pack("{sO so ss? so}", "changes", changes, "notes", session_notes(&edit->session),
                "digest", edit->after ? edit->after->digest : NULL, "trouble", trouble);
}

json_t *change_make(struct query *query, const struct change_request *request)
{
    struct edit edit = {.query = query, .request = request, .file = OVERLAY_FILE_CLOSED};
    bool good = read_request(&edit) && begin(&edit) && make_candidate(&edit) &&
                members_check(&edit) && check_tracked(&edit);
    json_t *data = good ? carry_out(&edit) : NULL;

    overlay_file_close(&edit.file); /* first, as on_change may run stenant */
    if (session_close(&edit.session, EXIT_YES) != EXIT_YES && data && !text_at(data, "trouble"))
        put(data, "trouble",
            json_string("the change stands, but on_change has not taken it; a tick tries again"));
    tenancy_policy_free(edit.before);
    tenancy_policy_free(edit.after);
    json_decref(edit.value);
    json_decref(edit.users);
    return data;
}

enum exit_status change_print(const struct call *call, json_t *data)
{
    json_auto_t *owned = data;
    json_auto_t *notes = must(json_object());
    json_t *changes = json_object_get(owned, "changes");

    EACH_ITEM (note, json_object_get(owned, "notes")) {
        if (json_is_string(note))
            put(notes, json_string_value(note), json_incref(note));
    }
    enum exit_status status =
        call->json ? render_json(owned)
                   : changes_print(call, &(struct session){.notes = notes}, changes, false);
    if (text_at(owned, "trouble"))
        return trouble("%s", text_at(owned, "trouble"));
    return status == EXIT_YES && changes_count(changes, "refused") ? EXIT_NO : status;
}
