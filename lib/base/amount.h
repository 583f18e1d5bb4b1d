/* Counts, sizes and times. Unset, zero and unlimited are three things. */
#ifndef TENANCY_BASE_AMOUNT_H
#define TENANCY_BASE_AMOUNT_H

#include <stdint.h>

#define TENANCY_UNLIMITED UINT64_MAX
#define TENANCY_UNSET (UINT64_MAX - 1)
/* Arithmetic stops here, so that no result is taken for one of the two above. */
#define TENANCY_HUGE (UINT64_MAX / 2)

static inline uint64_t amount_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t amount_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t amount_or(uint64_t amount, uint64_t if_unset)
{
    return amount == TENANCY_UNSET ? if_unset : amount;
}

static inline uint64_t amount_plus(uint64_t a, uint64_t b)
{
    uint64_t sum = 0;
    return __builtin_add_overflow(a, b, &sum) ? TENANCY_HUGE : amount_min(sum, TENANCY_HUGE);
}

static inline uint64_t amount_times(uint64_t a, uint64_t b)
{
    uint64_t total = 0;
    return __builtin_mul_overflow(a, b, &total) ? TENANCY_HUGE : amount_min(total, TENANCY_HUGE);
}

/* How many boxes of `size` hold `amount`. */
static inline uint64_t amount_boxes(uint64_t amount, uint64_t size)
{
    if (size == 0)
        return amount ? TENANCY_HUGE : 0;
    return amount / size + (amount % size != 0);
}

#endif
