#include "books/events.h"
#include "meter/meter.h"
#include "model/ending.h"
#include "policy/lookup.h"
#include "sync/sync.h"
#include "util/calendar.h"

enum {
    NOTICE_SECONDS = 7 * DAY_SECONDS,
};

static const char memo_name[] = "endings";

time_t endings_followed(struct store *store)
{
    json_auto_t *memo = store_recall(store, memo_name);

    return memo ? (time_t)number_at(memo, "followed") : -1;
}

static json_t *event_of(const struct session *session, const struct tenancy_ending *ending,
                        bool is_over)
{
    static const char *const nouns[] = {
        [ENDING_OF_MEMBER] = "member", [ENDING_OF_RULE] = "rule", [ENDING_OF_CHANGE] = "overlay"};
    const struct tenancy_policy *policy = session->in_force.policy;
    struct tenancy_words until = say_until(policy, (time_t)ending->until.time);
    const char *user = ending->member && *ending->member != '@' ? ending->member : NULL;

    return event_new(textf("%s.%s", nouns[ending->kind], is_over ? "expire" : "expiring"),
                     (struct event_subject){session->cluster, ending->tenant, NULL, user},
                     say(is_over ? "%s has ended: it held until %s" : "%s holds only until %s",
                         tenancy_say_ending(scratch, ending), until.text),
                     pack("{sI ss so so so}", "ends", (json_int_t)ending->until.time, "until",
                          until.text, "what", render_text(text_or(ending->what, ending->member)),
                          "email", render_text(ending->email), "admins",
                          administrators_of(tenant_named(policy, ending->tenant))));
}

/* Each is told once, and again if its date is moved. */
static json_t *due_events(const struct session *session, time_t followed)
{
    const struct tenancy_policy *policy = session->in_force.policy;
    json_t *events = NEW_ARRAY;

    EACH_ENDING (ending, policy) {
        bool is_over = ending->until.time <= policy->at;
        if (ending->until.time <= followed || ending->until.time > policy->at + NOTICE_SECONDS)
            continue;
        json_auto_t *event = event_of(session, ending, is_over);
        json_int_t told = store_number(
            session->store, "SELECT count(*) FROM notice WHERE account = '' AND name = ?",
            pack("[s]", text_at(event, "summary")));
        if (told < 0)
            return NULL;
        if (!told)
            append(events, json_incref(event));
    }
    return events;
}

static bool same_projects(const struct tenancy_tenant *was, const struct tenancy_tenant *is,
                          const json_t *moved)
{
    bool same = true;

    EACH_PROJECT (project, is) {
        const struct tenancy_names *one = &project->members,
                                   *other = &was->projects[project - is->projects].members;
        same = same && !json_object_get(moved, project->name) && one->count == other->count &&
               !one->place.line == !other->place.line;
        for (size_t i = 0; same && i < one->count; i++)
            same = same_text(one->items[i], other->items[i]);
    }
    return same;
}

static void add_missing(json_t *members, const char *tenant, json_t *roster, const json_t *other)
{
    EACH_PAIR (user, index, roster)
        if (!json_object_get(other, user))
            put(object_in(members, tenant), user, json_true());
}

/* No date adds or takes away a tenant or a project, so the two policies have the same. */
static bool find_reach(struct session *session, const struct tenancy_policy *before,
                       struct reach *reach)
{
    const struct tenancy_policy *after = session->in_force.policy;
    json_auto_t *old_groups = groups_read(session->store, before);
    json_auto_t *groups = old_groups ? groups_read(session->store, after) : NULL;

    *reach = (struct reach){.by_tenant = true,
                            .since = (time_t)before->at,
                            .accounts = accounts_moved(before, after),
                            .members = NEW_OBJECT,
                            .limits = NEW_OBJECT,
                            .nodes = nodes_moved(before, after, session->cluster)};
    EACH_OF (is, after->tenants, groups ? after->tenant_count : 0) {
        const struct tenancy_tenant *was = &before->tenants[is - after->tenants];
        json_auto_t *old_roster = roster_read(was, old_groups);
        json_auto_t *roster = roster_read(is, groups);
        add_missing(reach->members, is->account.name, old_roster, roster);
        add_missing(reach->members, is->account.name, roster,
                    same_projects(was, is, reach->accounts) ? old_roster : NULL);
        put(reach->limits, is->account.name, json_true());
    }
    return groups;
}

static bool accept(struct session *session, time_t followed)
{
    SCRATCH_SCOPE;
    const struct in_force *in_force = &session->in_force;
    const struct tenancy_policy *before = policy_at(&in_force->sources, followed);
    json_auto_t *origin = event_origin("tick", "its time is over");
    struct accepted accepted = {.origin = origin,
                                .events = NEW_ARRAY,
                                .sources = &in_force->sources,
                                .earlier_overlay = tenancy_overlay_among(&in_force->sources)};

    EACH_ENDING (ending, in_force->policy)
        if (ending->until.time > followed && ending->until.time <= in_force->policy->at)
            append(accepted.events, event_of(session, ending, true));
    return before && find_reach(session, before, &accepted.reach) &&
           accepted_add(session->store, &accepted);
}

bool endings_follow(struct session *session, json_t *changes)
{
    const struct tenancy_policy *policy = session->in_force.policy;
    struct store *store = session->store;
    time_t followed = policy ? endings_followed(store) : 0;

    if (!policy || followed < 0)
        return !policy;
    /* So it is for new books, and after the clock was put back. */
    bool begins = !followed || followed > policy->at;
    bool has_moved = !begins && policy->holds_from > followed;
    json_t *events = due_events(session, begins ? (time_t)policy->at : followed);
    if (!events || (has_moved && site_conf.has_slurmdbd && !accept(session, followed)))
        return false;
    if (!begins && !has_moved && !json_array_size(events))
        return true;

    json_auto_t *memo = pack("{sI}", "followed", (json_int_t)policy->at);
    json_auto_t *origin = event_origin("tick", "due by its date");
    bool good = store_begin(store) && store_remember(store, memo_name, memo);
    EACH_ITEM (event, events)
        good = good && event_record(store, origin, event, true) &&
               store_run(store, "REPLACE INTO notice VALUES ('', ?)",
                         pack("[s]", text_at(event, "summary")));
    if (!store_end(store, good))
        return false;
    EACH_ITEM (event, events)
        event_show(changes, json_incref(event), "done");
    return true;
}
