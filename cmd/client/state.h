/* The way into StateSaveLocation, for after client_start(). */
#ifndef STENANT_CLIENT_STATE_H
#define STENANT_CLIENT_STATE_H

#include "util/util.h"

/* That directory. Where NFS shuts root out of it, root from here on opens files as SlurmUser. */
const char *state_location(void);

/* Of a file in our own directory there. */
const char *state_path(const char *name);

#endif
