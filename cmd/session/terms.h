/* The terms of a metered allocation as they were applied, and its calendar. A tick follows these
 * and not the policy, so that no amount changes without a reason:
 *
 *     {"type": "coop" or "grant", "su", "starts": "2026-09-01", "months", "days",
 *      "timezone": null for the controller's, "enforced", "clusters": [the policy's]}
 *
 * A coop "starts" on the day that it was first applied, and has no months or days. */
#ifndef STENANT_SESSION_TERMS_H
#define STENANT_SESSION_TERMS_H

#include "model/policy.h"
#include "util/util.h"

/* `earlier` are its terms so far, or NULL. */
json_t *terms_of(const struct tenancy_policy *policy, const struct tenancy_account *project,
                 const json_t *earlier);
json_t *terms_say(const json_t *terms);
bool terms_are_coop(const json_t *terms);

/* A time in which one amount can be spent: a coop's quarter, or all of a grant. */
struct period {
    time_t start, end;
    int month; /* of a coop's quarter: 1 to 3 */
};

/* For a coop, the quarter that has `when`. */
struct period terms_period(const json_t *terms, time_t when);

/* The start of the month that is `ahead` months after the one in which the terms start. */
time_t terms_month(const json_t *terms, int ahead);

/* "2026-09-01", in the terms' zone. */
struct tenancy_words terms_day(const json_t *terms, time_t when);

#endif
