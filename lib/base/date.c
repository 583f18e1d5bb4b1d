#include "base/date.h"

#include "base/text.h"

#include <time.h>

#define LIKE "write it like 2027-06-30 or '2027-06-30 18:00'"

enum {
    DAY = 24 * 60 * 60,
};

/* One of `marks`, if there are any, and then a number of up to `most`. */
static bool take(const char **text, const char *marks, uint64_t most, int *field)
{
    const char *at = *text + (*marks != '\0');
    uint64_t number = 0;

    if ((*marks && (!**text || !strchr(marks, **text))) || !text_take_number(&at, &number) ||
        number > most)
        return false;
    *text = at;
    *field = (int)number;
    return true;
}

static bool take_offset(const char **text, int64_t *seconds)
{
    int64_t sign = **text == '-' ? -1 : 1;
    int hours = 0, minutes = 0;

    if (**text == 'Z' || **text == 'z') {
        ++*text;
        return true;
    }
    if (!take(text, "+-", 14, &hours))
        return false;
    take(text, ":", 59, &minutes);
    *seconds = sign * (hours * 60 + minutes) * 60;
    return true;
}

const char *tenancy_parse_time(const char *text, struct tenancy_written_time *written)
{
    struct tm date = {0};
    int64_t offset = 0;

    text += strspn(text, " ");
    if (!take(&text, "", 9999, &date.tm_year) || !take(&text, "-/.", 99, &date.tm_mon) ||
        !take(&text, "-/.", 9999, &date.tm_mday))
        return "is not a date; " LIKE;
    if (date.tm_year < 100)
        return "is ambiguous; begin with the whole year, and " LIKE;
    int month = --date.tm_mon, day = date.tm_mday;
    date.tm_year -= 1900;
    *written = (struct tenancy_written_time){.clock = timegm(&date)};
    if (date.tm_mon != month || date.tm_mday != day || date.tm_year < 100 || date.tm_year > 1099)
        return "is not a date of the calendar from 2000 to 2999";

    text += strspn(text, " Tt");
    written->is_day = !*text;
    if (written->is_day)
        return NULL;
    bool has_time = take(&text, "", 24, &date.tm_hour) && take(&text, ":", 59, &date.tm_min);
    take(&text, ":", 59, &date.tm_sec);
    int64_t seconds = (date.tm_hour * 60L + date.tm_min) * 60 + date.tm_sec;
    text += strspn(text, " ");
    written->is_utc = take_offset(&text, &offset);
    written->clock += seconds - offset;
    return has_time && seconds <= DAY && !text[strspn(text, " ")] ? NULL
                                                                  : "is not a date and time; " LIKE;
}

int64_t tenancy_time_in(const struct tenancy_zone *zone, struct tenancy_written_time written,
                        bool whole_day)
{
    if (written.is_utc)
        return written.clock;
    return tenancy_zone_time(zone, written.clock + (written.is_day && whole_day ? DAY : 0));
}

struct tenancy_words tenancy_say_time(const struct tenancy_zone *zone, int64_t time, bool whole_day)
{
    int64_t clock = time + tenancy_zone_offset(zone, time);
    bool is_day = time == tenancy_zone_time(zone, clock - clock % DAY);
    struct tenancy_words words = {""};
    struct tm date = {0};

    gmtime_r(&(time_t){clock - (is_day && whole_day ? DAY : 0)}, &date);
    (void)strftime(words.text, sizeof(words.text),
                   is_day       ? "%F"
                   : clock % 60 ? "%F %T"
                                : "%F %R",
                   &date);
    return words;
}
