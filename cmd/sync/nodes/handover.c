/* Each step can be repeated, and the books say which is next, so whoever comes after an
 * interruption carries on. A node stays drained until its new reservation is in place. */
#include "sync/nodes/nodes.h"

#include "books/events.h"
#include "client/actions.h"
#include "sync/nodes/ledger.h"
#include "sync/nodes/queue.h"
#include "util/file.h"

enum {
    HANDOVER_HOOK_SECONDS = 15 * 60,
};

/* Adds `more` to the summary. */
static void show(struct ledger *ledger, json_t *event, const char *status, const char *more)
{
    put(event, "summary", say("%s%s", text_at(event, "summary"), more));
    event_show(ledger->changes, event, status);
}

static void show_waiting(struct ledger *ledger, const char *node, const char *status)
{
    json_t *event = ledger_event(ledger, "node.handover", node, "hand over");
    json_t *jobs = json_object_get(ledger->survey->jobs, node);

    if (jobs)
        put(object_in(event, "details"), "jobs", json_incref(jobs));
    show(ledger, event, status, say_jobs(", after the jobs ", jobs));
}

static bool note_stranded(struct session *session)
{
    json_auto_t *jobs = nodes_stranded_jobs(session->policy);

    if (json_array_size(jobs))
        add_note("%s", say_jobs("the nodes' new owners strand the pending jobs ", jobs));
    return jobs != NULL;
}

static bool is_moving(const struct ledger *ledger, const char *node, const json_t *entry)
{
    return text_at(entry, "next") && ledger_state(ledger, node);
}

static bool plan_changes(struct ledger *ledger)
{
    json_auto_t *holdings = ledger_holdings(ledger);
    json_auto_t *begun = ledger_adopt(ledger);

    if (json_array_size(begun) && !(ledger_look(ledger) && note_stranded(ledger->session)))
        return false;
    EACH_PAIR (owner, nodes, holdings) {
        if (!reservation_is_right(ledger->session, ledger->survey, owner, nodes))
            show(ledger, ledger_reserve_event(ledger, owner, nodes), "due", "");
    }
    EACH_PAIR (node, entry, ledger->nodes) {
        const struct node_state *state = ledger_state(ledger, node);
        if (is_moving(ledger, node, entry))
            show_waiting(ledger, node, state->closed && state->busy ? "draining" : "due");
    }
    return true;
}

static bool begin(struct ledger *ledger)
{
    json_auto_t *events = ledger_adopt(ledger);

    return (!json_array_size(events) || note_stranded(ledger->session)) &&
           ledger_commit(ledger, events);
}

/* A node that someone else has closed keeps their reason, and stays closed afterwards. Every user
 * can read ours, so it names no owner. */
static bool drain(struct ledger *ledger)
{
    bool any = false, good = true;

    EACH_PAIR (node, entry, ledger->nodes) {
        if (!is_moving(ledger, node, entry))
            continue;
        any = true;
        if (!ledger_state(ledger, node)->closed && !flag_at(entry, "ready"))
            good = good && node_drain(node, DRAIN_PREFIX "changing owner");
    }
    return good && (!any || ledger_look(ledger));
}

static bool is_empty(const struct ledger *ledger, const char *node)
{
    const struct node_state *state = ledger_state(ledger, node);

    return state && state->closed && !state->busy;
}

/* Adds to `cleared` the nodes for which it succeeds, each with the owner that it was run for. */
static void run_hooks(struct ledger *ledger, json_t *due, json_t *cleared)
{
    struct session *session = ledger->session;

    EACH_PAIR (node, entry, due) {
        json_t *event = ledger_event(ledger, "node.handover", node, "hand over");
        json_auto_t *whole = event_for_hook(session->origin, event);

        json_object_update(whole, json_object_get(entry, "origin"));
        if (hook_run(session->policy->on_change, whole, HANDOVER_HOOK_SECONDS)) {
            put(cleared, node, json_incref(json_object_get(entry, "next")));
            json_decref(event);
        } else {
            show(ledger, event, "refused",
                 textf(": %s, so it stays drained until a tick succeeds", failure()));
        }
    }
}

/* A wipe may take minutes, and balances must not wait for it. */
static bool clear_by_hook(struct ledger *ledger, json_t *due, int *lock)
{
    struct session *session = ledger->session;
    json_auto_t *cleared = json_object();

    if ((*lock = store_try_lock(session->store, "handover.lock")) < 0) {
        add_note("another stenant is running on_change for nodes");
        return true;
    }
    if (!events_log(session->store))
        return false;
    store_unlock(session->store);
    /* So that it hears of a tenant before that tenant's node. What fails is tried again later. */
    events_deliver(session->store, session->policy->on_change);
    run_hooks(ledger, due, cleared);
    if (!store_relock(session->store) || !ledger_read(ledger, false))
        return false;
    EACH_PAIR (node, next, cleared) {
        json_t *entry = json_object_get(ledger->nodes, node);
        if (json_equal(json_object_get(entry, "next"), next) && is_empty(ledger, node))
            put(entry, "ready", json_true());
    }
    return true;
}

static bool make_ready(struct ledger *ledger, int *lock)
{
    const struct tenancy_policy *policy = ledger->session->policy;
    json_auto_t *due = json_object();

    /* Without a sound policy there is no telling whether it has a hook. */
    EACH_PAIR (node, entry, ledger->nodes) {
        if (!policy || !is_moving(ledger, node, entry) || flag_at(entry, "ready"))
            continue;
        if (same_text(text_at(entry, "next"), text_at(entry, "owner")) ||
            (is_empty(ledger, node) && !policy->on_change))
            put(entry, "ready", json_true());
        else if (is_empty(ledger, node))
            put(due, node, json_incref(entry));
        else
            show_waiting(ledger, node, "draining");
    }
    return !json_object_size(due) ||
           (ledger_commit(ledger, NULL) && clear_by_hook(ledger, due, lock));
}

static bool moves_for(const struct ledger *ledger, const char *owner)
{
    bool moves = false;

    EACH_PAIR (node, entry, ledger->nodes) {
        moves |= flag_at(entry, "ready") && (same_text(text_at(entry, "owner"), owner) ||
                                             same_text(text_at(entry, "next"), owner));
    }
    return moves;
}

/* Reservations may not overlap, so each first gives up what is no longer its own. */
static bool shrink_reservations(struct ledger *ledger, json_t *holdings, json_t *stuck)
{
    bool any = false;

    EACH (owned, &ledger->survey->owned) {
        json_auto_t *kept = json_object();
        EACH_PAIR (node, mark, json_object_get(holdings, owned->owner)) {
            if (same_text(ledger_state(ledger, node)->reserved_for, owned->owner))
                put(kept, node, json_true());
        }
        if (json_object_size(kept) == owned->node_count)
            continue;
        any = true;
        if (!reservation_write(ledger->session, ledger->survey, owned->owner, kept))
            put(stuck, owned->owner, render_text(failure()));
    }
    return !any || ledger_look(ledger);
}

/* Adds to `stuck` why an owner's reservation could not be put right. */
static bool write_reservations(struct ledger *ledger, json_t *stuck)
{
    json_auto_t *holdings = ledger_holdings(ledger);
    json_auto_t *repairs = json_object();
    json_auto_t *events = json_array();

    EACH_PAIR (owner, nodes, holdings) {
        if (!reservation_is_right(ledger->session, ledger->survey, owner, nodes) &&
            !moves_for(ledger, owner))
            put(repairs, owner, ledger_reserve_event(ledger, owner, nodes));
    }
    /* A repair leaves nothing to audit it by later, so the books first show that they can be
     * written. */
    if ((json_object_size(repairs) && !ledger_commit(ledger, NULL)) ||
        !shrink_reservations(ledger, holdings, stuck))
        return false;
    EACH_PAIR (owner, nodes, holdings) {
        json_t *repair = json_object_get(repairs, owner);
        if (!reservation_is_right(ledger->session, ledger->survey, owner, nodes) &&
            !reservation_write(ledger->session, ledger->survey, owner, nodes))
            put(stuck, owner, say("%s", failure()));
        if (repair && text_at(stuck, owner))
            show(ledger, json_incref(repair), "refused", textf(": %s", text_at(stuck, owner)));
        else if (repair)
            append(events, json_incref(repair));
    }
    return !json_array_size(events) || ledger_commit(ledger, events);
}

static bool finish_node(struct ledger *ledger, const char *node, const json_t *stuck)
{
    json_t *entry = json_object_get(ledger->nodes, node);
    const char *next = text_at(entry, "next");
    const char *why = text_at(stuck, text_at(stuck, next) ? next : text_at(entry, "owner"));
    bool stays = same_text(next, text_at(entry, "owner"));
    json_t *event = ledger_event(ledger, stays ? "node.keep" : "node.handover", node, "hand over");

    if (why) {
        show(ledger, event, "refused", textf(": %s", why));
        return true;
    }
    json_auto_t *events = pack("[o]", event);
    const struct node_state *state = ledger_state(ledger, node);
    if (state && state->ours && !node_drain(node, NULL))
        return false;
    if (json_object_get(entry, "origin"))
        put(event, "origin", json_incref(json_object_get(entry, "origin")));
    if (*next)
        put(ledger->nodes, node, pack("{ss}", "owner", next));
    else
        json_object_del(ledger->nodes, node);
    return ledger_commit(ledger, events);
}

static bool finish(struct ledger *ledger)
{
    json_auto_t *stuck = json_object();
    json_auto_t *ready = json_object();
    bool good = true;

    EACH_PAIR (node, entry, ledger->nodes) {
        if (flag_at(entry, "ready") && is_moving(ledger, node, entry))
            put(ready, node, json_true());
    }
    if ((json_object_size(ready) && !ledger_commit(ledger, NULL)) ||
        !write_reservations(ledger, stuck))
        return false;
    EACH_PAIR (node, mark, ready) {
        good = good && finish_node(ledger, node, stuck);
    }
    return good;
}

bool nodes_apply(struct session *session, json_t *changes)
{
    struct ledger ledger = {.session = session, .changes = changes};
    CLOSED int lock = -1;

    return ledger_read(&ledger, false) &&
           (!ledger.survey || (drain(&ledger) && make_ready(&ledger, &lock) && finish(&ledger)));
}

bool nodes_hand_over(struct session *session, json_t *changes)
{
    struct ledger ledger = {.session = session, .changes = changes};

    if (!session->policy->on_change)
        return nodes_apply(session, changes);
    if (!ledger_read(&ledger, false) || !drain(&ledger))
        return false;
    add_note("once a node is empty, a tick runs on_change and hands it over");
    return true;
}

bool nodes_begin(struct session *session, json_t *changes, const json_t *only)
{
    struct ledger ledger = {.session = session, .changes = changes, .only = only};

    return ledger_read(&ledger, true) &&
           (!ledger.survey || (session->origin ? begin(&ledger) : plan_changes(&ledger)));
}
