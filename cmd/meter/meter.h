/* Metering: jobs, members and storage, into the daily sums of the books. */
#ifndef STENANT_METER_METER_H
#define STENANT_METER_METER_H

#include "client/jobs.h"
#include "session/session.h"
#include "session/terms.h"

/* metering.c: keeps the daily sums that reports read. False comes with failure(). */

enum {
    JOBS_KEPT_DAYS = 7, /* one by one; their sums are kept for ever */
};

/* Brings the sums up to now, a day at a time, so that an interrupted call loses little. The session
 * must be locked, with a policy, and have read Slurm. With `since`, a date, it counts again from
 * that day. */
bool metering_update(struct session *session, const char *since);

/* Up to when the sums go: 0 if there are none, -1 on failure. */
time_t metering_until(struct store *store);

/* usage.c: jobs: from slurmdbd into the books, and summed. False comes with failure(). */

/* SQL, for a row of the table `job`. A job that is resized gets a new record, which has the time of
 * that as its submission and yet keeps the first start. One whose end never reached slurmdbd stops
 * counting at its time limit. */
#define JOB_BEGAN "max(started, submitted)"
#define JOB_UNTIL(now)                                                                             \
    "CASE WHEN ended > 0 THEN ended WHEN limit_seconds = 0 THEN " now " ELSE min(" now             \
    ", started + limit_seconds + suspended_seconds) END"

/* A table of the jobs between the times ?1 and ?2, when ?3 is now, each with the `seconds` that it
 * ran in between. Slurm tells only how long it was suspended, so that is spread evenly. */
#define RUN_BY(when)                                                                               \
    "(max(0, min(" when                                                                            \
    ", until) - began) * max(0, until - began - suspended_seconds) / max(1, until - began))"
#define JOBS_OF_DAY                                                                                \
    "(SELECT *, " RUN_BY("?2") " - " RUN_BY(                                                       \
        "?1") " AS seconds FROM (SELECT *, " JOB_BEGAN                                             \
              " AS began, " JOB_UNTIL(                                                             \
                  "?3") " AS until FROM job WHERE (ended >= ?1 OR ended = 0) AND " JOB_BEGAN       \
                        " < ?2))"

/* Brings the books up to `now`. `needs` maps each account to the {"start", "end"} of its period;
 * `clusters` has their names as its keys. */
bool usage_copy(struct session *session, json_t *needs, json_t *clusters, time_t now);

/* Every account's jobs between two times, which should be at most a day apart. */
bool usage_copy_all(struct session *session, json_t *clusters, time_t start, time_t end);

/* In seconds of a unit's resource. */
struct usage {
    int64_t used;     /* a job that spans periods is charged to each for its part */
    int64_t recent;   /* the part of that since `recent_from` */
    int64_t reserved; /* the rest of running jobs' time limits */
    int64_t credited;
};

struct usage_question {
    enum tenancy_unit unit;
    struct period period;
    time_t recent_from, now;
    bool by_user;
};

/* Adds an account's to `sums`, which maps users, in lower case, or else "" to a struct usage. */
bool usage_sum(struct store *store, const char *account, const struct usage_question *question,
               struct tenancy_map *sums);
/* Zeros if it has none. */
struct usage usage_of_user(const struct tenancy_map *sums, const char *user);

/* late.c: what reaches slurmdbd after its time has been metered. False and NULL come with
 * failure(). */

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

/* sums.c: a day's sums of jobs, in the table day_used. False comes with failure(). */

struct day {
    int number;
    time_t starts, ends;
};

struct summing {
    struct store *store;
    json_t *clusters; /* whose jobs count, by name; the sums of others stay */
    time_t now;
    /* The books forget old jobs, and slurmdbd may have purged them. So on a day before
     * `whole_since` a sum falls only if as many jobs are found as it had, and the account is in
     * `lowered` or a person has `asked` for it. */
    time_t whole_since;
    json_t *lowered;
    bool asked;
};

/* From the jobs in the books. Call it in a transaction. */
bool sums_renew(const struct summing *summing, const struct day *day);

/* storage.c: measures the volumes whose templates have `metered_as`, once a day. */

/* What is to be measured now, perhaps nothing; with `again`, even if it has been today. Call it
 * after metering_update(). NULL comes with failure(). */
json_t *storage_due(struct session *session, bool again);

/* Call it with the books closed. Large trees take hours, so a process of its own does the work, and
 * carries on alone if it takes long. False if it was seen to fail; it has then printed why. */
bool storage_measure(json_t *due);

/* {VOLUME: MiB} as last measured. NULL if nothing is known, or `store` is NULL. */
json_t *storage_sizes(struct store *store, const char *tenant);

/* lent.c: how the guarantees were used, hour by hour. False comes with failure(). */

#define LENT_IN_ALL "*" /* the name of all shares together */
enum {
    LENT_KEPT_DAYS = 92,
};

/* From all the jobs that the controller has. Call it in a transaction. */
bool lent_record(struct session *session, const job_list *jobs, time_t now);
bool lent_forget(struct store *store, time_t now);

/* roster.c: a tenant's members one by one, with its groups spelled out. */

/* {GROUP: {USER: true}} for the policy's groups, as the last tick saw them; the name service is
 * asked only about new ones, or about all if `store` is NULL. NULL comes with failure(). */
json_t *groups_read(struct store *store, const struct tenancy_policy *policy);

/* {USER: the index in tenant->members of the entry that makes them a member} */
json_t *roster_read(const struct tenancy_tenant *tenant, const json_t *groups);

/* How many users it and those below it have, which is what its quota of members counts. */
size_t roster_count_within(const struct tenancy_policy *policy, const struct tenancy_tenant *top,
                           const json_t *groups);

/* NULL if the user is no member. */
const struct tenancy_member *roster_entry(const struct tenancy_tenant *tenant, const json_t *roster,
                                          const char *user);

size_t roster_service_accounts(const struct tenancy_tenant *tenant, json_t *roster);

#endif
