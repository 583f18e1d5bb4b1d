/* Judges the same job on a verdict that nobody will read, to learn what would become of it. */
#ifndef TENANCY_ADMIT_REHEARSAL_H
#define TENANCY_ADMIT_REHEARSAL_H

#include "admit/admission.h"

/* As far as its account. */
void rehearse(const struct admission *real, struct admission *rehearsal,
              struct tenancy_verdict *verdict);
/* By all limits, as if it named that one partition and the policy were enforced. */
void rehearse_in(const struct admission *real, const char *partition, struct admission *rehearsal,
                 struct tenancy_verdict *verdict);
void end_rehearsal(const struct admission *real, struct tenancy_verdict *verdict);

#endif
