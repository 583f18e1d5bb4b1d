/* Makes allocations fail: each piece of an arena, each insertion into a map, and each malloc(),
 * calloc() and realloc(), those inside libc, libyaml and jansson too. */
#ifndef TENANCY_TESTS_FAILING_H
#define TENANCY_TESTS_FAILING_H

#include "../../fuzz/site.h"

/* Does the work, and frees all. Either it records the result and returns true, or it returns false
 * since the work itself has said that memory ran out. It must not use Check, which allocates. */
typedef bool attempt_fn(const void *input, struct record *result);

/* Runs `attempt` with enough memory, and then twice for each of its allocations: with that one
 * failing, and with all from there on. Whenever it gives a result, that must be the first run's,
 * which is returned and lasts until the next call. */
const char *fail_everywhere(attempt_fn *attempt, const void *input);

/* For the rest of this attempt, whose work is done. */
void stop_failing(void);

bool is_about_memory(const char *why);

#endif
