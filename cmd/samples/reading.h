/* The numbers in a node's report. */
#ifndef STENANT_SAMPLES_READING_H
#define STENANT_SAMPLES_READING_H

#include "recycle/judge.h"
#include "util/util.h"

/* TENANCY_NOT_MEASURED for anything but a number that fits. */
static inline uint32_t reading(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    json_int_t number = json_is_integer(value) ? json_integer_value(value) : -1;

    return number >= 0 && number < TENANCY_NOT_MEASURED ? (uint32_t)number : TENANCY_NOT_MEASURED;
}

static inline uint32_t reading_of(const json_t *object, enum tenancy_measure measure)
{
    static const char *const keys[TENANCY_MEASURES] = {
        [TENANCY_CPU_USE] = "millicpus",
        [TENANCY_MEMORY_USE] = "memory_mib",
        [TENANCY_GPU_USE] = "gpu_percent",
    };

    return reading(object, keys[measure]);
}

/* It is not measured if either is not. */
static inline uint32_t reading_plus(uint32_t a, uint32_t b)
{
    return b < TENANCY_NOT_MEASURED - a ? a + b : TENANCY_NOT_MEASURED;
}

#endif
