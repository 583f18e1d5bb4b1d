/* Who owns which node, by the books, beside what Slurm shows. False comes with failure(). */
#ifndef STENANT_SYNC_NODES_LEDGER_H
#define STENANT_SYNC_NODES_LEDGER_H

#include "sync/nodes/survey.h"

struct ledger {
    struct session *session;
    json_t *changes;    /* borrowed */
    const json_t *only; /* if not NULL, no other node than its keys begins a hand-over */
    /* {NODE: {"owner": see owner.h; and during a hand-over "next", "origin": of the apply that
     * began it, "ready": on_change has succeeded}}. A shared node has no entry. */
    json_t *nodes;
    struct survey *survey; /* NULL: no node has or is to have an owner */
};

/* With `adopt`, the owners in the session's policy matter too. */
bool ledger_read(struct ledger *ledger, bool adopt);

/* Stores `nodes` and audits the events, an array, in one transaction; then shows them as done. */
bool ledger_commit(struct ledger *ledger, const json_t *events);

/* Takes a fresh survey. */
bool ledger_look(struct ledger *ledger);
/* NULL if Slurm has no such node. */
const struct node_state *ledger_state(const struct ledger *ledger, const char *node);

/* Sets `next` wherever the policy asks for another owner. Returns an event for each such node. */
json_t *ledger_adopt(struct ledger *ledger);

/* The host list of the nodes whose owner in the policy has not been applied. */
const char *ledger_unapplied(const struct ledger *ledger);

/* {OWNER: {NODE: true}}: what each reservation should hold, for every owner that has or needs one.
 */
json_t *ledger_holdings(const struct ledger *ledger);

/* About a node with a `next`: "VERB node n2 from tenant fire to user alice". */
json_t *ledger_event(const struct ledger *ledger, const char *name, const char *node,
                     const char *verb);
json_t *ledger_reserve_event(const struct ledger *ledger, const char *owner, json_t *nodes);

#endif
