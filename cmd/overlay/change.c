/* A batch from its request to its answer. */
#include "overlay/change.h"
#include "client/nodes.h"

#include "api/form.h"
#include "books/events.h"
#include "overlay/edit.h"
#include "policy/lookup.h"
#include "sync/nodes/nodes.h"
#include "sync/sync.h"

/* The digest of the settings among which all edits are; empty if there are no such. */
static struct tenancy_digest digest_of_settings(const struct batch *batch,
                                                const struct tenancy_sources *sources)
{
    const char *tenant = edit_tenant_name(batch->edits);
    bool together = batch->before != NULL;

    EACH_EDIT (edit, batch) {
        together &= same_text(edit_tenant_name(edit), tenant);
    }
    json_auto_t *values = together ? values_read(sources, tenant) : NULL;
    return values ? values_digest(values) : (struct tenancy_digest){""};
}

static bool check_digest(struct batch *batch)
{
    const char *digest = batch->request->digest;

    if (!digest || strcmp(digest, batch->file.digest.text) == 0)
        return true;
    batch->digest_is_of_settings =
        *digest && strcmp(digest, digest_of_settings(batch, &batch->file.before.sources).text) == 0;
    return batch->digest_is_of_settings ||
           fail_as(API_CONFLICT,
                   "the policy has been changed since you read it; look again, and repeat the "
                   "change if it is still right");
}

/* A change may be what makes the policy faulty, so a drop must work then too. */
static bool check_edit(const struct edit *edit)
{
    struct query *query = edit->batch->query;

    if (!edit->batch->before && !query->is_platform_admin)
        return fail_as(API_CONFLICT,
                       "the written policy has a fault; the platform's administrators must mend "
                       "it first");
    if (!edit->batch->before && edit->action != CHANGE_DROP)
        return fail_as(API_CONFLICT, "the policy has a fault: %s",
                       in_force_fault(&edit->batch->file.before));
    return edit_is_allowed(edit);
}

static bool begin(struct batch *batch)
{
    const struct change_request *request = batch->request;
    struct query *query = batch->query;
    bool writing = !request->dry_run;

    if (!(writing ? query_begin_change(query, &batch->session, request->command, request->reason)
                  : session_open(&batch->session, NULL, NULL)) ||
        !overlay_file_open(&batch->file, query->policy_path, writing) ||
        (writing && !(accepted_settle(batch->session.store, &batch->file.before.sources) &&
                      query_is_new(query, batch->session.store))))
        return false;
    batch->before = batch->file.before.policy;
    EACH_EDIT (edit, batch) {
        if (!check_edit(edit) ||
            (edit_is_kind(edit, TENANCY_CHANGE_ACCOUNT) && !account_check_new(edit)))
            return false;
    }
    if (!check_digest(batch) ||
        (request->also &&
         !(batch->also = scratch_json(request->also(&batch->session, request->context)))))
        return false;
    if (batch->before) {
        batch->tree = tree_in_force(&batch->file.before.sources);
        members_imply(batch);
    }
    return dates_prepare(batch);
}

static bool check_outcome(struct batch *batch)
{
    batch->users = NEW_OBJECT;
    EACH_EDIT (edit, batch) {
        if (!division_check(edit) || !members_check(edit))
            return false;
    }
    return accounts_check(batch) && feasible_check(batch) && workable_check(batch) &&
           dates_check(batch);
}

static json_t *next_digest(const struct batch *batch)
{
    if (batch->request->dry_run)
        return json_string(batch->request->digest ? batch->request->digest
                                                  : batch->file.digest.text);
    if (!batch->after)
        return json_null();
    return json_string(batch->digest_is_of_settings
                           ? digest_of_settings(batch, &batch->file.sources).text
                           : batch->after->digest);
}

/* Once the file is replaced, the change stands: whoever comes next confirms it, if we do not. */
static bool record(struct batch *batch, struct accepted *accepted)
{
    struct store *store = batch->session.store;

    if (!json_array_size(accepted->events))
        return reach_is_empty(&accepted->reach) || accepted_add(store, accepted);
    if (!overlay_file_prepare(&batch->file) || !accepted_declare(store, accepted) ||
        !overlay_file_commit(&batch->file))
        return false;
    accepted_confirm(store, accepted);
    return true;
}

/* It and bring_about() add to `changes`, and return what went wrong, or null. */
static json_t *foresee(struct session *session, const struct accepted *accepted, json_t *changes)
{
    bool unplanned = false;

    if (reach_is_empty(&accepted->reach) || ((session->tree || session_read(session)) &&
                                             moves_make(session, accepted, changes, &unplanned)))
        return json_null();
    return say("%s; what it means for Slurm is not known", failure());
}

static bool bears_on_budget(const struct batch *batch, const struct reach *reach)
{
    bool bears = false;

    EACH_PAIR (name, mark, reach->accounts)
        bears |= any_metered(batch->before, NULL) || any_metered(batch->after, NULL);
    EACH_PAIR (name, users, reach->members) {
        const struct tenancy_tenant *tenant = tenant_named(batch->after, name);
        EACH_OF (project, tenant ? tenant->projects : NULL, tenant->project_count)
            bears |= project->allocation && project->allocation->per_member.key;
    }
    return bears;
}

static json_t *bring_about(struct batch *batch, const struct accepted *accepted, json_t *changes,
                           const char **waits_for)
{
    struct session *session = &batch->session;
    const struct reach *reach = &accepted->reach;
    json_auto_t *troubles = json_array();
    struct round round = {FOR_CHANGE, reach_is_empty(reach) ? 0 : accepted->id, changes, troubles,
                          .opens_balances = bears_on_budget(batch, reach)};

    reconcile(session, &round);
    if (!round.own_waits && json_object_size(reach->nodes) && !nodes_hand_over(session, changes))
        append(troubles, say("%s; the next tick carries on with the nodes", failure()));
    if (round.own_waits || (round.opens_balances && json_array_size(troubles)))
        *waits_for = "Slurm's accounting has yet to take it, and each tick tries again";
    else if (nodes_are_moving(session->store, hostlist_of(reach->nodes)))
        *waits_for = "a node is being handed over";
    json_auto_t *gaps =
        json_object_size(reach->limits) || round.opens_balances ? enforcement_gaps(session) : NULL;
    EACH_ITEM (gap, gaps) {
        add_note("%s", json_string_value(gap));
    }
    return json_array_size(troubles) ? json_incref(json_array_get(troubles, 0)) : json_null();
}

/* The reconciler's notes, troubles and held jobs may speak of any tenant. */
static void keep_to_tenant(const struct batch *batch, size_t notes, json_t *changes,
                           json_t *trouble)
{
    const char *text = json_string_value(trouble);

    notes_keep(notes);
    for (size_t i = json_array_size(changes); i-- > 0;) {
        bool is_theirs = false;
        EACH_EDIT (edit, batch) {
            is_theirs |= tenancy_tenant_within(
                tenant_named(batch->after, text_at(json_array_get(changes, i), "tenant")),
                edit_tenant(edit, batch->after));
        }
        if (!is_theirs)
            json_array_remove(changes, i);
    }
    if (text && !batch->request->dry_run)
        json_string_set(trouble, "Slurm's accounting has not taken it; the change is recorded, and "
                                 "waits for the next tick");
}

static json_t *carry_out(struct batch *batch, struct accepted *accepted)
{
    struct session *session = &batch->session;
    bool dry_run = batch->request->dry_run;
    const char *waits_for = NULL;

    if (!dry_run && !record(batch, accepted))
        return fail_as(API_FAILED, "%s", failure());
    if (!batch->after)
        add_note("the policy still has a fault; see 'stenant check'");
    json_t *digest = next_digest(batch);
    json_t *changes = json_copy(accepted->events);
    size_t own_notes = notes_count();

    /* That is in force from here on. */
    session->in_force = (struct in_force){.sources = batch->file.sources, .policy = batch->after};
    session->policy = batch->after;

    json_t *trouble = dry_run ? foresee(session, accepted, changes)
                              : bring_about(batch, accepted, changes, &waits_for);
    EACH_ITEM (event, accepted->events) {
        put(event, "status", json_string(dry_run ? "due" : waits_for ? "waiting" : "done"));
    }
    if (batch->authority == TENANCY_BY_TENANT)
        keep_to_tenant(batch, own_notes, changes, trouble);
    json_t *preview = dry_run && batch->before ? preview_make(batch, changes) : NULL;
    return pack("{so so so so ss? so*}", "changes", changes, "notes", notes_take(), "digest",
                digest, "trouble", trouble, "waiting", text_or(waits_for, guarantee_lacks(batch)),
                "preview", preview);
}

static json_t *take(struct batch *batch)
{
    json_auto_t *events = json_array();
    struct accepted accepted = {
        .origin = batch->session.origin,
        .events = events,
        .reach = reach_of(batch),
        .sources = &batch->file.sources,
        .earlier_overlay = tenancy_overlay_among(&batch->file.before.sources),
    };

    EACH_EDIT (edit, batch) {
        if (edit->changed)
            edit_tell(edit, events);
    }
    if (batch->also)
        append(events, json_incref(batch->also));
    if (batch->before)
        affected_note(batch);
    return carry_out(batch, &accepted);
}

json_t *change_make(struct query *query, const struct change_request *request)
{
    struct batch batch = {.query = query, .request = request, .file = OVERLAY_FILE_CLOSED};
    bool good =
        edits_read(&batch) && begin(&batch) && entries_make(&batch) && check_outcome(&batch);
    json_t *data = good ? take(&batch) : NULL;

    overlay_file_close(&batch.file); /* first, as on_change may run stenant */
    if (session_close(&batch.session, EXIT_YES) != EXIT_YES && data && !text_at(data, "trouble"))
        put(data, "trouble",
            json_string("the change stands, but on_change has not taken it; a tick tries again"));

    return data;
}

json_t *change_by_query(struct query *query, const char *command, json_t *changes)
{
    scratch_json(changes);
    /* Before the locks, which nobody else should get to hold. */
    if (!query_administers_any(query))
        return fail_as(API_FORBIDDEN, "you administer no tenant");
    return change_make(query, &(struct change_request){
                                  .changes = changes,
                                  .command = command,
                                  .reason = query_text(query, "reason"),
                                  .digest = query_text(query, "digest"),
                                  .until = query_text(query, "until"),
                                  .dry_run = query_flag(query, "dry_run"),
                              });
}

void changes_set(json_t *changes, json_t *value, const json_t *above, ...)
{
    va_list keys;

    if (!value)
        return;
    json_t *path = must(json_deep_copy(above));
    va_start(keys, above);
    for (const char *key; (key = va_arg(keys, const char *));)
        append(path, render_text(key));
    va_end(keys);
    append(changes, pack("{ss so so}", "action", "set", "path", path, "value", value));
}

void change_print(const struct call *call, json_t *data)
{
    changes_print(call, json_object_get(data, "changes"), false);
    preview_print(json_object_get(data, "preview"));
    if (text_at(data, "waiting") && !text_at(data, "trouble"))
        add_note("it is not in force yet: %s", text_at(data, "waiting"));
}

enum exit_status change_status(const struct call *call, const json_t *data)
{
    (void)call;
    if (text_at(data, "trouble"))
        return trouble("%s", text_at(data, "trouble"));
    return changes_count(json_object_get(data, "changes"), "refused") ? EXIT_NO : EXIT_YES;
}
