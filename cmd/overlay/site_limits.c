/* Limits that the site has set in Slurm by hand. The policy knows nothing of them, so the loader
 * cannot keep a tenant's change from lifting one. */
#include "base/quantity.h"
#include "client/settings.h"
#include "overlay/edit.h"
#include "policy/lookup.h"
#include "sync/sync.h"

static const char *inherited(const struct association *association, const char *name)
{
    while (association && !text_at(association->settings, name))
        association = association->parent;
    return association ? text_at(association->settings, name) : NULL;
}

/* On a user's association, these two take the place of what it would inherit. */
static const char *setting_of(const struct edit *edit)
{
    const char *key = edit->path[edit->length - 1];

    if (!edit->value || !edit_is_kind(edit, TENANCY_CHANGE_LIMIT))
        return NULL;
    if (same_text(key, "running_jobs"))
        return "MaxJobs";
    return same_text(key, "queued_jobs") ? "MaxSubmitJobs" : NULL;
}

static bool check_inherited(const struct edit *edit, const char *name)
{
    const struct batch *batch = edit->batch;
    const struct tree *tree = batch->session.tree;
    uint64_t asked = (uint64_t)json_number_value(edit->value), most = 0;

    if (json_is_string(edit->value) && tenancy_parse_count(json_string_value(edit->value), &asked))
        asked = TENANCY_UNLIMITED;
    EACH_OF (actual, tree->associations, tree->count) {
        const struct tenancy_account *account =
            actual->user ? NULL : account_named(batch->after, actual->account);
        const char *limit =
            account && tenancy_tenant_within(account->tenant, edit_tenant(edit, batch->after))
                ? inherited(actual, name)
                : NULL;
        if (limit && !tenancy_parse_count(limit, &most) && asked > most)
            return fail_as(API_REFUSED,
                           "cannot change %s: a tenant can only tighten the platform's limit, "
                           "and in Slurm account %s has %s=%s",
                           edit_say_path(edit), actual->account, name, limit);
    }
    return true;
}

/* To the policy, a first quota only tightens. */
static bool check_quota(const struct edit *edit)
{
    const struct session *session = &edit->batch->session;
    const char *name = edit_account_name(edit);
    const struct tenancy_account *was = account_named(edit->batch->before, name);
    const struct tenancy_account *is = account_named(edit->batch->after, name);
    const struct association *actual = tree_account(session->tree, session->cluster, name);
    json_t *before = NEW_OBJECT, *after = NEW_OBJECT;

    if (!was || !is || !actual)
        return true;
    quota_settings(before, &was->quota);
    quota_settings(after, &is->quota);
    if (tenancy_account_metered(is) && !tenancy_account_metered(was))
        put(after, budget_settings[tenancy_account_unit(is)].whole, json_true());
    EACH_PAIR (setting, value, after) {
        if (!json_object_get(before, setting) && text_at(actual->settings, setting))
            return fail_as(API_FORBIDDEN,
                           "that would undo %s=%s, which was set in Slurm for %s; ask the "
                           "platform's administrators",
                           setting, text_at(actual->settings, setting), name);
    }
    return true;
}

static bool check_own(struct batch *batch, const char *tenant, json_t *users)
{
    SCRATCH_SCOPE;
    struct plan *plan = plan_make(
        &batch->session,
        (struct plan_scope){.prune = batch->request->prune, .users = users, .tenant = tenant});

    if (!plan)
        return false;
    EACH_STEP (step, plan) {
        const char *name = step_undoes_site_limit(step);
        if (name)
            return fail_as(API_FORBIDDEN,
                           "that would undo %s=%s, which was set in Slurm for %s in %s; ask the "
                           "platform's administrators",
                           name, text_at(step->actual->settings, name), step->user, step->account);
    }
    return true;
}

/* The reconciler spares the limits of an association itself, but not those that it inherits. */
static bool can_be_checked_later(const struct batch *batch)
{
    EACH_EDIT (edit, batch) {
        if (setting_of(edit) ||
            (edit->authority == TENANCY_BY_DEPARTMENT &&
             (edit_is_quota(edit) || edit_is_kind(edit, TENANCY_CHANGE_BUDGET))))
            return false;
    }
    return true;
}

bool site_limits_check(struct batch *batch)
{
    struct session *session = &batch->session;
    bool good = true;

    if (batch->authority == TENANCY_BY_PLATFORM ||
        (!json_object_size(batch->users) && can_be_checked_later(batch)))
        return true;
    if (!session->tree && !session_read(session))
        return can_be_checked_later(batch) ||
               fail("whether that undoes a limit set in Slurm is not known: %s", failure());
    EACH_EDIT (edit, batch) {
        good = good && (!setting_of(edit) || check_inherited(edit, setting_of(edit))) &&
               (edit->authority != TENANCY_BY_DEPARTMENT || check_quota(edit));
    }
    session->policy = batch->after;
    size_t own_notes = notes_count();
    EACH_PAIR (tenant, users, batch->users) {
        good = good && check_own(batch, tenant, users);
    }
    notes_keep(own_notes);
    return good;
}
