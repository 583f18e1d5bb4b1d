/* A plan in words: the events to audit, the changes to show, and notes on what is left alone. */
#include "books/events.h"
#include "client/settings.h"
#include "policy/lookup.h"
#include "session/terms.h"
#include "sync/plan/plan.h"

struct telling {
    struct plan *plan;
    json_t *staying; /* "TENANT/USER" of those who have an association before and after */
    json_t *told;    /* and of those whose coming or going has had its event */
};

static const struct record *record_of(const struct step *step)
{
    return step->record.kind ? &step->record : &step->before;
}

static const char *noun_of(const struct step *step)
{
    enum record_kind kind = record_of(step)->kind;

    if (step->user)
        return "association";
    if (kind == FOR_QOS || kind == FOR_LICENSE)
        return kind == FOR_QOS ? "qos" : "license";
    return kind == FOR_TENANT ? "tenant" : kind == FOR_PROJECT ? "project" : "account";
}

static const char *headline(const struct plan *plan, const struct step *step, const char *verb)
{
    const char *link = same_text(verb, "add") ? "to" : same_text(verb, "remove") ? "from" : "in";
    const char *text = step->user ? textf("%s user %s %s %s", verb, step->user, link, step->account)
                                  : textf("%s %s %s", verb, noun_of(step), step->account);

    const struct record *record = record_of(step);
    if (record->kind == FOR_LICENSE)
        return textf("%s the licence for per_user %s of %s in all of %s", verb, record->resource,
                     record->holder, record->tenant);
    if (step->partition)
        text = joined(text, " for partition ", step->partition);
    if (!same_text(step->cluster, QOS_CLUSTER) &&
        (plan->session->policy->cluster_count > 1 ||
         !same_text(step->cluster, plan->session->cluster)))
        text = joined(text, " on ", step->cluster);
    return text;
}

static const char *membership_key(const struct step *step)
{
    const char *tenant = record_of(step)->tenant;
    return textf("%s/%s", tenant ? tenant : "", step->user);
}

/* A user's first association in a tenant, and their last, is an event about the member. */
static const char *noun_for_event(struct telling *telling, const struct step *step)
{
    if (!step->user || record_of(step)->kind != FOR_MEMBER)
        return noun_of(step);
    const char *key = membership_key(step);
    if (json_object_get(telling->staying, key) || json_object_get(telling->told, key))
        return "association";
    put(telling->told, key, json_true());
    return "member";
}

static json_t *details_of(const struct plan *plan, const struct step *step)
{
    const char *name = record_of(step)->tenant;
    const struct tenancy_account *account = account_named(plan->session->policy, name);
    json_t *details = json_object();

    if (account) {
        put(details, "title", render_text(account->tenant->account.title));
        put(details, "group", render_text(account->tenant->group));
    }
    if (step->member) {
        put(details, "role", render_text(step->member->role->name));
        put(details, "email", render_text(step->member->is_group ? NULL : step->member->email));
        put(details, "via_group", render_text(step->member->is_group ? step->member->name : NULL));
        put(details, "service_account", json_boolean(step->member->service_account));
    }
    if (step->partition)
        put(details, "partition", render_text(step->partition));
    if (step->jobs && (step->leaving ? step->action == ACTION_REMOVE : true))
        put(details, "jobs", json_incref(step->jobs));
    return details;
}

static json_t *event_of(const struct step *step, const char *noun, const char *verb,
                        const char *summary, json_t *details)
{
    const char *name = textf("%s.%s", noun, verb);
    struct event_subject subject = {step->cluster, record_of(step)->tenant, step->account,
                                    step->user};

    if (same_text(step->cluster, QOS_CLUSTER)) {
        put(details, "qos", render_text(step->account));
        subject = (struct event_subject){0};
    } else if (same_text(step->cluster, LICENSE_CLUSTER)) {
        put(details, "license", render_text(step->account));
        subject = (struct event_subject){site_conf.cluster, subject.tenant, NULL,
                                         record_of(step)->holder};
    }

    return event_new(name, subject, render_text(summary), details);
}

static void tell(struct plan *plan, struct step *step, json_t *event)
{
    event_show(plan->changes, json_copy(append(step->events, event)), "due");
}

static void list_settings(const struct step *step, const char **summary, json_t *details)
{
    const json_t *recorded = step->before.settings;
    const char *separator = ": ";
    bool drift = step->before.kind && !step->actual;

    EACH_PAIR (name, value, step->set) {
        const char *from = step->actual ? association_setting(step->actual, name) : NULL;
        const char *to = json_string_value(value);

        if (!step->actual && step_follows_balance(step, name))
            continue;
        put(object_in(details, "settings"), name,
            pack("{so sO}", "from", render_text(from), "to", value));
        *summary =
            joined(*summary, separator,
                   step->actual ? textf("%s %s -> %s", name, from ? from : "none", to ? to : "none")
                                : textf("%s=%s", name, to));
        separator = ", ";
        drift |= json_object_get(recorded, name) && !same_text(text_at(recorded, name), from);
    }
    if (step->is_default) {
        put(details, "default_account", json_true());
        *summary = joined(*summary, separator, "their default account");
    }
    if (drift)
        *summary = joined(*summary, " ",
                          textf("(%s outside stenant)", step->actual ? "changed" : "removed"));
    put(details, "drift", json_boolean(drift));
}

static void tell_change(struct telling *telling, struct step *step)
{
    struct plan *plan = telling->plan;
    bool adds = step->action == ACTION_ADD;
    bool closes =
        step->leaving &&
        (same_text(text_at(step->set, "GrpSubmitJobs"), "0") ||
         same_text(text_at(step->set, step->budget ? step->budget->whole : SETTING_BUDGET), "0"));
    const char *verb = adds ? "add" : closes ? "close" : "change";
    const char *summary = headline(plan, step, verb);
    json_t *details = details_of(plan, step);

    list_settings(step, &summary, details);
    if (!step->leaving)
        summary = joined(summary, "", say_jobs("; this strands the pending jobs ", step->jobs));
    tell(plan, step,
         event_of(step, adds ? noun_for_event(telling, step) : noun_of(step), verb, summary,
                  details));
}

static void tell_removal(struct telling *telling, struct step *step)
{
    struct plan *plan = telling->plan;
    const char *summary = headline(plan, step, "remove");
    json_t *details = details_of(plan, step);

    if (step->action == ACTION_REMOVE) {
        tell(plan, step, event_of(step, noun_for_event(telling, step), "remove", summary, details));
        return;
    }
    if (step->refusal)
        summary = joined(summary, ": ", textf("not while %s", step->refusal));
    summary = joined(summary, "", say_jobs(" ", step->jobs));
    if (step->jobs)
        put(details, "jobs", json_incref(step->jobs));
    json_auto_t *event = event_of(step, noun_of(step), "remove", summary, details);
    event_show(plan->changes, json_copy(event), plan->scope.prune ? "refused" : "needs --prune");
}

/* The site's own limits that a balance is about to take the place of. */
static json_t *replaced_by_terms(const struct step *step, const char **summary)
{
    const json_t *ours = step->before.terms ? step->before.settings : NULL;
    json_t *replaced = json_object();

    if (!step->actual || step->backs_out || !step->record.terms)
        return replaced;
    EACH_PAIR (name, value, step->actual->settings) {
        if (!step_follows_balance(step, name) || json_object_get(ours, name))
            continue;
        put(replaced, name, json_incref(value));
        *summary = joined(*summary, "; ",
                          textf("it replaces %s=%s, which is given back when it ends", name,
                                json_string_value(value)));
    }
    return replaced;
}

static void tell_terms(struct plan *plan, struct step *step)
{
    json_t *from = step->before.terms;
    json_t *to = step->record.terms;

    if (step->action == ACTION_REMOVE || (!from && !to) || json_equal(from, to))
        return;
    struct terms before = terms_read(from), now = terms_read(to);
    const char *summary = textf("%s allocation of %s", to ? "set" : "end", step->account);
    if (to)
        summary = joined(summary, ": ", terms_say(&now));
    if (to && from)
        summary = joined(summary, "; it was ", terms_say(&before));
    json_t *details =
        pack("{sO? sO? so}", "from", from, "to", to, "replaces", replaced_by_terms(step, &summary));
    tell(plan, step, event_of(step, "allocation", to ? "set" : "remove", summary, details));
}

/* Limits that someone else has set where we have applied. */
static void note_foreign_limits(struct plan *plan, const struct step *step)
{
    const json_t *ours = step->record.settings;

    EACH_PAIR (name, value, step->actual->settings) {
        bool follows_balance =
            step_follows_balance(step, name) &&
            (!same_text(step->cluster, plan->session->cluster) || !step->backs_out);
        if (setting_is_limit(name) && !follows_balance && !json_object_get(ours, name) &&
            !json_object_get(step->set, name))
            add_note("%s%s%s has %s=%s, which the policy does not set; it is left alone",
                     step->user ? step->user : "", step->user ? " in " : "", step->account, name,
                     json_string_value(value));
    }
}

static void note_strangers(struct plan *plan)
{
    struct session *session = plan->session;

    EACH_OF (actual, session->tree->associations, session->tree->count) {
        if (actual->user && actual->parent &&
            record_find(&session->applied, actual->parent->key).tenant &&
            !tenancy_map_find(&plan->by_key, actual->key))
            add_note("user %s is in account %s, but not by the policy; they are left alone",
                     actual->user, actual->account);
    }
}

static void find_staying(struct telling *telling)
{
    EACH_STEP (step, telling->plan) {
        if (step->user && step->actual && step->action != ACTION_REMOVE)
            put(telling->staying, membership_key(step), json_true());
    }
}

void plan_describe(struct plan *plan)
{
    json_auto_t *staying = json_object();
    json_auto_t *told = json_object();
    struct telling telling = {plan, staying, told};

    find_staying(&telling);
    EACH_STEP (step, plan) {
        if (step->action == ACTION_ADD || step->action == ACTION_CHANGE)
            tell_change(&telling, step);
        tell_terms(plan, step);
        if (step->leaving)
            tell_removal(&telling, step);
        else if (step->before.kind && step->actual && step->record.tenant)
            note_foreign_limits(plan, step);
    }
    if (!plan->scope.users)
        note_strangers(plan);
}

size_t changes_count(const json_t *changes, const char *status)
{
    size_t count = 0;

    EACH_ITEM (change, changes) {
        count += same_text(text_at(change, "status"), status);
    }
    return count;
}
