/* The policy's `prices`, and a tenant's. */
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
    const char *currency; /* NULL in a tenant's */
    struct tenancy_price *items;
    size_t count;
    /* Factors on the prices per hour. The category of the second is a QOS. */
    struct tenancy_price borrowed, *qos;
    size_t qos_count;
};

#endif
