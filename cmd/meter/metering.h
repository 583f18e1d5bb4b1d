/* Keeps the daily sums that reports read. False comes with failure(). */
#ifndef STENANT_METER_METERING_H
#define STENANT_METER_METERING_H

#include "session/session.h"

enum {
    JOBS_KEPT_DAYS = 7, /* one by one; their sums are kept for ever */
};

/* Brings the sums up to now, a day at a time, so that an interrupted call loses little. The session
 * must be locked, with a policy, and have read Slurm. With `since`, a date, it counts again from
 * that day. */
bool metering_update(struct session *session, const char *since);

/* Up to when the sums go: 0 if there are none, -1 on failure. */
time_t metering_until(struct store *store);

#endif
