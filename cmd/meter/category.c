#include "meter/category.h"

#include "client/settings.h"
#include "model/prices.h"
#include "model/resources.h"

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

    while (strncmp(category, kind->name, strlen(kind->name)) != 0)
        kind++;
    return kind;
}

struct tenancy_words category_of(const struct tenancy_resource *resource)
{
    struct tenancy_words name = tenancy_say_resource(resource);

    for (char *letter = name.text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

const char *category_unit(const char *category)
{
    return kind_of(category)->unit;
}

wide category_scale(const char *category, int days_in_month)
{
    const struct kind *kind = kind_of(category);
    return UNIT / kind->per_unit / (kind->monthly ? days_in_month : 1);
}

int category_compare(const void *a, const void *b)
{
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = (int)(kind_of(first) - kind_of(second));

    return order ? order : strcmp(first, second);
}

char *category_whole(const char *category)
{
    const char *colon = strchr(category, ':');
    return colon ? must(strndup(category, (size_t)(colon - category))) : NULL;
}

static wide rounded(wide amount, wide step)
{
    return (amount + step / 2) / step;
}

json_t *usage_json(wide usage)
{
    if (usage % UNIT == 0 && usage / UNIT < INT64_MAX)
        return json_integer((json_int_t)(usage / UNIT));
    wide millionths = rounded(usage * MILLION, UNIT);
    return json_real((double)millionths / MILLION);
}

json_t *cost_json(wide cost)
{
    wide hundredths = rounded(cost, UNIT * MILLION / 100);
    char digits[48], *at = digits + sizeof(digits);

    *--at = '\0';
    for (int place = 0; hundredths > 0 || place < 3; place++, hundredths /= 10) {
        if (place == 2)
            *--at = '.';
        *--at = (char)('0' + hundredths % 10);
    }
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

static void count_gres(json_t *resources, const char *name, json_int_t count)
{
    size_t length = strcspn(name, ":");
    bool gpu = length == strlen("gpu") && strncasecmp(name, "gpu", length) == 0;
    char key[256];

    snprintf(key, sizeof(key), "%s%s", gpu ? "gpus" : "gres/", gpu ? name + length : name);
    for (char *letter = key; *letter; letter++)
        *letter = isascii(*letter) ? (char)tolower(*letter) : '?';
    count_up(resources, key, count);
}

void resources_add_gres(json_t *resources, const char *name, const char *type, json_int_t count)
{
    json_auto_t *typed = type ? say("%s:%s", name, type) : NULL;

    count_gres(resources, name, count);
    if (typed)
        count_gres(resources, json_string_value(typed), count);
}

json_t *resources_from_tres(const char *text)
{
    json_auto_t *tres = tres_parse(text);
    json_auto_t *typed = json_object();
    json_t *resources = json_object();

    EACH_PAIR (name, value, tres) {
        json_int_t count = json_integer_value(value);
        if (count <= 0)
            continue;
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            if (same_text(name, kinds[i].tres))
                count_up(resources, kinds[i].name, count);
        if (strncmp(name, "gres/", strlen("gres/")) == 0)
            count_gres(resources, name + strlen("gres/"), count);
    }
    /* A site may track a type and not the resource as a whole. */
    EACH_PAIR (name, count, resources) {
        char *whole = category_whole(name);
        if (whole && !json_object_get(resources, whole))
            count_up(typed, whole, json_integer_value(count));
        free(whole);
    }
    resources_add(resources, typed);
    return resources;
}

json_t *prices_json(const struct tenancy_policy *policy)
{
    const struct tenancy_prices *prices = policy->prices;

    if (!prices)
        return json_null();
    json_t *json = pack("{so s{}}", "currency", say("%s", prices->currency), "millionths");
    for (size_t i = 0; i < prices->count; i++)
        put(object_in(json, "millionths"), prices->items[i].category,
            json_integer((json_int_t)prices->items[i].millionths));
    return json;
}
