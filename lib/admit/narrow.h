/* Ways to keep a job under its ceilings that still give it all it asked for. */
#ifndef TENANCY_ADMIT_NARROW_H
#define TENANCY_ADMIT_NARROW_H

#include "admit/trial.h"

/* Looks for one, starting from the job as it is in `trial`. If there is one, `trial` becomes the
 * narrowed job; so does the admission's job, except in warn mode. */
bool narrow(struct admission *admission, struct trial *trial, const struct marks *marks);

/* For a job that is waiting: the nodes on which it would be over a ceiling, as a host list. NULL if
 * there are none, or if it fits on no others. */
const char *narrow_waiting(struct admission *admission, const struct tenancy_asks *asks);

#endif
