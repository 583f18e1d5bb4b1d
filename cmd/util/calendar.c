#include "util/calendar.h"

#include "base/quantity.h"

#include <sys/stat.h>

struct tm date_of(int day)
{
    time_t noon = (time_t)day * DAY_SECONDS + DAY_SECONDS / 2;
    struct tm date = {0};

    gmtime_r(&noon, &date);
    return date;
}

int day_from(int year, int month, int day)
{
    return (int)(timegm(&(struct tm){.tm_year = year, .tm_mon = month, .tm_mday = day}) /
                 DAY_SECONDS);
}

static int earlier(int a, int b)
{
    return a < b ? a : b;
}

struct tenancy_words day_say(int day)
{
    struct tm date = date_of(day);
    struct tenancy_words words;

    strftime(words.text, sizeof(words.text), "%F", &date);
    return words;
}

/* Reads exactly that form, with a year of four digits. */
static bool scan(const char *text, const char *format, struct tm *date)
{
    *date = (struct tm){.tm_mday = 1};
    const char *end = strptime(text, format, date);
    return end && !*end && date->tm_year >= 70;
}

bool day_parse(const char *text, int *day)
{
    struct tm date;

    if (!scan(text, " %Y-%m-%d ", &date))
        return false;
    *day = day_from(date.tm_year, date.tm_mon, date.tm_mday);
    return date_of(*day).tm_mon == date.tm_mon;
}

int month_start(int day)
{
    return day - date_of(day).tm_mday + 1;
}

int days_in_month(int day)
{
    struct tm date = date_of(day);
    return day_from(date.tm_year, date.tm_mon + 1, 1) - month_start(day);
}

int week_start(int day)
{
    return day - (date_of(day).tm_wday + 6) % 7;
}

int add_months(int day, int months)
{
    struct tm date = date_of(day);
    int start = day_from(date.tm_year, date.tm_mon + months, 1);

    return start + earlier(date.tm_mday, days_in_month(start)) - 1;
}

int day_of(time_t when)
{
    struct tm date = {0};

    localtime_r(&when, &date);
    return day_from(date.tm_year, date.tm_mon, date.tm_mday);
}

time_t day_begins(int day)
{
    /* Where clocks change at midnight, mktime() may pick either of two, or find none. */
    time_t before = (time_t)(day - 1) * DAY_SECONDS, within = (time_t)(day + 1) * DAY_SECONDS;

    while (within - before > 1) {
        time_t middle = before + (within - before) / 2;
        *(day_of(middle) < day ? &before : &within) = middle;
    }
    return within;
}

static const struct {
    const char *name;
    int months, days;
} units[] = {{"day", 0, 1}, {"week", 0, 7}, {"month", 1, 0}, {"quarter", 3, 0}, {"year", 12, 0}};

/* "month", "this month", "last-month". */
static bool parse_unit(const char *name, int today, struct comparison *into)
{
    name = strcasecmp(name, "today") == 0 ? "day" : name;
    name = strcasecmp(name, "yesterday") == 0 ? "last day" : name;
    bool last = strncasecmp(name, "last", 4) == 0;
    if (last || strncasecmp(name, "this", 4) == 0)
        name += 4 + strspn(name + 4, " -_");

    for (size_t i = 0; i < sizeof(units) / sizeof(*units); i++) {
        if (strcasecmp(name, units[i].name) != 0)
            continue;
        int months = into->months = units[i].months, days = into->days = units[i].days;
        if (months)
            into->current.first =
                add_months(month_start(today), -(date_of(today).tm_mon % months) - last * months);
        else
            into->current.first = (days == 7 ? week_start(today) : today) - last * days;
        return true;
    }
    return false;
}

static bool parse_name(const char *name, int today, struct comparison *into)
{
    struct tm date;
    char *rest = NULL;
    long number = strtol(name, &rest, 10);

    if (parse_unit(name, today, into))
        return true;
    if (day_parse(name, &into->current.first)) {
        into->days = 1;
        return true;
    }
    if (number > 0 && number <= MOST_PERIOD_DAYS && strcasecmp(rest, "d") == 0) {
        into->days = (int)number;
        into->current.first = today - into->days + 1;
        return true;
    }
    if (scan(name, "%Y-%m", &date)) {
        into->months = 1;
    } else if (scan(name, "%Y", &date)) {
        into->months = 12;
    } else if (number >= 1970 && number <= 9999 && strncasecmp(rest, "-Q", 2) == 0 &&
               rest[2] >= '1' && rest[2] <= '4' && !rest[3]) {
        date = (struct tm){.tm_year = (int)number - 1900, .tm_mon = (rest[2] - '1') * 3};
        into->months = 3;
    }
    into->current.first = day_from(date.tm_year, date.tm_mon, 1);
    return into->months > 0;
}

static const char *parse_dates(const char *from, const char *to, int today, struct comparison *into)
{
    int last = today;

    if (!from)
        return "a last day needs a first one: give 'from' too";
    if (!day_parse(from, &into->current.first) || (to && !day_parse(to, &last)))
        return "a day is a date of the calendar, written like 2026-09-01";
    into->days = last - into->current.first + 1;
    if (to && into->days < 1)
        return "the period ends before it begins";
    return into->days > MOST_PERIOD_DAYS ? "a period has at most 3660 days" : NULL;
}

const char *comparison_parse(const char *period, const char *from, const char *to, int today,
                             struct comparison *comparison)
{
    const char *wrong = NULL;

    *comparison = (struct comparison){0};
    if (period && (from || to))
        return "give either a period or its days, not both";
    if (from || to)
        wrong = parse_dates(from, to, today, comparison);
    else if (!parse_name(period ? period : "month", today, comparison))
        wrong = "unknown period; write today, yesterday, week, month, quarter, year, last-month, "
                "30d, 2026-09-01, 2026-09, 2026-Q3 or 2026";
    int first = comparison->current.first, months = comparison->months, days = comparison->days;
    if (wrong || first > today)
        return wrong ? wrong : "the period has not begun";

    int last = add_months(first, months) + days - 1;
    comparison->current.last = earlier(last, today);
    comparison->previous.first = add_months(first, -months) - days;
    comparison->previous.last = last > today ? add_months(today, -months) - days : first - 1;
    return NULL;
}

int comparison_forward(const struct comparison *comparison, int day)
{
    return earlier(add_months(day, comparison->months) + comparison->days,
                   comparison->current.last);
}

struct zone zone_enter(const char *name)
{
    const char *outer = getenv("TZ");
    struct zone zone = {outer ? textf("%s", outer) : NULL};

    /* Whoever runs a tick, their own TZ must not move a quarter. */
    zone_leave(&(struct zone){name});
    return zone;
}

void zone_leave(const struct zone *zone)
{
    if (zone->outer ? setenv("TZ", zone->outer, 1) : unsetenv("TZ"))
        must(NULL);
    tzset();
}

bool timezone_exists(const char *zone)
{
    const char *directory = getenv("TZDIR");
    struct stat status;

    if (!zone || strcmp(zone, "UTC") == 0)
        return true;
    const char *path = textf("%s/%s", directory ? directory : "/usr/share/zoneinfo", zone);
    return (stat(path, &status) == 0 && S_ISREG(status.st_mode)) ||
           fail("unknown timezone '%s': there is no %s", zone, path);
}

bool moment_parse(const char *text, bool whole_day, time_t *when)
{
    static const char *const formats[] = {"%F", "%F %R", "%FT%R", "%F %T", "%FT%T"};
    uint64_t minutes = 0;

    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct tm date;
        if (!scan(text, formats[i], &date))
            continue;
        int day = day_from(date.tm_year, date.tm_mon, date.tm_mday);
        bool exists = date_of(day).tm_mon == date.tm_mon;
        date.tm_isdst = -1;
        *when = i ? mktime(&date) : day_begins(day + whole_day);
        return exists;
    }
    /* Slurm would read 2026, 2026-09 and 12:00 as lengths of time, and 7 could be days. */
    if (!strpbrk(text, "mhdwMHDW") || tenancy_parse_minutes(text, &minutes) ||
        minutes >= (uint64_t)time(NULL) / 60)
        return false;
    *when = time(NULL) - (time_t)minutes * 60;
    return true;
}

struct tenancy_words say_local_time(time_t when, const char *format)
{
    struct tenancy_words words = {""};
    struct tm parts;

    if (localtime_r(&when, &parts))
        strftime(words.text, sizeof(words.text), format, &parts);
    return words;
}

struct tenancy_words say_utc_time(time_t when, const char *format)
{
    IN_ZONE("UTC");

    return say_local_time(when, format);
}

int64_t clock_milliseconds(void)
{
    struct timespec time = {0};

    clock_gettime(CLOCK_BOOTTIME, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}
