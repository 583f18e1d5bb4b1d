/* A day's sums of jobs, in the table day_used. False comes with failure(). */
#ifndef STENANT_METER_SUMS_H
#define STENANT_METER_SUMS_H

#include "books/store.h"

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

#endif
