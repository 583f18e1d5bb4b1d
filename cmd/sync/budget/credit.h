/* Top-ups and refunds. False comes with failure(). */
#ifndef STENANT_SYNC_BUDGET_CREDIT_H
#define STENANT_SYNC_BUDGET_CREDIT_H

#include "session/accepted.h"

/* "500", "1,000", "12.5", "-20", "500 SU": into seconds of the billing unit. */
bool credit_parse(const char *text, int64_t *seconds);

/* Books and audits a credit to a metered account's present period, and adds `accepted` with its
 * event. It needs session_read_books(), and no slurmdbd. */
bool credit_record(struct session *session, const char *name, int64_t seconds,
                   struct accepted *accepted);

#endif
