/* What apply, credit and tick do once their session has started. */
#ifndef STENANT_CLI_DUTIES_H
#define STENANT_CLI_DUTIES_H

#include "api/verb.h"
#include "sync/sync.h"

/* Runs the reconciler, and prints what it did and what still waits. `own` may be NULL. EXIT_NO if a
 * removal was refused. */
enum exit_status duties_do(const struct call *call, struct session *session, enum occasion occasion,
                           const struct accepted *own);

#endif
