/* A dynamic node arrives drained (see GATE_FIX). It is opened only after the plugin knows of it,
 * the waiting jobs that it is closed to exclude it, and its owner's reservation holds it. */
#include "sync/nodes/nodes.h"

#include "books/events.h"
#include "client/actions.h"
#include "sync/nodes/ledger.h"

/* {NODE: true}. Those that the plugin has not seen yet are `unseen`, and wait for the next tick. */
static json_t *find_arrivals(struct ledger *ledger, json_t *unseen)
{
    json_t *arrivals = json_object();

    EACH (node, &ledger->survey->nodes)
        if (node->arriving)
            put(arrivals, node->name, json_true());
    json_auto_t *facts =
        json_object_size(arrivals) ? store_read_file(ledger->session->store, "facts.json") : NULL;
    if (facts)
        json_object_update(unseen, arrivals);
    EACH_ITEM (node, json_object_get(facts, "nodes")) {
        json_object_del(unseen, text_at(node, "name"));
    }
    return arrivals;
}

static bool give_turns(const struct ledger *ledger, const json_t *turns)
{
    bool good = true;

    EACH (owned, &ledger->survey->owned) {
        bool is_its_turn = json_object_get(turns, owned->owner);
        if (owned->record->is_flex != is_its_turn &&
            !reservation_set_flex(owned->record->name, is_its_turn))
            good = fail("Slurm refuses to change the reservation %s: %s", owned->record->name,
                        failure());
    }
    return good;
}

static bool follow(struct ledger *ledger, bool nodes_arrive)
{
    struct following following = {ledger_unapplied(ledger),
                                  bare_nodes_update(ledger->session, ledger->changes),
                                  nodes_arrive};
    json_auto_t *turns =
        following.bare ? follow_waiting(ledger->session, &following, ledger->changes) : NULL;

    return turns && give_turns(ledger, turns);
}

/* One that is on its way to an owner is opened by its hand-over. */
static bool open_arrivals(struct ledger *ledger, json_t *arrivals, const json_t *unseen)
{
    json_auto_t *events = json_array();
    bool good = ledger_read(ledger, false) && ledger_look(ledger);

    EACH_PAIR (node, mark, arrivals) {
        const struct node_state *state = ledger_state(ledger, node);
        if (!good || json_object_get(unseen, node) || !state || !state->arriving ||
            text_at(json_object_get(ledger->nodes, node), "next"))
            continue;
        good = node_drain(node, NULL);
        if (good)
            append(events,
                   event_new("node.open",
                             (struct event_subject){.cluster = ledger->session->cluster},
                             say("open the new node %s", node), pack("{ss}", "node", node)));
    }
    return (!json_array_size(events) || ledger_commit(ledger, events)) && good;
}

bool nodes_round(struct session *session, json_t *changes)
{
    struct ledger ledger = {.session = session, .changes = changes};
    json_auto_t *unseen = json_object();

    if (!session->policy)
        return nodes_apply(session, changes);
    bool good = ledger_read(&ledger, false) && (ledger.survey || ledger_look(&ledger));
    json_auto_t *arrivals = good ? find_arrivals(&ledger, unseen) : NULL;
    return good && follow(&ledger, json_object_size(arrivals)) && nodes_apply(session, changes) &&
           (!json_object_size(arrivals) || open_arrivals(&ledger, arrivals, unseen));
}
