/* --constraint, as far as it tells which nodes a job can get. */
#ifndef TENANCY_ADMIT_CONSTRAINT_H
#define TENANCY_ADMIT_CONSTRAINT_H

#include <stdbool.h>

/* False only if no node with these features can be part of the job. */
bool constraint_allows(const char *constraint, const char *features);

#endif
