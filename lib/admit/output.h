/* A batch job's output, which must outlast the job. */
#ifndef TENANCY_ADMIT_OUTPUT_H
#define TENANCY_ADMIT_OUTPUT_H

#include "model/verdict.h"
#include "plan/plan.h"

/* Refuses, in warn mode too, a batch job whose output or errors would be deleted with one of the
 * plan's volumes. It reads the job's `kind`, `user`, `workdir`, `output` and `error`. */
void tenancy_volumes_check_output(const struct tenancy_plan *plan,
                                  const struct tenancy_request *job,
                                  struct tenancy_verdict *verdict);

#endif
