/* The terms of a metered allocation as they were applied, and its calendar. A tick follows these
 * and not the policy, so that no amount changes without a reason. */
#ifndef STENANT_SESSION_TERMS_H
#define STENANT_SESSION_TERMS_H

#include "model/allocation.h"
#include "util/util.h"

struct terms {
    enum tenancy_allocation_kind kind; /* TENANCY_NO_ALLOCATION: there are none */
    int64_t hours;
    int starts;           /* a day; of a kind that renews, the one on which it was first applied */
    int months, days;     /* of a kind that has a term */
    const char *timezone; /* NULL: the controller's */
    bool enforced;
    const json_t *clusters; /* the policy's names; an array */
    enum tenancy_unit unit, member_unit;
    int64_t member_hours; /* if `has_shares` */
    bool has_shares, borrows, retired;
    int carry_over; /* hundredths of a percent */
};

/* The books keep them as {"type", "su" or "gpu_hours", "starts": "2026-09-01", "months", "days",
 * "timezone", "enforced", "clusters"}, and where the policy has them "per_member", "carry_over",
 * "when_spent" and "retired". The terms point into that, which may be NULL. */
struct terms terms_read(const json_t *stored);
/* A project's, to be stored. `earlier` are those so far. */
json_t *terms_of(const struct tenancy_policy *policy, const struct tenancy_account *project,
                 const struct terms *earlier);
const char *terms_say(const struct terms *terms);

/* Every so many months; 0 if there is one amount for all of the term. */
int terms_renewal(const struct terms *terms);

/* A time in which one amount can be spent: a coop's quarter, or all of a grant. */
struct period {
    time_t start, end;
    int month; /* of a period that renews, from 1 */
};

/* For a kind that renews, the period that has `when`. */
struct period terms_period(const struct terms *terms, time_t when);
/* The start of the month that is `ahead` months after the one in which the terms start. */
time_t terms_month(const struct terms *terms, int ahead);
/* "2026-09-01", in the terms' zone. */
struct tenancy_words terms_day(const struct terms *terms, time_t when);

#endif
