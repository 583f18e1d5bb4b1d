#include "meter/tariff.h"

#include "model/prices.h"
#include "policy/lookup.h"

enum {
    MILLION = 1000000,
};

static void put_missing(json_t *object, const char *key, const struct tenancy_price *price)
{
    if (!json_object_get(object, key))
        put(object, key, json_integer((json_int_t)price->millionths));
}

static json_t *add_prices(json_t *json, const struct tenancy_prices *prices)
{
    EACH (price, prices)
        put_missing(object_in(json, "millionths"), price->category, price);
    EACH_OF (factor, prices->qos, prices->qos_count)
        put_missing(object_in(json, "qos"), factor->category, factor);
    if (prices->borrowed.place.line)
        put_missing(json, "borrowed", &prices->borrowed);
    return json;
}

json_t *prices_json(const struct tenancy_policy *policy)
{
    if (!policy->prices)
        return json_null();
    json_t *json =
        add_prices(pack("{so s{}}", "currency", say("%s", policy->prices->currency), "millionths"),
                   policy->prices);
    EACH_TENANT (tenant, policy) {
        json_t *own = NULL;
        EACH_LEVEL (level, tenant) {
            if (level->prices && !own)
                own = put(object_in(json, "tenants"), tenant->account.name,
                          level == tenant ? json_object() : json_string(level->account.name));
            if (level->prices && json_is_object(own))
                add_prices(own, level->prices);
        }
    }
    return json;
}

static int64_t nearest(const json_t *own, const json_t *site, const char *key)
{
    const json_t *value = json_object_get(own, key);

    value = value ? value : json_object_get(site, key);
    return value ? json_integer_value(value) : -1;
}

struct tariff tariff_of(const json_t *prices, const char *tenant, const char *qos, bool borrowed)
{
    const json_t *tenants = json_object_get(prices, "tenants");
    const json_t *own = json_object_get(tenants, tenant);

    if (json_is_string(own))
        own = json_object_get(tenants, json_string_value(own));
    return (struct tariff){
        json_object_get(own, "millionths"), json_object_get(prices, "millionths"),
        nearest(json_object_get(own, "qos"), json_object_get(prices, "qos"), qos),
        borrowed ? nearest(own, prices, "borrowed") : -1};
}

int64_t tariff_price(const struct tariff *tariff, const char *category)
{
    const wide whole = (wide)MILLION * MILLION;
    wide price = nearest(tariff->own, tariff->site, category);

    if (price < 0 || (tariff->by_qos < 0 && tariff->by_borrowing < 0))
        return (int64_t)price;
    price *= tariff->by_qos < 0 ? MILLION : tariff->by_qos;
    price *= tariff->by_borrowing < 0 ? MILLION : tariff->by_borrowing;
    price = (price + whole / 2) / whole;
    return price < INT64_MAX ? (int64_t)price : INT64_MAX;
}

size_t tariff_split(const struct tariff *tariff, const char *amounts,
                    struct priced parts[MOST_PRICED])
{
    size_t count = 0;

    while (count < MOST_PRICED && tres_take(&amounts, &parts[count].of)) {
        parts[count].price = tariff_price(tariff, parts[count].of.name);
        count += parts[count].price >= 0 && amount_or(parts[count].of.amount, 0);
    }
    EACH_OF (type, parts, count) {
        size_t length = strcspn(type->of.name, ":");
        EACH_OF (whole, parts, type->of.name[length] ? count : 0)
            if (span_is((struct span){type->of.name, length}, whole->of.name))
                whole->of.amount -= amount_min(whole->of.amount, type->of.amount);
    }
    return count;
}
