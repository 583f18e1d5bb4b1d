/* We keep the books, and Slurm enforces them. False comes with failure(). */
#ifndef STENANT_SYNC_BUDGET_BUDGET_H
#define STENANT_SYNC_BUDGET_BUDGET_H

#include "model/balances.h"
#include "session/session.h"
#include "session/terms.h"

/* A metered project's state at one moment. It is worked out from its terms, credits and jobs each
 * time and never stored, so no renewal can be made twice or missed. */
struct budget {
    const char *account, *high_account; /* the latter NULL for a grant */
    const char *tenant;
    struct terms terms;
    struct period period;
    struct tenancy_balance whole, high;
};

/* Fills in its balances from the books. */
bool budget_work_out(struct store *store, struct budget *budget, time_t now);
/* How much of a period's amount may have been spent at high priority by its month. */
int64_t budget_released(const struct budget *budget, struct period period);

/* After session_read(); the policy may be NULL. Copies usage, audits what has come due, moves
 * Slurm's limits and leaves the balances for the plugin. New events are appended to `changes`. */
bool budgets_update(struct session *session, json_t *changes);

/* notices.c: audits the renewals, expiries and warnings that have come due, each once. */
bool notices_record(struct session *session, const struct budget *budget, time_t now,
                    json_t *changes);

/* When budgets_update() last succeeded; 0: never, -1: failure(). */
time_t budgets_last_update(struct store *store);

#endif
