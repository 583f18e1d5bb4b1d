/* The policy's `prices`. */
#ifndef TENANCY_MODEL_PRICES_H
#define TENANCY_MODEL_PRICES_H
#include "base/notes.h"

#define TENANCY_STORAGE_PREFIX "storage/"

struct tenancy_price {
    /* A resource as a policy's key, in lower case, such as gpus:a100; or users, service_accounts
     * or storage/NAME. */
    const char *category;
    uint64_t millionths; /* of the currency's unit */
    struct tenancy_place place;
};

struct tenancy_prices {
    const char *currency;
    struct tenancy_price *items;
    size_t count;
};

#endif
