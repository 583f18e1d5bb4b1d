/* What things cost for one tenant, under one QOS, borrowed or not. */
#ifndef STENANT_METER_TARIFF_H
#define STENANT_METER_TARIFF_H

#include "meter/category.h"
#include "util/tres.h"

/* As the books keep them for each day, or null: {"currency", "millionths": {CATEGORY: N},
 * "borrowed": N, "qos": {NAME: N}, "tenants": {NAME: the three before, or the name of a department
 * that has them}}. */
json_t *prices_json(const struct tenancy_policy *policy);

struct tariff {
    const json_t *own, *site;     /* millionths by category; either may be NULL */
    int64_t by_qos, by_borrowing; /* factors in millionths; below 0: there is none */
};

/* `prices` may be NULL. For what is priced by the month, `qos` is "". */
struct tariff tariff_of(const json_t *prices, const char *tenant, const char *qos, bool borrowed);

/* With its factors, rounded to a millionth. Below 0 if the category has no price of its own. */
int64_t tariff_price(const struct tariff *tariff, const char *category);

enum {
    MOST_PRICED = 64,
};

struct priced {
    struct tres of;
    int64_t price;
};

/* Those of a list such as "cpus=4,gpus=2,gpus:a100=2" that have a price. A type that has one is
 * taken out of the whole. Returns their number. */
size_t tariff_split(const struct tariff *tariff, const char *amounts,
                    struct priced parts[MOST_PRICED]);

#endif
