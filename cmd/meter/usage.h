/* Jobs: from slurmdbd into the books, and summed. False comes with failure(). */
#ifndef STENANT_METER_USAGE_H
#define STENANT_METER_USAGE_H

#include "session/session.h"
#include "session/terms.h"

/* SQL, for a row of the table `job`. A job that is resized gets a new record, which has the time of
 * that as its submission and yet keeps the first start. One whose end never reached slurmdbd stops
 * counting at its time limit. */
#define JOB_BEGAN "max(started, submitted)"
#define JOB_UNTIL(now)                                                                             \
    "CASE WHEN ended > 0 THEN ended WHEN limit_seconds = 0 THEN " now " ELSE min(" now             \
    ", started + limit_seconds + suspended_seconds) END"

/* Brings the books up to `now`. `needs` maps each account to the {"start", "end"} of its period;
 * `clusters` has their names as its keys. */
bool usage_copy(struct session *session, json_t *needs, json_t *clusters, time_t now);

/* Every account's jobs between two times, which should be at most a day apart. */
bool usage_copy_all(struct session *session, json_t *clusters, time_t start, time_t end);

/* In seconds of the billing unit. */
struct usage {
    int64_t used;     /* a job that spans periods is charged to each for its part */
    int64_t reserved; /* the rest of running jobs' time limits */
    int64_t credited;
};

bool usage_sum(struct store *store, const char *account, struct period period, time_t now,
               struct usage *usage);

#endif
