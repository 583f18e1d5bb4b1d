/* What reaches slurmdbd after its time has been metered. False and NULL come with failure(). */
#ifndef STENANT_METER_LATE_H
#define STENANT_METER_LATE_H

#include "session/session.h"

/* The past that must be metered again. */
struct lateness {
    time_t since;    /* each function below only lowers it */
    json_t *lowered; /* {ACCOUNT: TIME}: whose sums may rightly fall, and from when */
    json_t *arrived; /* from late_ask() for late_note() */
};

/* Before slurmdbd is read: asks each cluster's controller whether it holds records back. One that
 * did, and has caught up, takes `since` to when it last held none. */
bool late_ask(struct session *session, json_t *clusters, time_t now, struct lateness *late);

/* After today's jobs are copied: finds those that the sums have wrongly, or not at all. With
 * `suspended_since` above 0, also those suspended for a while that have run since then. */
bool late_find(struct store *store, time_t now, time_t suspended_since, struct lateness *late);

/* In the transaction that takes the sums back to `since`: notes what the two have seen. */
bool late_note(struct store *store, time_t now, const struct lateness *late);

/* The jobs that ended between these times are being counted to their end. */
bool late_forget_ended(struct store *store, time_t start, time_t end);

/* {CLUSTER: {"until", "cause"}}, of those whose records from `until` on may be missing. An `until`
 * of 0 is not known. */
json_t *late_clusters(struct store *store);

#endif
