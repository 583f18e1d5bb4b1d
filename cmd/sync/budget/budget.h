/* We keep the books, and Slurm enforces them. False comes with failure(). */
#ifndef STENANT_SYNC_BUDGET_BUDGET_H
#define STENANT_SYNC_BUDGET_BUDGET_H

#include "model/balances.h"
#include "session/accepted.h"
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

/* credit.c: top-ups and refunds. False comes with failure(). */

/* "500", "1,000", "12.5", "-20", "500 SU": into seconds of the billing unit. */
bool credit_parse(const char *text, int64_t *seconds);

/* Books and audits a credit to a metered account's present period, and adds `accepted` with its
 * event. It needs session_read_books(), and no slurmdbd. */
bool credit_record(struct session *session, const char *name, int64_t seconds,
                   struct accepted *accepted);

/* unknown.c: where a project's usage or its debits are not known in full, its balance may fall and
 * not rise.
 */

/* Holds each such balance to what was last published, less what has been used since, and notes why.
 * Call it between working them out and moving Slurm's limits. False comes with failure(). */
bool budgets_hold_unknown(struct session *session, struct budget *budgets, size_t count);

#endif
