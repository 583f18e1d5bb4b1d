/* For a process that has just been forked. */
#ifndef STENANT_UTIL_CHILD_H
#define STENANT_UTIL_CHILD_H

#include <stdbool.h>
#include <sys/types.h>

/* Takes that user's uid and groups for good, unless it has that uid. False, with errno set: ENOENT
 * if the name service does not know them, EPERM if this is not root. */
bool child_become(uid_t uid);

/* Closes that descriptor, and each above it. */
void child_close_from(int first);

#endif
