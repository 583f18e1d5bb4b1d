/* How long slurmd lets a prolog run before it drains the node. */
#ifndef TENANCY_SLURM_PROLOG_H
#define TENANCY_SLURM_PROLOG_H

#include "slurm/exported.h"

/* In seconds; NO_VAL16: for ever. */
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(25, 5, 0)
#define SLURM_PROLOG_TIMEOUT (slurm_conf.prolog_timeout)
#else
#define SLURM_PROLOG_TIMEOUT (slurm_conf.prolog_epilog_timeout)
#endif

#endif
