/* Days and periods. A day is a date, counted from 1970-01-01: it knows nothing of time zones. */
#ifndef STENANT_UTIL_CALENDAR_H
#define STENANT_UTIL_CALENDAR_H

#include "util/util.h"

enum {
    DAY_SECONDS = 24 * 60 * 60,
    MOST_PERIOD_DAYS = 3660,
};

/* "2026-09-01". */
struct tenancy_words day_say(int day);
bool day_parse(const char *text, int *day);
struct tm date_of(int day);
/* As in a struct tm. The month and the day may run over. */
int day_from(int year, int month, int day);
/* The 31st of a shorter month is its last day. */
int add_months(int day, int months);
int days_in_month(int day);
int month_start(int day);
int week_start(int day); /* a Monday */

/* In the process's time zone. */
int day_of(time_t when);
time_t day_begins(int day);
/* A date, perhaps with a time of day, or how long ago. With `whole_day`, a date means its end. */
bool moment_parse(const char *text, bool whole_day, time_t *when);
#define MOMENT_EXAMPLES "2026-09-01, '2026-09-01 14:30' or 7d"
/* By a format of strftime(). */
struct tenancy_words say_local_time(time_t when, const char *format);
struct tenancy_words say_utc_time(time_t when, const char *format);

/* The C library knows one zone at a time. NULL is the host's own. False comes with failure(). */
bool timezone_exists(const char *zone);
struct zone {
    const char *outer;
};
struct zone zone_enter(const char *name);
void zone_leave(const struct zone *zone);
/* That is the process's zone to the end of this scope. */
#define IN_ZONE(name)                                                                              \
    MAYBE_UNUSED __attribute__((cleanup(zone_leave))) struct zone zone_ = zone_enter(name)

/* It never jumps. */
int64_t clock_milliseconds(void);

/* Both ends belong to it. */
struct days {
    int first, last;
};

struct comparison {
    struct days current;  /* never past today */
    struct days previous; /* cut likewise, if the current one is not over */
    int months, days;     /* from the one to the other; one of them is 0 */
};

/* From a period's name, or from dates; any may be NULL, and with none it is this month. Returns
 * NULL, or what is wrong. */
const char *comparison_parse(const char *period, const char *from, const char *to, int today,
                             struct comparison *comparison);

/* The day of the current period that a day of the previous one stands beside. */
int comparison_forward(const struct comparison *comparison, int day);

#endif
