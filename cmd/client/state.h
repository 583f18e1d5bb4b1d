/* The way into StateSaveLocation, for after tenancy_client_start(). */
#ifndef STENANT_CLIENT_STATE_H
#define STENANT_CLIENT_STATE_H

#include "util/util.h"

#include <limits.h>

/* That directory. Where NFS shuts root out of it, root from here on opens files as SlurmUser. */
const char *state_location(void);

struct state_path {
    char text[PATH_MAX];
};

/* Of a file in our own directory there. */
struct state_path state_path(const char *name);

#endif
