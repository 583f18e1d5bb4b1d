/* We keep the books, and Slurm enforces them. False comes with failure(). */
#ifndef STENANT_SYNC_BUDGET_BUDGET_H
#define STENANT_SYNC_BUDGET_BUDGET_H

#include "policy/balances.h"
#include "session/accepted.h"
#include "session/terms.h"

/* One member's part of a project's budget. */
struct share_of_budget {
    const char *user; /* in lower case */
    LIST_OF(const struct record *) associations;
    struct tenancy_balance balance;
    /* Slurm limits each association by itself, so only one of them is open at a time. */
    const struct record *open;
    int64_t held_elsewhere; /* by their jobs that run under the others */
};

/* A metered project's state at one moment. It is worked out from its terms, credits and jobs each
 * time and never stored, so no renewal can be made twice or missed. */
struct budget {
    const char *account, *high_account; /* the latter NULL for a grant */
    const char *tenant;
    struct terms terms;
    struct period period;
    struct tenancy_balance whole, high;
    LIST_OF(struct share_of_budget) shares;
    bool is_lifted; /* it is spent, and Slurm has no limit, since all that waits borrows */
};

typedef LIST_OF(struct budget) budget_list;

/* balance.c */

/* Fills in its balances from the books, and notes there what a quarter was given, for the next. */
bool budget_work_out(struct store *store, struct budget *budget, time_t now);
/* The time whose jobs that needs. */
struct period budget_span(const struct budget *budget);
/* How much of a period's amount may have been spent at high priority by its month. */
int64_t budget_released(const struct budget *budget, struct period period);

/* budget.c */

/* After session_read(); the policy may be NULL. Copies usage, audits what has come due, moves
 * Slurm's limits and leaves the balances for the plugin. New events are appended to `changes`. */
bool budgets_update(struct session *session, json_t *changes);

/* When that last succeeded; 0: never, -1: failure(). */
time_t budgets_last_update(struct store *store);

/* waiting.c: what depends on the jobs that wait. `published` is the last file of balances. */

/* Before Slurm's limits are moved: chooses each member's open association, and for `when_spent:
 * borrow` settles `borrowing` and `is_lifted`, holding the jobs that cannot borrow. */
bool budgets_see_to_waiting(struct session *session, budget_list *budgets, const json_t *published,
                            json_t *changes);
/* Afterwards: releases those that Slurm's limit holds again. */
bool budgets_release_waiting(struct session *session, const budget_list *budgets,
                             const json_t *published, json_t *changes);

/* notices.c: audits the renewals, expiries and warnings that have come due, each once. */
bool notices_record(struct session *session, const struct budget *budget, time_t now,
                    json_t *changes);

/* credit.c: top-ups and refunds. False comes with failure(). */

/* "500", "1,000", "12.5", "-20", "500 SU", "8 GPU hours". */
struct credit {
    int64_t seconds;
    const char *unit; /* the key of the one that was named; NULL: none was */
    const char *user; /* for that member's share; NULL: for the project */
};
bool credit_parse(const char *text, struct credit *credit);

/* Books and audits a credit to a metered account's present period, and adds `accepted` with its
 * event. It needs session_read_books(), and no slurmdbd. */
bool credit_record(struct session *session, const char *name, struct credit credit,
                   struct accepted *accepted);

/* unknown.c: where a project's usage or its debits are not known in full, its balance may fall and
 * not rise.
 */

/* Holds each such balance to what was last published, less what has been used since, and notes why.
 * Call it between working them out and moving Slurm's limits. False comes with failure(). */
bool budgets_hold_unknown(struct session *session, budget_list *budgets, const json_t *published);

#endif
