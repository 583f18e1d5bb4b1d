/* What apply and tick do once their session has started. */
#ifndef STENANT_ACCOUNTING_DUTIES_H
#define STENANT_ACCOUNTING_DUTIES_H

#include "accounting/plan.h"

/* Applies the policy within `scope`, if the session has one; then does what is due, and prints it
 * all. EXIT_NO if a removal was refused. */
enum exit_status duties_do(const struct call *call, struct session *session,
                           struct plan_scope scope);

#endif
