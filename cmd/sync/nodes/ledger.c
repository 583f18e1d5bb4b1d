#include "sync/nodes/ledger.h"

#include "books/events.h"
#include "sync/nodes/owner.h"

static const char memo_name[] = "nodes";

const struct node_state *ledger_state(const struct ledger *ledger, const char *node)
{
    return ledger->survey ? tenancy_map_find(&ledger->survey->by_name, node) : NULL;
}

bool ledger_look(struct ledger *ledger)
{
    bool with_jobs = false;

    EACH_PAIR (node, entry, ledger->nodes) {
        with_jobs |= text_at(entry, "next") && (!ledger->survey || ledger_state(ledger, node));
    }
    struct survey *survey = survey_take(with_jobs);
    ledger->survey = survey ? survey : ledger->survey;
    return survey != NULL;
}

bool ledger_read(struct ledger *ledger, bool adopt)
{
    const struct tenancy_policy *policy = ledger->session->policy;

    ledger->survey = NULL;
    if (!(ledger->nodes = scratch_json(store_recall(ledger->session->store, memo_name))))
        return false;
    if (!json_object_size(ledger->nodes) && !(adopt && policy && policy->nodes))
        return true;
    bool books_are_new = !json_object_size(ledger->nodes);
    if (!ledger_look(ledger))
        return false;
    /* Books that were lost must not cost an owner a wipe of their nodes. */
    EACH (node, &ledger->survey->nodes)
        if (books_are_new && node->reserved_for)
            put(ledger->nodes, node->name, pack("{ss}", "owner", node->reserved_for));
    return true;
}

bool ledger_commit(struct ledger *ledger, const json_t *events)
{
    struct session *session = ledger->session;
    bool good =
        store_begin(session->store) && store_remember(session->store, memo_name, ledger->nodes);

    EACH_ITEM (event, events) {
        /* A tick that ends a hand-over does so for the reason of the apply that began it. */
        json_auto_t *origin = json_copy(session->origin);
        json_object_update(origin, json_object_get(event, "origin"));
        json_object_del(event, "origin");
        good = good && event_record(session->store, origin, event,
                                    !same_text(text_at(event, "event"), "node.handover"));
    }
    if (!store_end(session->store, good))
        return false;
    EACH_ITEM (event, events) {
        event_show(ledger->changes, json_incref(event), "done");
    }
    return true;
}

static const char *say_owner(const char *owner)
{
    size_t kind = strcspn(owner, "-");

    return *owner ? textf("%.*s %s", (int)kind, owner, owner + kind + (owner[kind] != '\0'))
                  : "the shared nodes";
}

static json_t *describe_owner(const char *owner)
{
    return pack("{so so}", "tenant", render_text(owner_name(owner, OWNER_TENANT)), "user",
                render_text(owner_name(owner, OWNER_USER)));
}

static struct event_subject subject_of(const struct ledger *ledger, const char *owner)
{
    return (struct event_subject){ledger->session->cluster, owner_name(owner, OWNER_TENANT), NULL,
                                  owner_name(owner, OWNER_USER)};
}

json_t *ledger_event(const struct ledger *ledger, const char *name, const char *node,
                     const char *verb)
{
    const json_t *entry = json_object_get(ledger->nodes, node);
    const char *owner = text_at(entry, "owner"), *next = text_at(entry, "next");
    const char *from = say_owner(owner), *to = say_owner(next);
    json_t *summary = same_text(owner, next)
                          ? say("keep node %s with %s after all", node, to)
                          : say("%s node %s from %s to %s", verb, node, from, to);

    return event_new(name, subject_of(ledger, *next ? next : owner), summary,
                     pack("{so so so}", "node", render_text(node), "from", describe_owner(owner),
                          "to", describe_owner(next)));
}

json_t *ledger_reserve_event(const struct ledger *ledger, const char *owner, json_t *nodes)
{
    const char *list = hostlist_of(nodes);

    return event_new("node.reserve", subject_of(ledger, owner),
                     say("put right the reservation of %s, to hold %s", say_owner(owner),
                         *list ? list : "nothing"),
                     pack("{so}", "nodes", render_text(list)));
}

/* The owner that the books have it with, or on its way to. */
static bool is_heading_for(const struct ledger *ledger, const char *node, const char *owner)
{
    const json_t *entry = json_object_get(ledger->nodes, node);
    const char *heading = text_at(entry, text_at(entry, "next") ? "next" : "owner");

    return same_text(heading ? heading : "", owner);
}

/* For a node that is not there, the hand-over takes place when it comes. */
static void adopt_node(struct ledger *ledger, const char *node, json_t *events)
{
    struct session *session = ledger->session;
    const char *wanted = owner_of(tenancy_node_rule_find(session->policy, session->cluster, node));
    json_t *entry = json_object_get(ledger->nodes, node);

    if ((ledger->only && !json_object_get(ledger->only, node)) ||
        is_heading_for(ledger, node, wanted))
        return;
    if (session->policy->warn_only) {
        add_note("in warn mode, no node changes its owner");
        return;
    }
    if (!entry)
        entry = put(ledger->nodes, node, pack("{ss}", "owner", ""));
    put(entry, "next", render_text(wanted));
    json_object_del(entry, "ready");
    if (session->origin)
        put(entry, "origin",
            pack("{sO sO}", "actor", json_object_get(session->origin, "actor"), "reason",
                 json_object_get(session->origin, "reason")));
    if (ledger_state(ledger, node))
        append(events, ledger_event(ledger, "node.drain", node, "drain, to hand over,"));
    else if (!*wanted && same_text(text_at(entry, "owner"), ""))
        json_object_del(ledger->nodes, node);
}

static void note_absent(struct ledger *ledger)
{
    struct session *session = ledger->session;
    const struct tenancy_nodes *rules = session->policy->nodes;
    json_auto_t *unknown = json_object();

    for (const struct tenancy_node_rule *rule = rules ? rules->first : NULL; rule;
         rule = rule->next) {
        if (tenancy_node_rule_holds_on(rule, session->cluster) && !ledger_state(ledger, rule->name))
            put(unknown, rule->name, json_true());
        else if (!tenancy_node_rule_holds_on(rule, session->cluster) && rule->owner_place.line)
            add_note("the nodes of cluster %s are handed over by an apply there", rule->cluster);
    }

    if (json_object_size(unknown))
        add_note("the policy names nodes that Slurm does not show: %s", hostlist_of(unknown));
}

#define EACH_OWNED(rule, session)                                                                  \
    for (const struct tenancy_node_rule *(rule) =                                                  \
             (session)->policy->nodes ? (session)->policy->nodes->first : NULL;                    \
         (rule); (rule) = (rule)->next)                                                            \
        if ((rule)->owner_place.line && tenancy_node_rule_holds_on(rule, (session)->cluster))

json_t *ledger_adopt(struct ledger *ledger)
{
    json_auto_t *known = json_object();
    json_t *events = json_array();

    note_absent(ledger);
    EACH (node, &ledger->survey->nodes)
        object_in(known, node->name);
    json_object_update_missing(known, ledger->nodes);
    EACH_OWNED (rule, ledger->session) {
        object_in(known, rule->name);
    }
    EACH_PAIR (node, state, known) {
        adopt_node(ledger, node, events);
    }
    return events;
}

const char *ledger_unapplied(const struct ledger *ledger)
{
    json_auto_t *nodes = json_object();

    EACH_OWNED (rule, ledger->session) {
        if (!is_heading_for(ledger, rule->name, owner_of(rule)))
            put(nodes, rule->name, json_true());
    }
    return hostlist_of(nodes);
}

json_t *ledger_holdings(const struct ledger *ledger)
{
    json_t *holdings = json_object();

    EACH (owned, &ledger->survey->owned)
        object_in(holdings, owned->owner);
    EACH_PAIR (node, entry, ledger->nodes) {
        const char *owner = text_at(entry, flag_at(entry, "ready") ? "next" : "owner");
        const struct node_state *state = ledger_state(ledger, node);
        /* Slurm would not delete a dynamic node that is in a reservation. */
        if (owner && *owner && state && !state->leaving)
            put(object_in(holdings, owner), node, json_true());
    }
    return holdings;
}
