/* Why the last call into store/ or accounting/ returned false or NULL. */
#ifndef STENANT_UTIL_FAILURE_H
#define STENANT_UTIL_FAILURE_H

#include "base/arena.h"

/* Keeps the message for this thread, and returns false. An argument may be failure() itself. */
bool fail(const char *format, ...) PRINTF_LIKE(1, 2);
const char *failure(void);

/* Ends the process if an allocation gave NULL. The books are written to survive that. */
void *must(void *allocated) __attribute__((returns_nonnull));

#endif
