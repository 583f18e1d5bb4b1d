#include "model/prices.h"

#include "base/text.h"
#include "load/keys/sections.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    MOST_PRICES = 256,
    MILLION = 1000000,
    HIGHEST_FACTOR = 1000,
    HIGHEST_PRICE = 1000000000,
};

/* Digit by digit: no price passes through a float. */
const char *parse_price(const char *text, uint64_t *millionths)
{
    const char *at = text + strspn(text, " ");
    uint64_t whole = 0, fraction = 0;
    size_t digits = 0;

    if (*at == '-')
        return "is negative";
    for (; isdigit((unsigned char)*at); at++, digits++)
        if ((whole = whole * 10 + (uint64_t)(*at - '0')) > HIGHEST_PRICE)
            return "is too large";
    if (*at == '.') {
        uint64_t worth = MILLION;
        for (at++; isdigit((unsigned char)*at); at++, digits++) {
            worth /= 10;
            if (!worth && *at != '0')
                return "has more than six decimal places";
            fraction += worth * (uint64_t)(*at - '0');
        }
    }
    if (!digits || at[strspn(at, " ")])
        return "is not a price; write it like 5 or 0.02, with no comma and no currency";
    *millionths = whole * MILLION + fraction;
    return NULL;
}

static bool add_price(struct tenancy_reader *reader, const struct tenancy_yaml *node,
                      struct tenancy_prices *prices, const char *category)
{
    const char *text = tenancy_expect_text(reader, node);
    struct tenancy_price price = {category, 0, node->place};

    if (!text || !category)
        return false;
    const char *trouble = parse_price(text, &price.millionths);
    if (trouble)
        return tenancy_fault(reader, &node->place, "%s: '%s' %s", tenancy_say_text(category).text,
                             tenancy_say_text(text).text, trouble);
    for (size_t i = 0; i < prices->count; i++)
        if (strcmp(prices->items[i].category, category) == 0)
            return tenancy_fault(reader, &node->place,
                                 "duplicate price of '%s'; line %" PRIu32
                                 " gives it by another name",
                                 category, prices->items[i].place.line);
    if (prices->count == MOST_PRICES)
        return tenancy_fault(reader, &node->place, "more than the limit of %d prices", MOST_PRICES);
    prices->items[prices->count++] = price;
    return true;
}

/* NAME or NAME:TYPE. MIG profiles such as 1g.10gb+me have a plus. */
static bool names_resource(const char *key)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789._+-";
    const char *at = starts_with(key, "gres/") ? key + strlen("gres/") : key;
    size_t name = strspn(at, letters);
    size_t type = at[name] == ':' ? strspn(at + name + 1, letters) : 0;

    return name && !at[name + type + (type > 0)];
}

static TENANCY_READS(read_price)
{
    const char *key = reader->key;
    size_t gpu = strlen("gres/gpu");
    bool is_gpu = strncasecmp(key, "gres/gpu", gpu) == 0 && (!key[gpu] || key[gpu] == ':');
    char *category =
        tenancy_arena_printf(reader->arena, "%s%s", is_gpu ? "gpus" : key, is_gpu ? key + gpu : "");

    text_lower(category);
    if (category && !names_resource(category))
        return tenancy_fault(reader, &node->place,
                             "'%s' is not a resource; write it like gpus:a100 or gres/npu",
                             tenancy_say_text(key).text);
    return add_price(reader, node, field, category);
}

static const struct tenancy_type price_type = {TENANCY_SCALAR, .read = read_price};

static TENANCY_READS(read_storage)
{
    size_t count = tenancy_expect_map(reader, node);
    bool good = true;

    EACH_OF (pair, node->pairs, count) {
        const char *name = tenancy_expect_name(reader, &pair->key, TENANCY_PLAIN_NAME, "storage");
        good &= name &&
                add_price(reader, &pair->value, field,
                          tenancy_arena_printf(reader->arena, TENANCY_STORAGE_PREFIX "%s", name));
    }
    return good;
}

static const struct tenancy_type storage_type = {TENANCY_TABLE, .read = read_storage,
                                                 .item = &price_type};

static const struct tenancy_key per_hour_keys[] = {
    {"cpus", &price_type, WHOLE_STRUCT, "For a CPU."},
    {"memory", &price_type, WHOLE_STRUCT, "For a GiB."},
    {"nodes", &price_type, WHOLE_STRUCT, "For each node that a job runs on."},
    {"gpus", &price_type, WHOLE_STRUCT, "For a GPU whose type has no price of its own."},
    {"gpus:", &price_type, WHOLE_STRUCT, "For a GPU of one type.", .is_prefix = true},
    {"gres/", &price_type, WHOLE_STRUCT, "For another generic resource.", .is_prefix = true},
    {0},
};
static const struct tenancy_type per_hour_type = {TENANCY_RECORD, .keys = per_hour_keys};

static const struct tenancy_key per_month_keys[] = {
    {"users", &price_type, WHOLE_STRUCT, "For a member who is no service account."},
    {"service_accounts", &price_type, WHOLE_STRUCT, "For a service account."},
    {"storage", &storage_type, WHOLE_STRUCT, "For a GiB, by the templates' metered_as."},
    {0},
};
static const struct tenancy_type per_month_type = {TENANCY_RECORD, .keys = per_month_keys};

static TENANCY_READS(read_factor)
{
    struct tenancy_price *factor = field;
    const char *text = tenancy_expect_text(reader, node);

    if (!text)
        return false;
    if (parse_price(text, &factor->millionths) ||
        factor->millionths > (uint64_t)HIGHEST_FACTOR * MILLION)
        return tenancy_fault(
            reader, &node->place, "%s: '%s' is %s; write a factor from 0 to %d, like 0.3",
            tenancy_say_text(reader->key).text, tenancy_say_text(text).text,
            text[strspn(text, " ")] == '-' ? "negative" : "no factor", HIGHEST_FACTOR);
    factor->place = node->place;
    return true;
}

static const struct tenancy_type factor_type = {TENANCY_SCALAR, .read = read_factor};

static TENANCY_READS(read_qos_factors)
{
    struct tenancy_prices *prices = field;
    size_t count = tenancy_expect_map(reader, node);
    bool good = true;

    if (count > MOST_PRICES)
        return tenancy_fault(reader, &node->place, "more than the limit of %d factors",
                             MOST_PRICES);
    prices->qos = tenancy_arena_alloc(reader->arena, count, sizeof(*prices->qos));
    for (size_t i = 0; prices->qos && i < count; i++) {
        struct tenancy_price *factor = &prices->qos[prices->qos_count++];
        const struct tenancy_yaml *key = &node->pairs[i].key;
        factor->category = text_or(tenancy_expect_name(reader, key, TENANCY_QOS_NAME, "QOS"), "");
        reader->key = key->text;
        good &=
            *factor->category && tenancy_read(reader, &node->pairs[i].value, type->item, factor);
        EACH_OF (other, prices->qos, i)
            if (good && strcmp(other->category, factor->category) == 0)
                good =
                    tenancy_fault(reader, &key->place, "QOS '%s' is given twice", other->category);
    }
    return good;
}

static const struct tenancy_type qos_factors_type = {TENANCY_TABLE, read_qos_factors,
                                                     .item = &factor_type};

/* A tenant has all but the first. */
static const struct tenancy_key prices_keys[] = {
    {"currency", &tenancy_text_type, FIELD(struct tenancy_prices, currency),
     "What the prices are in, such as USD.", .required = true},
    {"per_hour", &per_hour_type, WHOLE_STRUCT, "What jobs cost, by what they are allocated."},
    {"per_month", &per_month_type, WHOLE_STRUCT, "What members and storage cost."},
    {"borrowed", &factor_type, FIELD(struct tenancy_prices, borrowed),
     "A factor on per_hour, for jobs that borrow."},
    {"qos", &qos_factors_type, WHOLE_STRUCT, "Factors on per_hour, by the job's QOS."},
    {0},
};

static TENANCY_READS(read_prices)
{
    struct tenancy_prices *prices = tenancy_arena_alloc(reader->arena, 1, sizeof(*prices));
    struct tenancy_price items[MOST_PRICES];

    if (!prices)
        return false;
    if (reader->tenant && !reader->policy->prices)
        return tenancy_fault(reader, &node->place,
                             "a tenant's prices need the policy's, with at least a currency");
    prices->items = items;
    *(const struct tenancy_prices **)field = prices;
    bool good = tenancy_read_keys(reader, node, type, prices);
    prices->items = tenancy_arena_alloc(reader->arena, prices->count, sizeof(*items));
    return prices->items && memcpy(prices->items, items, prices->count * sizeof(*items)) && good;
}

const struct tenancy_type prices_type = {TENANCY_RECORD, .read = read_prices, .keys = prices_keys};
const struct tenancy_type own_prices_type = {TENANCY_RECORD, .read = read_prices,
                                             .keys = prices_keys + 1};
