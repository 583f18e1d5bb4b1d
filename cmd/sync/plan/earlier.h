/* What Slurm had before us, so that it can be given back. An association's record (see plan.h) has:
 *
 *     "earlier": {SETTING: the site's value}, for each that we have overwritten or taken over
 *     "adopted": {SETTING: true}, where the policy began by saying what Slurm had, as import does
 *     "made": true, if the association is there because of us
 *
 * A setting that leaves the policy gets its earlier value back. But an adopted one is the site's
 * limit written down, so deleting it clears it, and only backing out gives it back. */
#ifndef STENANT_SYNC_PLAN_EARLIER_H
#define STENANT_SYNC_PLAN_EARLIER_H

#include "sync/plan/plan.h"

/* For a step whose record has its settings: notes what they overwrite, and adds to step->set what
 * becomes of those that have left. */
void step_keep_earlier(struct step *step);

/* Makes one more setting ours, outside plan_make(): it goes into the step's record, which must
 * exist, with what it overwrites, and into step->set if Slurm has another value. */
void step_hold(struct step *step, const char *name, const char *value);

/* What the association itself would have without us, or NULL. */
const char *step_site_value(const struct step *step, const char *name);

#endif
