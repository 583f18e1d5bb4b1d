/* Makes room for a missing mount point without a change to the host: its parent is covered, for
 * this job alone, by a small tmpfs that shows the parent's entries. */
#ifndef TENANCY_NODE_COVER_H
#define TENANCY_NODE_COVER_H

#include "walk.h"

/* Leaves the walk in a cover, where the next name can be made. */
bool cover_reach(struct walk *walk);

/* Makes them all read-only, so that nothing is written there and lost. */
bool covers_seal(void);

#endif
