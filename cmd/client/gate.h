/* A node that `slurmd -Z` adds takes waiting jobs at once, whatever its tags and owner, unless
 * slurm.conf has it arrive drained. */
#ifndef STENANT_CLIENT_GATE_H
#define STENANT_CLIENT_GATE_H

#include "util/util.h"

#define GATE_REASON "tenancy: new node"
#define GATE_FIX                                                                                   \
    "put 'NodeName=DEFAULT State=DRAIN Reason=\"" GATE_REASON "\"' after the last NodeName line "  \
    "of slurm.conf, and restart slurmctld"

/* Does slurm.conf let dynamic nodes in, without that line? It is for after client_start(). */
bool gate_is_missing(void);

#endif
