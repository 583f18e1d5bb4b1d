#include "base/quantity.h"

#include "base/arena.h"
#include "base/text.h"

#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* Slurm keeps minutes in 32 bits, and the top values mean "unset" and "unlimited". */
#define MOST_MINUTES UINT64_C(0x7fffffff)
/* Whole numbers up to here survive a trip through JSON. */
#define MOST_AMOUNT (UINT64_C(1) << 53)
#define KIB UINT64_C(1024)

static const char too_large[] = "is too large";
static const char negative[] = "is negative; for no limit write unlimited";
static const char not_a_time[] = "is not a time; write it like 90m, 12h, 1d12h or 12:00:00";
static const char not_a_size[] = "is not a size; write it like 512M, 16G or 1.5T";
static const char not_a_count[] = "is not a whole number";

struct unit {
    const char *spellings; /* each followed by a space */
    uint64_t worth;
};

static const struct unit units_in_seconds[] = {
    {"s sec secs second seconds ", 1},
    {"m min mins minute minutes ", 60},
    {"h hr hrs hour hours ", 3600},
    {"d day days ", 86400},
    {"w wk wks week weeks ", 604800},
    {"y yr yrs year years ", 31536000},
    {0},
};

static const struct unit units_in_kib[] = {
    {"k kb ki kib kilobyte kilobytes ", 1},
    {"m mb mi mib megabyte megabytes ", KIB},
    {"g gb gi gib gigabyte gigabytes ", UINT64_C(1) << 20},
    {"t tb ti tib terabyte terabytes ", UINT64_C(1) << 30},
    {"p pb pi pib petabyte petabytes ", UINT64_C(1) << 40},
    {0},
};

static const struct unit gres_units[] = {
    {"k ", KIB},
    {"m ", UINT64_C(1) << 20},
    {"g ", UINT64_C(1) << 30},
    {"t ", UINT64_C(1) << 40},
    {"p ", UINT64_C(1) << 50},
    {0},
};

/* whole + fraction / scale */
struct decimal {
    uint64_t whole;
    uint64_t fraction;
    uint64_t scale;
};

/* No-break spaces too: they come with text pasted from a page. */
static const char *skip_spaces(const char *at)
{
    for (;;) {
        if (*at && strchr(" \t\r\n", *at))
            at++;
        else if (strncmp(at, "\xc2\xa0", 2) == 0)
            at += 2;
        else if (strncmp(at, "\xe2\x80\xaf", 3) == 0)
            at += 3;
        else
            return at;
    }
}

static bool at_end(const char *at)
{
    return *skip_spaces(at) == '\0';
}

static bool is_word(const char *at, const char *word)
{
    size_t length = strlen(word);
    return strncasecmp(at, word, length) == 0 && at_end(at + length);
}

static bool starts_thousands(const char *at, const char *separators)
{
    return *at && strchr(separators, *at) && is_digit(at[1]) && is_digit(at[2]) &&
           is_digit(at[3]) && !is_digit(at[4]);
}

static bool take_decimal(const char **at, struct decimal *number, const char *separators)
{
    *number = (struct decimal){.scale = 1};
    bool found = text_take_number(at, &number->whole);
    while (found && number->whole && starts_thousands(*at, separators)) {
        uint64_t group = 0;
        ++*at;
        text_take_number(at, &group);
        number->whole = amount_plus(amount_times(number->whole, 1000), group);
    }
    if (**at != '.' || !is_digit((*at)[1]))
        return found;
    for (++*at; is_digit(**at); ++*at) {
        if (number->scale == 1000000)
            continue;
        number->fraction = number->fraction * 10 + (uint64_t)(**at - '0');
        number->scale *= 10;
    }
    return true;
}

static uint64_t times(const struct decimal *number, uint64_t worth)
{
    return amount_plus(amount_times(number->whole, worth),
                       amount_boxes(amount_times(number->fraction, worth), number->scale));
}

/* 0: none of these. */
static uint64_t take_unit(const char **at, const struct unit *units)
{
    const char *word = skip_spaces(*at);
    size_t length = 0;

    while (is_letter(word[length]))
        length++;
    for (; length && units->spellings; units++)
        for (const char *name = units->spellings; *name; name = strchr(name, ' ') + 1)
            if (strncasecmp(name, word, length) == 0 && name[length] == ' ') {
                *at = word + length;
                return units->worth;
            }
    return 0;
}

/* The steps that all quantities share. `parse` gives TENANCY_UNSET for what it cannot read. */
static const char *parse_with(uint64_t (*parse)(const char *), const char *text, uint64_t most,
                              const char *complaint, uint64_t *result)
{
    text = skip_spaces(text);
    if (*text == '-' && is_digit(text[1]))
        return negative;
    if (is_word(text, "unlimited") || is_word(text, "infinite")) {
        *result = TENANCY_UNLIMITED;
        return NULL;
    }
    uint64_t value = parse(text + (*text == '+'));
    if (value == TENANCY_UNSET)
        return complaint;
    if (value > most)
        return too_large;
    *result = value;
    return NULL;
}

uint64_t clock_seconds(const char *text)
{
    const char *at = text;
    static const uint64_t worth[] = {3600, 60, 1};
    uint64_t fields[3] = {0};
    uint64_t days = 0;
    size_t count = 0;
    bool has_days = strchr(at, '-') != NULL;

    if (has_days && (!text_take_number(&at, &days) || *at++ != '-'))
        return TENANCY_UNSET;
    do {
        at += count > 0;
        if (!text_take_number(&at, &fields[count++]))
            return TENANCY_UNSET;
    } while (count < 3 && *at == ':');
    if (!at_end(at))
        return TENANCY_UNSET;

    uint64_t seconds = amount_times(days, 86400);
    size_t first = has_days || count == 3 ? 0 : 1;
    for (size_t i = 0; i < count; i++)
        seconds = amount_plus(seconds, amount_times(fields[i], worth[first + i]));
    return seconds;
}

/* Units must shrink from left to right, so that a slip such as 1h1h is not summed. */
static uint64_t worded_seconds(const char *at)
{
    uint64_t seconds = 0;
    uint64_t previous = TENANCY_UNLIMITED;

    do {
        struct decimal number;
        uint64_t worth = take_decimal(&at, &number, "_") ? take_unit(&at, units_in_seconds) : 0;
        if (!worth || worth >= previous)
            return TENANCY_UNSET;
        seconds = amount_plus(seconds, times(&number, worth));
        previous = worth;
        at = skip_spaces(at + (*at == ','));
    } while (*at);
    return seconds;
}

static uint64_t seconds_of(const char *text)
{
    uint64_t seconds = clock_seconds(text);

    return seconds == TENANCY_UNSET ? worded_seconds(text) : seconds;
}

static uint64_t minutes_of(const char *text)
{
    uint64_t seconds = seconds_of(text);

    return seconds == TENANCY_UNSET ? seconds : amount_boxes(seconds, 60);
}

/* 1,500G is refused: to half the world that is 1.5G. */
static uint64_t mib_of(const char *at)
{
    struct decimal number;

    if (!take_decimal(&at, &number, "_"))
        return TENANCY_UNSET;
    uint64_t worth = at_end(at) && !number.fraction ? KIB : take_unit(&at, units_in_kib);
    if (!worth || !at_end(at))
        return TENANCY_UNSET;
    uint64_t kib = times(&number, worth);
    return kib == TENANCY_HUGE ? kib : amount_boxes(kib, KIB);
}

/* 4.0 is 4, but 4.000 may be four thousand. */
static uint64_t count_of(const char *at)
{
    struct decimal number;

    if (!take_decimal(&at, &number, "_,") || number.fraction || number.scale > 100 || !at_end(at))
        return TENANCY_UNSET;
    return number.whole;
}

static uint64_t gres_count_of(const char *text)
{
    const char *at = text;
    uint64_t count = 0;
    uint64_t worth = text_take_number(&at, &count) ? take_unit(&at, gres_units) : 0;

    return worth && at_end(at) ? amount_times(count, worth) : count_of(text);
}

const char *tenancy_parse_minutes(const char *text, uint64_t *minutes)
{
    return parse_with(minutes_of, text, MOST_MINUTES, not_a_time, minutes);
}

const char *tenancy_parse_mib(const char *text, uint64_t *mib)
{
    return parse_with(mib_of, text, MOST_AMOUNT, not_a_size, mib);
}

const char *tenancy_parse_count(const char *text, uint64_t *count)
{
    return parse_with(count_of, text, MOST_AMOUNT, not_a_count, count);
}

const char *tenancy_parse_gres_count(const char *text, uint64_t *count)
{
    return parse_with(gres_count_of, text, MOST_AMOUNT, not_a_count, count);
}

const char *tenancy_parse_flag(const char *text, bool *flag)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (is_word(skip_spaces(text), words[i])) {
            *flag = i % 2;
            return NULL;
        }
    return "is neither true nor false";
}

const char *tenancy_parse_seconds(const char *text, uint64_t *seconds)
{
    return parse_with(seconds_of, text, INT32_MAX, not_a_time, seconds);
}

const char *parse_percent(const char *text, uint64_t *hundredths)
{
    const char *at = skip_spaces(text);
    struct decimal number;
    bool found = take_decimal(&at, &number, "");
    bool has_sign = *skip_spaces(at) == '%';

    /* Without the sign, 0.05 may mean 5%. */
    if (!found || !at_end(skip_spaces(at) + has_sign) || (!has_sign && number.scale > 1))
        return "is not a percentage; write it like 5% or 0.5%";
    if (times(&number, 100) > 10000)
        return "is over 100%";
    *hundredths = times(&number, 100);
    return NULL;
}
