/* A batch from its request to its answer. */
#include "accounting/plan.h"
#include "overlay/edit.h"
#include "overlay/values.h"
#include "render.h"

#include <string.h>

/* The digest of the settings among which all edits are; empty if there are no such. */
static struct tenancy_digest digest_of_settings(const struct batch *batch)
{
    const char *tenant = edit_tenant_name(batch->edits);
    bool together = batch->before != NULL;

    EACH_EDIT (edit, batch) {
        together &= same_text(edit_tenant_name(edit), tenant);
    }
    json_auto_t *values = together ? values_read(&batch->file.sources, tenant) : NULL;
    return values ? values_digest(values) : (struct tenancy_digest){""};
}

static bool check_digest(struct batch *batch)
{
    const char *digest = batch->request->digest;

    if (!digest || strcmp(digest, batch->file.digest.text) == 0)
        return true;
    batch->digest_is_of_settings = *digest && strcmp(digest, digest_of_settings(batch).text) == 0;
    return batch->digest_is_of_settings ||
           query_fail(batch->query, API_CONFLICT,
                      "the policy has been changed since you read it; look again, and repeat the "
                      "change if it is still right");
}

/* A change may be what makes the policy faulty, so a drop must work then too. */
static bool check_edit(const struct edit *edit)
{
    struct query *query = edit->batch->query;

    if (!edit->batch->before && !query->is_platform_admin)
        return query_fail(query, API_CONFLICT,
                          "the written policy has a fault; the platform's administrators must mend "
                          "it first");
    if (!edit->batch->before && edit->action != CHANGE_DROP)
        return query_fail(query, API_CONFLICT, "the policy has a fault: %s", failure());
    return edit_is_allowed(edit);
}

static bool begin(struct batch *batch)
{
    const struct change_request *request = batch->request;
    struct query *query = batch->query;
    bool writing = !request->dry_run;
    const char *command = query->login.kind == LOGIN_SESSION ? "console" : request->command;
    json_auto_t *origin = writing ? event_origin(command, request->reason) : NULL;

    if (writing && !origin)
        return query_fail(query, API_BAD_REQUEST, "%s", failure());
    if (!session_open(&batch->session, writing ? command : NULL, request->reason) ||
        !overlay_file_open(&batch->file, query->policy_path, writing))
        return query_fail(query, API_UNAVAILABLE, "%s", failure());
    if (writing && query->served)
        put(batch->session.origin, "actor", render_text(query->user.name));
    batch->before = overlay_file_try(&batch->file);
    EACH_EDIT (edit, batch) {
        if (!check_edit(edit))
            return false;
    }
    return check_digest(batch);
}

static bool check_outcome(struct batch *batch)
{
    batch->users = must(json_object());
    EACH_EDIT (edit, batch) {
        if (!members_check(edit))
            return false;
    }
    return effects_check(batch);
}

/* The books and the file cannot commit together. An interruption may leave an event without its
 * change, but never a change without its event. */
static bool record(struct batch *batch, const json_t *events)
{
    struct store *store = batch->session.store;
    bool good = overlay_file_prepare(&batch->file) && store_begin(store);

    if (good) {
        EACH_ITEM (event, events) {
            good = good && event_record(store, batch->session.origin, event, true);
        }
        good = store_end(store, good) && overlay_file_commit(&batch->file);
    }
    return good || query_fail(batch->query, API_FAILED, "%s", failure());
}

static json_t *next_digest(const struct batch *batch)
{
    if (batch->request->dry_run)
        return json_string(batch->request->digest ? batch->request->digest
                                                  : batch->file.digest.text);
    if (!batch->after)
        return json_null();
    return json_string(batch->digest_is_of_settings ? digest_of_settings(batch).text
                                                    : batch->after->digest);
}

static json_t *carry_out(struct batch *batch)
{
    json_auto_t *changes = must(json_array());
    bool dry_run = batch->request->dry_run;

    EACH_EDIT (edit, batch) {
        if (edit->changed)
            append(changes, edit_event(edit));
    }
    if (!dry_run && json_array_size(changes) && !record(batch, changes))
        return NULL;
    EACH_ITEM (event, changes) {
        put(event, "status", json_string(dry_run ? "due" : "done"));
    }
    if (!batch->after)
        session_note(&batch->session, "the policy still has a fault; see 'stenant check'");
    batch->session.policy = batch->after;
    json_t *trouble =
        effects_apply(batch, changes)
            ? json_null()
            : say("%s; %s", failure(),
                  dry_run ? "what it means for Slurm is not known"
                          : "the change stands, and 'stenant apply' brings it to Slurm");
    return pack("{sO so so so}", "changes", changes, "notes", session_notes(&batch->session),
                "digest", next_digest(batch), "trouble", trouble);
}

json_t *change_make(struct query *query, const struct change_request *request)
{
    struct batch batch = {.query = query, .request = request, .file = OVERLAY_FILE_CLOSED};
    bool good =
        edits_read(&batch) && begin(&batch) && entries_make(&batch) && check_outcome(&batch);
    json_t *data = good ? carry_out(&batch) : NULL;

    overlay_file_close(&batch.file); /* first, as on_change may run stenant */
    if (session_close(&batch.session, EXIT_YES) != EXIT_YES && data && !text_at(data, "trouble"))
        put(data, "trouble",
            json_string("the change stands, but on_change has not taken it; a tick tries again"));
    tenancy_policy_free(batch.before);
    tenancy_policy_free(batch.after);
    EACH_EDIT (edit, &batch) {
        json_decref(edit->value);
        json_decref(edit->entry);
    }
    json_decref(batch.users);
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
