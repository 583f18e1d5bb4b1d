/* The balances that `stenant tick` leaves for the plugin and for `stenant me`. */
#ifndef TENANCY_MODEL_BALANCES_H
#define TENANCY_MODEL_BALANCES_H

#include "base/map.h"
#include "base/words.h"
#include "model/allocation.h"

/* In StateSaveLocation/tenancy. It is replaced by rename, and is missing before the first tick. */
#define TENANCY_BALANCES_FILE "balances.json"

enum {
    TENANCY_BALANCES_VERSION = 1,
};

enum tenancy_balance_state {
    TENANCY_ACTIVE,
    TENANCY_NOT_STARTED,
    TENANCY_EXPIRED,
};

/* "active", "not started", "expired", and then NULL. */
extern const char *const tenancy_balance_states[];

/* One of Slurm's counts of minutes, as it was when a tick set the limit on it. */
struct tenancy_counter {
    const char *account;
    uint32_t association; /* a member's; 0: the account's own */
    enum tenancy_unit unit;
    uint64_t minutes;
    const struct tenancy_counter *next;
};

/* Amounts are seconds of the unit's resource: divide by TENANCY_SU_SECONDS. */
struct tenancy_balance {
    enum tenancy_balance_state state;
    enum tenancy_unit unit;
    int64_t granted; /* for this period, with credits and what is carried over */
    int64_t carried;
    int64_t used;          /* running jobs included, as far as they have run */
    int64_t reserved;      /* what running jobs may still use */
    int64_t left;          /* never below 0 */
    const char *first_day; /* of the period, as 2026-10-01 */
    const char *last_day;
    const char *runs_out;       /* the day, at the present rate; NULL: it lasts */
    bool borrowing;             /* it is spent, and only borrowers start */
    struct tenancy_map members; /* a user's name, in lower case, to their own */
};

struct tenancy_balances {
    struct tenancy_arena arena;
    int64_t as_of;               /* seconds since the epoch */
    struct tenancy_map accounts; /* name to struct tenancy_balance */
    const struct tenancy_counter *counters;
    size_t counter_count;
};

/* NULL, with the reason, if the text is damaged or of a later version. */
struct tenancy_balances *tenancy_balances_parse(const char *text, size_t size,
                                                struct tenancy_cause *why);
void tenancy_balances_free(struct tenancy_balances *balances);

/* NULL if `balances` is, or the account has none. */
const struct tenancy_balance *tenancy_balance_of(const struct tenancy_balances *balances,
                                                 const char *account);

/* What a user has of a project's, which may be NULL; NULL if they have no share of their own. */
const struct tenancy_balance *tenancy_balance_of_member(const struct tenancy_balance *project,
                                                        const char *user,
                                                        struct tenancy_arena *arena);

/* "1500 SU", "0.25 GPU hours": to a hundredth, towards zero. */
struct tenancy_words tenancy_say_hours(int64_t seconds, enum tenancy_unit unit);

#endif
