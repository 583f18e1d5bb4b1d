/* The balances that `stenant tick` leaves for the plugin and for `stenant me`. */
#ifndef TENANCY_MODEL_BALANCES_H
#define TENANCY_MODEL_BALANCES_H

#include "base/map.h"
#include "base/words.h"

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

/* Amounts are seconds of Slurm's billing unit: divide by TENANCY_SU_SECONDS. */
struct tenancy_balance {
    enum tenancy_balance_state state;
    int64_t granted;       /* for this period, with credits */
    int64_t used;          /* running jobs included, as far as they have run */
    int64_t reserved;      /* what running jobs may still use */
    int64_t left;          /* never below 0 */
    const char *first_day; /* of the period, as 2026-10-01 */
    const char *last_day;
    /* Slurm's count of billing minutes when its limit was set; -1 if it has no limit of ours. */
    int64_t counter;
    const char *account;
    const struct tenancy_balance *next;
};

struct tenancy_balances {
    struct tenancy_arena arena;
    int64_t as_of;               /* seconds since the epoch */
    struct tenancy_map accounts; /* name to struct tenancy_balance */
    const struct tenancy_balance *first;
};

/* NULL, with the reason, if the text is damaged or of a later version. */
struct tenancy_balances *tenancy_balances_parse(const char *text, size_t size,
                                                struct tenancy_cause *why);
void tenancy_balances_free(struct tenancy_balances *balances);

/* NULL if `balances` is, or the account has none. */
const struct tenancy_balance *tenancy_balance_of(const struct tenancy_balances *balances,
                                                 const char *account);

/* "1500 SU", "0.25 SU": to a hundredth, towards zero. */
struct tenancy_words tenancy_say_su(int64_t seconds);

#endif
