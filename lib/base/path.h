/* Paths as text: nothing here looks at a file system. */
#ifndef TENANCY_BASE_PATH_H
#define TENANCY_BASE_PATH_H

#include <stdbool.h>

enum {
    TENANCY_MAX_PATH_BYTES = 1024,
};

/* Drops doubled and final slashes. False for a path that is relative or too long, or has . or .. */
bool path_tidy(char *path);

/* Is `path` the same as `directory`, or below it? Both are tidy. */
bool tenancy_path_within(const char *path, const char *directory);

/* The directory of the system that a mount on `target` would hide or lie in, or NULL. Root's
 * programs run among a job's mounts, and believe what they find in these. */
const char *tenancy_path_protected(const char *target);

#endif
