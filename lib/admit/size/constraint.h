/* --constraint, as far as it tells which nodes a job can get. */
#ifndef TENANCY_ADMIT_SIZE_CONSTRAINT_H
#define TENANCY_ADMIT_SIZE_CONSTRAINT_H

#include "model/request.h"

/* False only if no node with these features can be part of the job. */
bool constraint_allows(const char *constraint, const char *features);

/* Likewise for a job. Where Slurm can meet its --prefer, that takes the constraint's place. */
bool constraints_allow(const struct tenancy_request *job, const char *features);

/* Is `term` joined to the rest with &, and no | after it, so that every node must meet it? */
bool constraint_has_term(const char *constraint, const char *term);

#endif
