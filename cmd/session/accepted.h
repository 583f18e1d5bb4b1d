/* What has been accepted and Slurm has yet to show. It is in the books before anything is written
 * to Slurm, and leaves them once that has been read back. The last apply stays, as the policy that
 * ticks follow. False and NULL come with failure(). */
#ifndef STENANT_SESSION_ACCEPTED_H
#define STENANT_SESSION_ACCEPTED_H

#include "session/session.h"

/* How much of the policy is to reach Slurm. The JSON parts may be NULL. */
struct reach {
    bool whole;     /* an apply */
    bool prune;     /* remove, and not only close, what has left */
    bool balances;  /* this cluster's are to be worked out anew */
    bool by_tenant; /* it must leave alone what the site has set with sacctmgr */
    time_t since; /* not 0: what has changed is no file, but the dates that have come since then */
    json_t *accounts; /* {ACCOUNT: true}: it is new, or has other terms */
    json_t *members;  /* {TENANT: {USER: true}}: these users' associations */
    json_t *limits;   /* {TENANT: true}: the settings there that the overlay's change moves */
    json_t *nodes;    /* {NODE: its new tenant, or null} */
};

bool reach_is_empty(const struct reach *reach);

struct accepted {
    json_int_t id;
    json_t *origin; /* see event_origin() */
    json_t *events; /* that tell of it; may be NULL */
    struct reach reach;
    const struct tenancy_sources *sources;        /* NULL if it reaches only balances */
    const struct tenancy_source *earlier_overlay; /* of a delegated change; NULL: there was none */
};

/* Sets its id. It audits nothing. */
bool accepted_add(struct store *store, struct accepted *accepted);

/* The books and the overlay cannot commit together. So a delegated change is declared, then written
 * to the overlay, and then confirmed, which audits its events. */
bool accepted_declare(struct store *store, struct accepted *accepted);
bool accepted_confirm(struct store *store, const struct accepted *accepted);
/* After a writer was killed in between: confirms what the overlay in `sources` shows, and forgets
 * the rest. Call it under the lock, before the overlay is changed again. */
bool accepted_settle(struct store *store, const struct tenancy_sources *sources);

/* The ids of those that wait, oldest first, as [{"id"}]. An apply replaces those before it. */
json_t *accepted_list(struct store *store);
/* Into scratch memory. */
bool accepted_recall(struct store *store, json_int_t id, struct accepted *accepted);
/* Likewise for the latest apply, done or not. Its id stays 0 if the books have none. */
bool accepted_recall_apply(struct store *store, struct accepted *accepted);

/* Slurm shows it. Of an apply, the balances then still wait. */
bool accepted_finish(struct store *store, const struct accepted *accepted);
bool accepted_finish_balances(struct store *store);
/* It goes on waiting, for that cause. With id 0, all do. */
bool accepted_delay(struct store *store, json_int_t id, const char *cause);
bool accepted_withdraw(struct store *store, json_int_t id);

/* For books that were restored: the last apply waits again, under this session's name. */
bool accepted_again(struct session *session);

/* The events of all that waits, as a plan's changes with the "status" of "waiting", and a "cause"
 * that may be null. `sources` are those in force; with NULL, a declared change counts as written.
 */
json_t *accepted_waiting(struct store *store, const struct tenancy_sources *sources);

#endif
