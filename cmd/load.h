/* How a verb gets its policy. */
#ifndef STENANT_LOAD_H
#define STENANT_LOAD_H

#include "policy/load.h"
#include "verb.h"

/* EXIT_YES, with a policy to pass to tenancy_policy_free(). Otherwise it has printed why on
 * standard error: EXIT_NO for a faulty policy, EXIT_TROUBLE for one that cannot be read. Warnings
 * are left to `stenant check`. */
enum exit_status load_policy(const struct call *call, struct tenancy_policy **policy);
enum exit_status load_policy_file(const char *path, struct tenancy_policy **policy);

/* One to a line, on standard error. */
void print_notes(const struct tenancy_notes *notes, bool with_warnings);

#endif
