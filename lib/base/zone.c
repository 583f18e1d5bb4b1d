/* The format is RFC 8536: a table of changes, and then a rule for the years after it. */
#include "base/zone.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MOST_BYTES = 64 * 1024,
    HEADER_BYTES = 44,
    TYPE_BYTES = 6,
    HOUR = 3600,
    DAY = 24 * HOUR,
};

/* The `week`th such day of the month, where the fifth is the last. */
struct yearly_change {
    int64_t month, week, weekday, seconds;
};

struct tenancy_zone {
    const unsigned char *times, *type_of, *types;
    size_t count, type_count;
    int64_t standard, summer;
    struct yearly_change begins, ends; /* month 0: the last change of the table stands */
};

static int64_t big_endian(const unsigned char *bytes, size_t size)
{
    uint64_t number = *bytes & 0x80 ? UINT64_MAX : 0;

    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return (int64_t)number;
}

/* A number of up to three digits, after `mark` if that is there. */
static int64_t take_number(const char **text, char mark)
{
    uint64_t number = 0;

    if (mark && **text != mark)
        return 0;
    *text += mark != 0;
    text_take_number(text, &number);
    return (int64_t)(number % 1000);
}

static int64_t take_seconds(const char **text)
{
    int64_t sign = **text == '-' ? -1 : 1;

    *text += **text == '-' || **text == '+';
    int64_t seconds = take_number(text, 0) * HOUR;
    seconds += take_number(text, ':') * 60;
    return sign * (seconds + take_number(text, ':'));
}

static void skip_name(const char **text)
{
    if (**text == '<')
        *text += strcspn(*text, ">");
    while (is_letter(**text) || **text == '>')
        ++*text;
}

static struct yearly_change take_change(const char **text)
{
    struct yearly_change change = {.seconds = 2L * HOUR};

    *text += **text == ',';
    change.month = take_number(text, 'M');
    change.week = take_number(text, '.');
    change.weekday = take_number(text, '.');
    if (**text == '/') {
        ++*text;
        change.seconds = take_seconds(text);
    }
    return change;
}

/* Such as CET-1CEST,M3.5.0,M10.5.0/3, which counts hours to the west. */
static void read_rule(struct tenancy_zone *zone, const char *text)
{
    skip_name(&text);
    zone->standard = -take_seconds(&text);
    skip_name(&text);
    zone->summer = *text == ',' ? zone->standard + HOUR : -take_seconds(&text);
    zone->begins = take_change(&text);
    zone->ends = take_change(&text);
}

/* Points the zone at the table behind a header, and returns the length of both. */
static size_t find_table(struct tenancy_zone *zone, const unsigned char *header, size_t time_bytes)
{
    size_t counts[6];

    for (size_t i = 0; i < COUNT_OF(counts); i++)
        counts[i] = (uint16_t)big_endian(header + 20 + 4 * i, 4);
    zone->count = counts[3];
    zone->type_count = counts[4];
    return HEADER_BYTES + counts[0] + counts[1] + counts[2] * (time_bytes + 4) +
           counts[3] * (time_bytes + 1) + counts[4] * TYPE_BYTES + counts[5];
}

static bool read_zone(struct tenancy_zone *zone, const unsigned char *bytes, size_t size)
{
    if (size < HEADER_BYTES || memcmp(bytes, "TZif", 4) != 0)
        return false;
    /* The first table has times of 32 bits, for old programs. */
    size_t second = find_table(zone, bytes, 4);
    size_t rule =
        second + HEADER_BYTES <= size ? second + find_table(zone, bytes + second, 8) : size;
    if (rule >= size || !zone->type_count)
        return false;
    zone->times = bytes + second + HEADER_BYTES;
    zone->type_of = zone->times + 8 * zone->count;
    zone->types = zone->type_of + zone->count;
    read_rule(zone, (const char *)bytes + rule + 1);
    return true;
}

const struct tenancy_zone *tenancy_zone_open(struct tenancy_arena *arena, const char *name)
{
    struct tenancy_zone *zone = tenancy_arena_alloc(arena, 1, sizeof(*zone));
    unsigned char *bytes = tenancy_arena_alloc(arena, MOST_BYTES + 1, 1);
    const char *path =
        name ? tenancy_arena_printf(arena, "%s/%s", text_or(getenv("TZDIR"), "/usr/share/zoneinfo"),
                                    name)
             : "/etc/localtime";

    if (!zone || !bytes || !path || same_text(name, "UTC"))
        return arena->failed ? NULL : zone;
    FILE *in = fopen(path, "re");
    if (!in) {
        arena->failed |= errno == ENOMEM;
        return !name && errno == ENOENT ? zone : NULL;
    }
    size_t size = fread(bytes, 1, MOST_BYTES, in);
    (void)fclose(in);
    return read_zone(zone, bytes, size) ? zone : NULL;
}

static int64_t clock_of(const struct yearly_change *change, int year)
{
    struct tm first = {.tm_year = year, .tm_mon = (int)change->month - 1, .tm_mday = 1};
    int64_t next =
        timegm(&(struct tm){.tm_year = year, .tm_mon = (int)change->month, .tm_mday = 1});
    int64_t day = timegm(&first);

    day += ((change->weekday + 7 - first.tm_wday) % 7 + (change->week - 1) * 7) * DAY;
    return (day < next ? day : day - 7L * DAY) + change->seconds;
}

int64_t tenancy_zone_offset(const struct tenancy_zone *zone, int64_t time)
{
    size_t passed = zone->count;
    struct tm date = {0};

    while (passed && big_endian(zone->times + 8 * (passed - 1), 8) > time)
        passed--;
    if (passed < zone->count || !zone->begins.month) {
        size_t type = passed ? zone->type_of[passed - 1] : 0;
        return type < zone->type_count ? big_endian(zone->types + TYPE_BYTES * type, 4) : 0;
    }
    gmtime_r(&(time_t){time + zone->standard}, &date);
    int64_t begins = clock_of(&zone->begins, date.tm_year) - zone->standard;
    int64_t ends = clock_of(&zone->ends, date.tm_year) - zone->summer;
    bool is_summer = begins < ends ? time >= begins && time < ends : time >= begins || time < ends;
    return is_summer ? zone->summer : zone->standard;
}

int64_t tenancy_zone_time(const struct tenancy_zone *zone, int64_t clock)
{
    int64_t early = clock - tenancy_zone_offset(zone, clock - DAY);
    int64_t late = clock - tenancy_zone_offset(zone, clock + DAY);

    return early + tenancy_zone_offset(zone, early) != clock &&
                   late + tenancy_zone_offset(zone, late) == clock
               ? late
               : early;
}
