/* The books and slurmdbd cannot commit together. So changes are first declared in the books, and
 * whoever next holds the lock audits those that Slurm shows and drops the rest. */
#ifndef STENANT_SESSION_INTENT_H
#define STENANT_SESSION_INTENT_H

#include "session/session.h"

struct plan;

/* The steps that change Slurm or the books, in the form that is stored. */
json_t *intent_steps(const struct plan *plan);
bool intent_declare(struct session *session, json_t *steps);

/* Against session->tree, which must be fresh. */
bool intents_settle(struct session *session);

/* The key of a step that the tree does not show; NULL if it shows all. */
const char *intent_first_missing(const struct tree *tree, const json_t *steps);

#endif
