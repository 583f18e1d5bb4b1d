/* A past job, from either source, and what is done with it. */
#ifndef STENANT_REPLAY_PAST_H
#define STENANT_REPLAY_PAST_H

#include "model/request.h"
#include "util/util.h"

/* Named after sacct's columns. */
enum past_field {
    PAST_JOB_ID,
    PAST_USER,
    PAST_ACCOUNT,
    PAST_PARTITION,
    PAST_TIME_LIMIT,
    PAST_REQ_TRES,
    PAST_ALLOC_TRES,
    PAST_QOS,
    PAST_GROUP,
    PAST_JOB_NAME,
    PAST_COMMENT,
    PAST_ADMIN_COMMENT,
    PAST_SUBMIT_LINE,
    PAST_WORK_DIR,
    PAST_CONSTRAINTS,
    PAST_RESERVATION,
    PAST_WCKEY,
    PAST_FIELDS,
};

/* Each as sacct prints it; NULL: empty, or not known. */
struct past_job {
    const char *fields[PAST_FIELDS];
};

/* What admission is told of a past job, but for its user. */
struct past_request {
    struct tenancy_request request;
    bool account_typed; /* its command line shows --account */
    bool kind_known;
    uint64_t component; /* of a heterogeneous job */
};

/* Returns NULL, or why the job cannot be judged. */
const char *past_request_from(const struct past_job *job, struct past_request *past);

struct dbd;
struct replay;

void replay_job(struct replay *replay, const struct past_job *job);
/* `reason` must last; `example` says which job or line. */
void replay_skip(struct replay *replay, const char *reason, const char *example);
/* How far the source has been read, from 0 to 1; below 0: not known. */
void replay_progress(struct replay *replay, double done);

/* The sources. `path` may be "-". */
enum exit_status replay_sacct_file(struct replay *replay, const char *path);
enum exit_status replay_slurmdbd(struct replay *replay, time_t since, time_t until);
/* The jobs of those accounts, the keys of an object, from now back to `*since`. At the `deadline`
 * of clock_milliseconds() it stops, and moves `*since` to where it got. `expected` is about how
 * many there are, or TENANCY_UNSET. False comes with failure(). */
bool replay_latest(struct replay *replay, struct dbd *dbd, json_t *accounts, uint64_t expected,
                   time_t *since, int64_t deadline);

#endif
