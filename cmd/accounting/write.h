/* Gives a plan's steps to slurmdbd. */
#ifndef STENANT_ACCOUNTING_WRITE_H
#define STENANT_ACCOUNTING_WRITE_H

#include "accounting/plan.h"

/* As one transaction. False, with failure(), after rolling it back. */
bool write_steps(struct plan *plan);

#endif
