/* Where a project's usage or its debits are not known in full, its balance may fall and not rise.
 */
#ifndef STENANT_SYNC_BUDGET_UNKNOWN_H
#define STENANT_SYNC_BUDGET_UNKNOWN_H

#include "sync/budget/budget.h"

/* Holds each such balance to what was last published, less what has been used since, and notes why.
 * Call it between working them out and moving Slurm's limits. False comes with failure(). */
bool budgets_hold_unknown(struct session *session, struct budget *budgets, size_t count);

#endif
