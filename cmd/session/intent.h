/* The books and slurmdbd cannot commit together. So changes are first declared in the books, and
 * whoever next holds the lock audits those that Slurm shows and drops the rest. */
#ifndef STENANT_SESSION_INTENT_H
#define STENANT_SESSION_INTENT_H

#include "session/session.h"

struct intent {
    const char *key; /* of an association */
    bool exists;     /* Slurm is to have it, */
    json_t *set;     /* with these settings */
    json_t *record;  /* for the books then; NULL: none */
    json_t *events;
};

bool intents_declare(struct session *session, const struct intent *intents, size_t count);
/* Against session->tree, which must be fresh. */
bool intents_settle(struct session *session);

bool intent_is_shown(const struct intent *intent, const struct tree *tree);

#endif
