/* What a verb needs to compare or change Slurm's accounting. False comes with failure(). */
#ifndef STENANT_SESSION_SESSION_H
#define STENANT_SESSION_SESSION_H

#include "books/store.h"
#include "client/tree.h"
#include "policy/load.h"
#include "session/record.h"

/* Start with a zeroed one. */
struct session {
    const char *cluster; /* slurm.conf's ClusterName */
    struct store *store;
    json_t *origin; /* NULL: it only reads */
    const struct tenancy_policy *policy;
    struct in_force in_force; /* after session_load_policy() */
    struct dbd dbd;
    struct tree *tree;
    struct records applied;
};

/* Opens the books. With a `command` they are locked for writing, and `reason` must be one. */
bool session_open(struct session *session, const char *command, const char *reason);

/* As load_policy(). It comes after the lock, so that whoever waited applies the latest policy. */
enum exit_status session_load_policy(struct session *session, const char *path, bool files_only);

/* Reads Slurm's accounting and the books' record of it. A writer first books what an interrupted
 * one got done. Call it again to see changes. */
bool session_read(struct session *session);
void session_forget_tree(struct session *session);
/* The record alone, which needs no slurmdbd. */
bool session_read_books(struct session *session);
/* Is the account in Slurm, and applied? */
bool account_is_applied(const struct session *session, const char *cluster, const char *account);

/* Sends new events to syslog, unlocks, runs on_change and frees everything. Returns `status`, or
 * worse if one of these fails. */
enum exit_status session_close(struct session *session, enum exit_status status);

/* earlier_events.c: completes the stored records, {KEY: record}, that have no "earlier", from the
 * audit trail, and stores the result if the session writes. False comes with failure(). */
bool earlier_recover(struct session *session, json_t *stored);

/* intent.c: the books and slurmdbd cannot commit together. So changes are first declared in the
 * books, and whoever next holds the lock audits those that Slurm shows and drops the rest. */

struct intent {
    const char *key; /* of an association */
    bool exists;     /* Slurm is to have it, */
    json_t *set;     /* with these settings */
    json_t *record;  /* for the books then: see record_json() */
    json_t *events;
};

bool intents_declare(struct session *session, const struct intent *intents, size_t count);
/* Against session->tree, which must be fresh. */
bool intents_settle(struct session *session);

bool intent_is_shown(const struct intent *intent, const struct tree *tree);

#endif
