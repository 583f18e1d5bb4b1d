/* Measures the volumes whose templates have `metered_as`, once a day. */
#ifndef STENANT_METER_STORAGE_H
#define STENANT_METER_STORAGE_H

#include "session/session.h"

/* What is to be measured now, perhaps nothing; with `again`, even if it has been today. Call it
 * after metering_update(). NULL comes with failure(). */
json_t *storage_due(struct session *session, bool again);

/* Call it with the books closed. Large trees take hours, so a process of its own does the work, and
 * carries on alone if it takes long. False if it was seen to fail; it has then printed why. */
bool storage_measure(json_t *due);

/* {VOLUME: MiB} as last measured. NULL if nothing is known, or `store` is NULL. */
json_t *storage_sizes(struct store *store, const char *tenant);

#endif
