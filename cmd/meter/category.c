#include "meter/category.h"

#include "base/quantity.h"
#include "model/allocation.h"
#include "model/prices.h"
#include "model/resources.h"
#include "util/tres.h"

#include <ctype.h>

enum {
    HOUR = 3600,
    GIB = 1024,
    ANY_MONTH = 377580, /* the least multiple of 28, 29, 30 and 31 */
    MILLION = 1000000,
};
#define UNIT ((wide)HOUR * GIB * ANY_MONTH)

/* In the order of reports. A name stands for all that begin with it. */
static const struct kind {
    const char *name;
    const char *tres;
    const char *unit;
    int per_unit;
    bool monthly;
} kinds[] = {
    {CATEGORY_JOBS, NULL, "jobs", 1, false},
    {CATEGORY_RUN_TIME, NULL, "hours", HOUR, false},
    {"cpus", "cpu", "CPU-hours", HOUR, false},
    {"memory", "mem", "GiB-hours", HOUR *GIB, false},
    {"gpus", NULL, "GPU-hours", HOUR, false},
    {"gres/", NULL, "unit-hours", HOUR, false},
    {"borrowed/gpus", "borrowed/gpus", "GPU-hours", HOUR, false},
    {"borrowed/cpus", "borrowed/cpus", "CPU-hours", HOUR, false},
    {"nodes", "node", "node-hours", HOUR, false},
    {"billing", "billing", "SU", HOUR, false},
    {CATEGORY_USERS, NULL, "user-months", 1, true},
    {CATEGORY_SERVICE_ACCOUNTS, NULL, "account-months", 1, true},
    {TENANCY_STORAGE_PREFIX, NULL, "GiB-months", GIB, true},
    {"", NULL, "unit-hours", HOUR, false},
};

static const struct kind *kind_of(const char *category)
{
    const struct kind *kind = kinds;

    while (!starts_with(category, kind->name))
        kind++;
    return kind;
}

struct tenancy_words category_of(const struct tenancy_resource *resource)
{
    struct tenancy_words name = tenancy_say_resource(resource);

    text_lower(name.text);
    return name;
}

const char *category_unit(const char *category)
{
    return kind_of(category)->unit;
}

int64_t category_scale(const char *category, int days_in_month)
{
    const struct kind *kind = kind_of(category);
    return (int64_t)UNIT / kind->per_unit / (kind->monthly ? days_in_month : 1);
}

int category_compare(const void *a, const void *b)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = (int)(kind_of(first) - kind_of(second));

    return order ? order : strcmp(first, second);
}

const char *category_whole(const char *category)
{
    return strchr(category, ':') ? textf("%.*s", (int)strcspn(category, ":"), category) : NULL;
}

static wide rounded(wide amount, wide step)
{
    return (amount + (amount < 0 ? -step : step) / 2) / step;
}

json_t *usage_json(wide usage)
{
    if (usage % UNIT == 0 && usage / UNIT < INT64_MAX)
        return json_integer((json_int_t)(usage / UNIT));
    wide millionths = rounded(usage * MILLION, UNIT);
    return json_real((double)millionths / MILLION);
}

wide cost_in_cents(wide cost)
{
    return rounded(cost, UNIT * MILLION / 100);
}

json_t *cost_json(wide cost)
{
    return cents_json(cost_in_cents(cost));
}

json_t *cents_json(wide cents)
{
    wide hundredths = cents < 0 ? -cents : cents;
    char digits[48], *at = digits + sizeof(digits);

    *--at = '\0';
    for (int place = 0; hundredths > 0 || place < 3; place++, hundredths /= 10) {
        if (place == 2)
            *--at = '.';
        *--at = (char)('0' + hundredths % 10);
    }
    if (cents < 0)
        *--at = '-';
    return json_string(at);
}

json_t *trend_json(wide current, wide previous)
{
    if (previous <= 0)
        return json_null();
    wide tenths = (wide)((double)current / (double)previous * 1000 + 0.5) - 1000;
    return json_real((double)tenths / 10);
}

void count_up(json_t *object, const char *key, json_int_t amount)
{
    json_t *number = json_object_get(object, key);
    uint64_t sum = amount_plus((uint64_t)json_integer_value(number), (uint64_t)amount);

    if (number)
        json_integer_set(number, (json_int_t)sum);
    else
        put(object, key, json_integer(amount));
}

void resources_add(json_t *sum, json_t *resources)
{
    EACH_PAIR (name, amount, resources) {
        count_up(sum, name, json_integer_value(amount));
    }
}

/* NULL if it is not metered. */
static const char *category_of_tres(char *name)
{
    for (char *letter = text_lower(name); *letter; letter++)
        *letter = (char)(isascii(*letter) ? *letter : '?');
    EACH_OF (kind, kinds, COUNT_OF(kinds))
        if (same_text(name, kind->tres))
            return kind->name;
    if (same_text(name, "gres/gpu") || starts_with(name, "gres/gpu:"))
        return textf("gpus%s", name + strlen("gres/gpu"));
    return starts_with(name, "gres/") ? name : NULL;
}

json_t *resources_from_tres(const char *text, bool with_zeros)
{
    SCRATCH_SCOPE;
    json_auto_t *typed = json_object();
    json_t *resources = json_object();

    for (struct tres tres; tres_take(&text, &tres);) {
        const char *name = tres.amount != TENANCY_UNSET && (tres.amount || with_zeros)
                               ? category_of_tres(tres.name)
                               : NULL;
        if (name)
            count_up(resources, name, (json_int_t)tres.amount);
    }
    /* A site may track a type and not the resource as a whole. */
    EACH_PAIR (name, count, resources) {
        const char *whole = category_whole(name);
        if (whole && !json_object_get(resources, whole))
            count_up(typed, whole, json_integer_value(count));
    }
    resources_add(resources, typed);
    return resources;
}

const char *amounts_text(json_t *amounts)
{
    const char *text = "";

    EACH_PAIR (name, amount, amounts)
        text = joined(text, ",", textf("%s=%lld", name, json_integer_value(amount)));
    return text;
}

const char *take_hundredths(const char *text, int64_t *amount)
{
    const char *digits = text + strspn(text, " ");
    bool negative = *digits == '-';
    uint64_t whole = 0;
    int64_t hundredths = 0;

    digits += negative || *digits == '+';
    size_t length = strspn(digits, "0123456789,_");
    const char *count = textf("%.*s", (int)length, digits);
    const char *rest = digits + length;
    size_t places = *rest == '.' ? strspn(++rest, "0123456789") : 0;
    for (size_t i = 0; i < 2; i++)
        hundredths = hundredths * 10 + (i < places ? rest[i] - '0' : 0);
    rest += places + strspn(rest + places, " ");
    if (places > 2 || tenancy_parse_count(count, &whole) || whole > TENANCY_MAX_SU ||
        (!whole && !hundredths))
        return NULL;
    *amount = ((int64_t)whole * 100 + hundredths) * (negative ? -1 : 1);
    return rest;
}
